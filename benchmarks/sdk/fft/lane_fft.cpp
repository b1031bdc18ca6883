#include "sdk/fft/lane_fft.h"

#include <algorithm>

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
