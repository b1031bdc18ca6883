#include "reference.h"

#include "sdk/base/shares.h"

#include <atomic>

namespace ridgeline::gemm {
namespace {

/// Modulo 2^64.
std::uint64_t weighted_sum(const std::vector<std::uint64_t>& weights, const auto& value_at) {
    std::uint64_t sum = 0;
    for (std::size_t index = 0; index < weights.size(); ++index)
        sum += static_cast<std::uint64_t>(value_at(index)) * weights[index];
    return sum;
}

} // namespace

Reference::Reference(const Problem& problem) : problem_(problem), weights_(problem.n), weighted_rows_(problem.m) {
    constexpr std::size_t sampled = 256;
    Random random(3);
    std::ranges::generate(weights_, [&] { return random.bits() | 1U; });
    std::vector<std::uint64_t> weighted_terms(problem.k);
    for_each_at_once(problem.k, [&](std::size_t term) {
        weighted_terms[term] = weighted_sum(weights_, [&](std::size_t column) { return problem.b(term, column); });
    });
    for_each_at_once(problem.m, [&](std::size_t row) {
        weighted_rows_[row] = weighted_sum(weighted_terms, [&](std::size_t term) { return problem.a(row, term); });
    });

    for (const std::size_t index : spread_sample(problem.m * problem.n, sampled)) {
        double& sum = samples_[index];
        for (std::size_t term = 0; term < problem.k; ++term)
            sum += static_cast<double>(problem.a(index / problem.n, term)) * problem.b(term, index % problem.n);
    }
}

template <class Sum>
bool Reference::is_right(std::size_t row, std::span<const Sum> sums) const {
    bool right = true;
    const std::uint64_t weighted = weighted_sum(weights_, [&](std::size_t column) {
        const double sum = sums[column];
        const auto whole = static_cast<std::int64_t>(std::clamp(sum, -0x1p62, 0x1p62));
        right = right && static_cast<double>(whole) == sum;
        return whole;
    });
    const std::size_t first = row * sums.size();
    return right && weighted == weighted_rows_[row] &&
           std::all_of(samples_.lower_bound(first), samples_.lower_bound(first + sums.size()),
                       [&](const auto& sample) { return sums[sample.first - first] == sample.second; });
}

template <class Sum>
Check Reference::check_sums(const Reader& read) const {
    constexpr std::size_t piece_sums = 1U << 22U;
    const std::size_t n = problem_.n;
    std::vector<Sum> piece;
    std::atomic<std::size_t> wrong_rows = 0;
    std::atomic<bool> finite = true;
    for (std::size_t top = 0; top < problem_.m && finite; top += piece.size() / n) {
        piece.resize(std::min(problem_.m - top, piece_sums / n) * n);
        read(std::as_writable_bytes(std::span(piece)), top * n * sizeof(Sum));
        for_each_at_once(piece.size() / n, [&](std::size_t row) {
            const std::span<const Sum> sums(&piece[row * n], n);
            if (!std::ranges::all_of(sums, [](Sum sum) { return std::isfinite(sum); }))
                finite = false;
            else if (!is_right(top + row, sums))
                ++wrong_rows;
        });
    }
    return finite ? Check{static_cast<double>(wrong_rows) / static_cast<double>(problem_.m), 0} : Check{};
}

Check Reference::check(const Reader& read) const {
    return problem_.type.with_sum([&]<class Sum>(Sum /*value*/) { return check_sums<Sum>(read); });
}

} // namespace ridgeline::gemm
