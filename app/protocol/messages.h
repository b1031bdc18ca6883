#pragma once

#include "app/results/result.h"
#include "app/results/statistics.h"
#include "sdk/base/device_info.h"

namespace ridgeline {

/// What a runner asks of a worker.
struct Request {
    enum class Kind { enumerate, validate, measure, process, explore, divide };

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
    bool animations = false; ///< previews of the work in progress too, which take their time
    QStringList views;       ///< the parameters that only the preview reads
    bool advance = false;    ///< to explore: move on by a frame
    int rank = 0;
    int ranks = 1;          ///< that process together; to divide, that are on offer
    std::size_t rounds = 1; ///< the visits that a measurement takes
    Rounds earlier;         ///< the seconds for one unit of work, from the visits so far

    bool gives_row() const { return kind != Kind::validate && !hidden && earlier.size() + 1 >= rounds; }

    Settings settings() const {
        Settings all = with;
        all.insert(row.params);
        return all;
    }

    // The runner's own business, from the manifest's Case; these do not travel.
    QString precision;
    QString roof; ///< empty when the user changed the work, which may then miss the roof
    QString peak;
    bool host_bound = false;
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
        visit("animations", self.animations);
        visit("views", self.views);
        visit("advance", self.advance);
        visit("rank", self.rank);
        visit("ranks", self.ranks);
        visit("rounds", self.rounds);
        visit("earlier", self.earlier);
    }
};

template <>
struct json::Names<Request::Kind> {
    static constexpr std::array names{"enumerate", "validate", "measure", "process", "explore", "divide"};
};

/// How a request ended. There is exactly one for each request, whatever becomes of the worker.
struct Reply {
    Result row;
    bool bad_input = false; ///< the failure is the user's to mend, and would recur on any device
    std::vector<DeviceInfo> devices;
    QMap<QString, Slider> offered; ///< the sliders' ranges for this input
    int ranks = 1;                 ///< how many the work divides among
    Rounds so_far;                 ///< the next visit's `earlier`; empty when there is to be none

    static void fields(auto& self, auto&& visit) {
        visit("row", self.row);
        visit("bad_input", self.bad_input);
        visit("devices", self.devices);
        visit("offered", self.offered);
        visit("so_far", self.so_far);
        visit("ranks", self.ranks);
    }
};

struct Progress {
    QString phase;
    double fraction = 0;
    Settings resolved; ///< so far, for the row of a case that then crashes

    static void fields(auto& self, auto&& visit) {
        visit("phase", self.phase);
        visit("fraction", self.fraction);
        visit("resolved", self.resolved);
    }
};

struct Sample {
    double value = 0;

    static void fields(auto& self, auto&& visit) { visit("value", self.value); }
};

} // namespace ridgeline
