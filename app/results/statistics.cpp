#include "app/results/statistics.h"

#include <algorithm>
#include <cmath>

namespace ridgeline {
namespace {

/// How many samples may be left out at each end: the count below the true median is binomial with p = 1/2.
std::size_t trimmed_count(std::size_t count) {
    const auto n = static_cast<double>(count);
    double log_probability = -n * std::log(2.0);
    double tail = std::exp(log_probability);
    for (std::size_t trimmed = 0;; ++trimmed) {
        const auto k = static_cast<double>(trimmed);
        log_probability += std::log((n - k) / (k + 1));
        tail += std::exp(log_probability);
        if (tail > 0.025)
            return trimmed;
    }
}

} // namespace

double Estimate::reach() const {
    return std::max(median - low, high - median) / median;
}

Estimate estimate(std::span<const double> samples) {
    std::vector<double> sorted(samples.begin(), samples.end());
    std::ranges::sort(sorted);
    const std::size_t count = sorted.size();
    const std::size_t trimmed = trimmed_count(count);
    return {(sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sorted[trimmed], sorted[count - 1 - trimmed]};
}

std::vector<double> pooled(const Rounds& rounds) {
    std::vector<double> all;
    for (const std::vector<double>& round : rounds)
        all.insert(all.end(), round.begin(), round.end());
    return all;
}

Estimate estimate_over(const Rounds& rounds) {
    std::vector<double> medians;
    medians.reserve(rounds.size());
    for (const std::vector<double>& round : rounds)
        medians.push_back(estimate(round).median);
    const Estimate all = estimate(pooled(rounds));
    const Estimate between = estimate(medians);
    return {all.median, std::min(all.low, between.low), std::max(all.high, between.high)};
}

std::optional<double> drift(std::span<const double> samples) {
    const std::size_t third = samples.size() / 3;
    if (third < 3)
        return std::nullopt;
    const Estimate early = estimate(samples.first(third));
    const Estimate late = estimate(samples.last(third));
    const double change = late.median / early.median - 1;
    const bool apart = late.low > early.high || late.high < early.low;
    return apart && std::abs(change) > 0.03 ? std::optional(change) : std::nullopt;
}

} // namespace ridgeline
