#pragma once

#include <cstdint>

namespace ridgeline {

/// Seeded random data that is the same with every compiler, which the standard distributions are not, and quick
/// enough to fill gigabytes. It is the SplitMix64 generator.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint64_t bits() {
        std::uint64_t mixed = state_ += step;
        mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9U;
        mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111ebU;
        return mixed ^ (mixed >> 31U);
    }

    /// From `low` up to, but without, `high`.
    double uniform(double low, double high) {
        return low + (high - low) * static_cast<double>(static_cast<std::int64_t>(bits() >> 11U)) * 0x1p-53;
    }

    /// Passes over `count` numbers at once, so that threads can share out one sequence.
    void skip(std::uint64_t count) { state_ += count * step; }

private:
    static constexpr std::uint64_t step = 0x9e3779b97f4a7c15U;

    std::uint64_t state_;
};

} // namespace ridgeline
