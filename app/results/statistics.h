#pragma once

#include <optional>
#include <span>
#include <vector>

namespace ridgeline {

/// A median with its 95% confidence interval.
struct Estimate {
    double median = 0;
    double low = 0;
    double high = 0;

    /// The interval's longer arm, as a share of the median.
    double reach() const;
};

/// The interval is a pair of order statistics, so it assumes no distribution. Below six samples no pair reaches 95%,
/// and it spans them all. `samples` must not be empty.
Estimate estimate(std::span<const double> samples);

/// Samples, grouped by the stretch of time in which they were taken.
using Rounds = std::vector<std::vector<double>>;

std::vector<double> pooled(const Rounds& rounds);

/// The median of all samples. Those of one round share its luck, so the interval also covers that of the rounds'
/// medians.
Estimate estimate_over(const Rounds& rounds);

/// The change from the first third's median to the last third's, as a share of the first, where it is over 3% and
/// the two thirds' intervals do not overlap.
std::optional<double> drift(std::span<const double> samples);

} // namespace ridgeline
