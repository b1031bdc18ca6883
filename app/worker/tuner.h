#pragma once

#include "app/results/result.h"
#include "app/worker/subject.h"
#include "sdk/base/units.h"

namespace ridgeline {

struct Tuning {
    Settings variant;
    std::vector<Trial> trials;

    static void fields(auto& self, auto&& visit) {
        visit("variant", self.variant);
        visit("trials", self.trials);
    }
};

Variant to_variant(const Settings& values);

/// For each axis, the `preferred` value if it offers that, or else its first.
Settings starting_variant(const Axes& axes, const Settings& preferred = {});

/// Finds the fastest variant that passes its check, by walking one axis at a time until none gives a gain.
/// It starts `from` those values that the axes offer. When no variant passes, it throws what the most telling failure
/// threw.
Tuning tune(Subject& subject, const Unit& unit, const Task& task, const Settings& from = {});

/// The `known` variant of a MeasureRequest, if these axes offer it and it proves to be all that is said of it. One that
/// has a value won a search, which must have covered every axis.
std::optional<Tuning> confirm(const Trial& known, Subject& subject, const Unit& unit);

/// Builds the chosen variant, and records the choice in the row.
void adopt(const Tuning& tuning, Subject& subject, Task& task, Result& row);

/// The note for variants that gave an error or a wrong result, which points at the driver; empty when there are none.
QString failed_variants_note(const Tuning& tuning);

} // namespace ridgeline
