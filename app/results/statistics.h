#pragma once

#include <optional>
#include <span>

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

/// The change from the first third's median to the last third's, as a share of the first, where it is over 3% and
/// the two thirds' intervals do not overlap.
std::optional<double> drift(std::span<const double> samples);

} // namespace ridgeline
