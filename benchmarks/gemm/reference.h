#pragma once

#include "problem.h"

namespace ridgeline::gemm {

/// Checks a product without making one. The operands are whole numbers whose sums are exact, so there is no tolerance.
///
/// Every element takes part in Freivalds' test, C x = A (B x), in integers modulo 2^64. The weights x are random and
/// odd, so a single wrong element always shows. Some elements are also summed on their own, in float64.
class Reference {
public:
    /// Fills `bytes` with those of C, from the byte `first` on.
    using Reader = std::function<void(std::span<std::byte> bytes, std::size_t first)>;

    explicit Reference(const Problem& problem);

    /// The error is the share of the rows that hold a wrong element.
    Check check(const Reader& read) const;

private:
    template <class Sum>
    bool is_right(std::size_t row, std::span<const Sum> sums) const;

    template <class Sum>
    Check check_sums(const Reader& read) const;

    Problem problem_;
    std::vector<std::uint64_t> weights_;
    std::vector<std::uint64_t> weighted_rows_;
    std::map<std::size_t, double> samples_; ///< by their index in C
};

} // namespace ridgeline::gemm
