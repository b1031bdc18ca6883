#pragma once

// What a runner may ask of a worker.

#include "app/results/result.h"
#include "sdk/base/device_info.h"

namespace ridgeline {

/// Lists the devices of one driver.
struct EnumerateRequest {
    QString library;

    static void fields(auto& self, auto&& visit) { visit("library", self.library); }
};

/// What every request about a plugin's case holds.
struct CaseRequest {
    QString plugin;
    bool strict = false; ///< as in the manifest
    DeviceInfo device;
    Result row;         ///< the case, with its parameters; the worker fills in the rest
    Settings with;      ///< the case's fixed values
    QStringList chosen; ///< the parameters that the user set
    QString input;
    QStringList files;   ///< all that the user named to be read: the input, and the values of parameters
    QStringList outputs; ///< the files that the command writes, which the plugin may therefore not read

    Settings settings() const {
        Settings all = with;
        all.insert(row.params);
        return all;
    }

    static void fields(auto& self, auto&& visit) {
        visit("plugin", self.plugin);
        visit("strict", self.strict);
        visit("device", self.device);
        visit("row", self.row);
        visit("with", self.with);
        visit("chosen", self.chosen);
        visit("input", self.input);
        visit("files", self.files);
        visit("outputs", self.outputs);
    }
};

/// Has the plugin look at its input and its settings, and do no work.
struct ValidateRequest : CaseRequest {};

/// Asks how many ranks the input has work for.
struct DivideRequest : CaseRequest {
    int ranks = 1; ///< on offer

    static void fields(auto& self, auto&& visit) {
        CaseRequest::fields(self, visit);
        visit("ranks", self.ranks);
    }
};

/// The samples of one visit to a case.
struct Round {
    std::vector<SampleTime> samples; ///< on the monotonic clock
    double amount = 0; ///< of one iteration; a size that is cut to fit free memory may differ between rounds

    static void fields(auto& self, auto&& visit) {
        visit("samples", self.samples);
        visit("amount", self.amount);
    }
};

/// Tunes, checks and samples a case.
struct MeasureRequest : CaseRequest {
    Preset preset = Preset::standard;
    bool exact = false; ///< as in the manifest
    bool previews = false;
    bool animations = false;    ///< previews of the work in progress too, which take their time
    std::size_t rounds = 1;     ///< the visits that the measurement takes
    std::vector<Round> earlier; ///< the visits so far
    bool energy = false;        ///< it is sampled for long enough to tell the power

    /// No search is made if this variant is right, and about as fast as its value says. Axes that it leaves out take
    /// their first value, and without a value any speed will do.
    std::optional<Trial> known;
    Settings search_from; ///< the values that a search starts from, where the axes offer them
    bool retune = false;  ///< a choice that is cached does not count

    bool is_last_round() const { return earlier.size() + 1 >= rounds; }

    static void fields(auto& self, auto&& visit) {
        CaseRequest::fields(self, visit);
        visit("preset", self.preset);
        visit("exact", self.exact);
        visit("previews", self.previews);
        visit("animations", self.animations);
        visit("rounds", self.rounds);
        visit("earlier", self.earlier);
        visit("energy", self.energy);
        visit("known", self.known);
        visit("search_from", self.search_from);
        visit("retune", self.retune);
    }
};

/// Puts the programs that such a measurement is likely to need in the cache, and launches nothing.
struct BuildRequest : MeasureRequest {
    std::size_t share = 0; ///< of the variants, which several workers divide
    std::size_t shares = 1;

    static void fields(auto& self, auto&& visit) {
        MeasureRequest::fields(self, visit);
        visit("share", self.share);
        visit("shares", self.shares);
    }
};

/// Does a case's job once, checked, and writes the result.
struct ProcessRequest : CaseRequest {
    QString output; ///< only rank 0 has one
    int rank = 0;
    int ranks = 1; ///< that work together

    static void fields(auto& self, auto&& visit) {
        CaseRequest::fields(self, visit);
        visit("output", self.output);
        visit("rank", self.rank);
        visit("ranks", self.ranks);
    }
};

/// Gives the preview of a job that stays set up for the next such request.
struct ExploreRequest : CaseRequest {
    QStringList views;    ///< the parameters that only the preview reads
    bool advance = false; ///< move on by a frame first
    QString output;       ///< if given, the result is checked and written there, in place of a preview

    static void fields(auto& self, auto&& visit) {
        CaseRequest::fields(self, visit);
        visit("views", self.views);
        visit("advance", self.advance);
        visit("output", self.output);
    }
};

/// Writes patterns over a device's memory and reads them back. Like the next, it needs no plugin, and sends
/// Observations.
struct MemoryTestRequest : CaseRequest {
    double share = 0;         ///< of the device's memory
    int sharers = 1;          ///< the devices that test the same memory at once, and so take a part each
    double least_seconds = 0; ///< further random patterns fill this time

    static void fields(auto& self, auto&& visit) {
        CaseRequest::fields(self, visit);
        visit("share", self.share);
        visit("sharers", self.sharers);
        visit("least_seconds", self.least_seconds);
    }
};

/// Loads all of a device, and compares every result.
struct BurnRequest : CaseRequest {
    double seconds = 0;

    static void fields(auto& self, auto&& visit) {
        CaseRequest::fields(self, visit);
        visit("seconds", self.seconds);
    }
};

using Request = std::variant<EnumerateRequest, ValidateRequest, DivideRequest, MeasureRequest, ProcessRequest,
                             ExploreRequest, MemoryTestRequest, BurnRequest, BuildRequest>;

/// The case that a request is about; an enumeration has an empty one, on no more than its driver.
inline CaseRequest case_of(const Request& request) {
    return std::visit(
        []<class Kind>(const Kind& asked) -> CaseRequest {
            if constexpr (std::is_base_of_v<CaseRequest, Kind>)
                return asked;
            else
                return {.device = {.library = asked.library}};
        },
        request);
}

} // namespace ridgeline
