#include "sdk/fft/lane_fft.h"

#include <algorithm>
#include <set>

namespace ridgeline {
namespace {

/// The prime factors, in the order in which the kernel takes them.
std::vector<std::size_t> lane_radices(std::size_t length) {
    std::vector<std::size_t> factors;
    for (std::size_t factor = 2; length > 1; ++factor)
        for (; length % factor == 0; length /= factor)
            factors.push_back(factor);
    std::ranges::stable_sort(factors, {}, [](std::size_t factor) { return factor == 2; });
    return factors;
}

} // namespace

bool suits_lane_fft(std::size_t length) {
    return std::ranges::all_of(lane_radices(length), [](std::size_t radix) { return radix <= largest_lane_radix; });
}

Defines lane_fft_defines() {
    return {{"LARGEST_RADIX", largest_lane_radix}};
}

Defines lane_fft_defines(std::initializer_list<std::size_t> lengths) {
    std::set<std::size_t> primes{3, 5}; // always, so that the usual lengths share one program
    for (const std::size_t length : lengths)
        std::ranges::copy(lane_radices(length), std::inserter(primes, primes.end()));
    constexpr std::size_t largest_unrolled = 31; // the code grows with its square
    QString unrolled;
    for (const std::size_t prime : primes)
        if (prime > 2 && prime <= largest_unrolled)
            unrolled += QString("DO(%1)").arg(prime);
    const std::size_t largest = *primes.rbegin();
    return {{"LARGEST_RADIX", largest},
            {"UNROLLED_RADICES(DO)", unrolled},
            {"HAS_OTHER_RADICES", largest > largest_unrolled ? 1 : 0}};
}

std::vector<std::size_t> lane_fft_bins(std::size_t length) {
    std::vector<std::size_t> bins{0};
    for (const std::size_t radix : lane_radices(length)) {
        const std::vector<std::size_t> parts = std::exchange(bins, {});
        for (const std::size_t first : parts)
            for (std::size_t part = 0; part < radix; ++part)
                bins.push_back(first + part * parts.size());
    }
    return bins;
}

std::vector<std::uint32_t> lane_fft_places(std::size_t length) {
    std::vector<std::uint32_t> places(length);
    for (std::uint32_t place = 0; const std::size_t bin : lane_fft_bins(length))
        places[bin] = place++;
    return places;
}

} // namespace ridgeline
