#pragma once

#include "app/results/result.h"
#include "sdk/base/device_info.h"

namespace ridgeline {

/// What a runner asks of a worker.
struct Request {
    enum class Kind { enumerate, validate, measure, process };

    Kind kind = Kind::enumerate;
    DeviceInfo device; ///< to enumerate, only its `library`
    QString plugin;
    Result row;         ///< the case, with its parameters; the worker fills in the rest
    Settings with;      ///< the case's fixed values
    QStringList chosen; ///< the parameters that the user set
    QString input;
    QString output;
    Preset preset = Preset::standard;
    bool previews = false;

    // The runner's own business, from the manifest's Case; these do not travel.
    QString precision;
    QString roof; ///< empty when the user changed the work, which may then miss the roof
    QString peak;
    bool hidden = false; ///< it measures a roof for the others, and gives no row

    static void fields(auto& self, auto&& visit) {
        visit("kind", self.kind);
        visit("device", self.device);
        visit("plugin", self.plugin);
        visit("row", self.row);
        visit("with", self.with);
        visit("chosen", self.chosen);
        visit("input", self.input);
        visit("output", self.output);
        visit("preset", self.preset);
        visit("previews", self.previews);
    }
};

template <>
struct json::Names<Request::Kind> {
    static constexpr std::array names{"enumerate", "validate", "measure", "process"};
};

/// How a request ended. There is exactly one for each request, whatever becomes of the worker.
struct Reply {
    Result row;
    bool bad_input = false; ///< the failure is the user's to mend, and would recur on any device
    std::vector<DeviceInfo> devices;

    static void fields(auto& self, auto&& visit) {
        visit("row", self.row);
        visit("bad_input", self.bad_input);
        visit("devices", self.devices);
    }
};

struct Progress {
    QString phase;
    double fraction = 0;

    static void fields(auto& self, auto&& visit) {
        visit("phase", self.phase);
        visit("fraction", self.fraction);
    }
};

struct Sample {
    double value = 0;

    static void fields(auto& self, auto&& visit) { visit("value", self.value); }
};

} // namespace ridgeline
