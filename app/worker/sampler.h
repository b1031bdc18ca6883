#pragma once

#include "app/worker/subject.h"

namespace ridgeline {

/// When sampling may stop.
struct SamplingRules {
    std::size_t least_samples = 10;
    double sample_seconds = 0.025; ///< iterations are batched until a sample lasts this long
    double warm_up_seconds = 0.1;
    double least_seconds = 0.4; ///< so that slow drift shows
    double budget_seconds = 0.75;
    double precision = 0.01; ///< the interval's reach that is enough

    /// The points of a curve are many and support each other, so each gets less time.
    static SamplingRules of(Preset preset, bool curve_point);

    /// The share of one round. Each uses all of its time, so that all weigh the same.
    SamplingRules for_one_of(std::size_t rounds) const;
};

/// Warms up, and gives the number of iterations that make one sample.
std::size_t warm_up(Subject& subject, const SamplingRules& rules);

/// Gives the seconds of one iteration in each sample, in the order taken. `taken` hears of each, and of the share
/// of the sampling that is done.
std::vector<double> take_samples(Subject& subject, std::size_t batch, const SamplingRules& rules,
                                 const std::function<void(double seconds, double fraction)>& taken);

/// The median time of each stage over a few more iterations.
std::vector<Stage> profile_stages(Subject& subject, double iteration_seconds);

} // namespace ridgeline
