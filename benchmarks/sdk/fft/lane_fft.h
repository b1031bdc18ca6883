#pragma once

// The host's side of kernels/common/lane_fft.cl.

#include "sdk/compute/variant.h"

#include <cstdint>
#include <vector>

namespace ridgeline {

/// The lines that one transform takes at once.
constexpr std::size_t fft_lanes = 8;

/// A pass costs as many operations an element as its radix, so the larger primes are left to a library.
constexpr std::size_t largest_lane_radix = 251;

bool suits_lane_fft(std::size_t length);

/// What a kernel that includes it must be built with, to take any length that suits it.
Defines lane_fft_defines();

/// The same for a kernel that takes only these lengths, which is faster where they have prime factors above 5.
Defines lane_fft_defines(std::initializer_list<std::size_t> lengths);

/// The frequency at each place of the forward transform's result.
std::vector<std::size_t> lane_fft_bins(std::size_t length);

/// The other way round: the place of each frequency.
std::vector<std::uint32_t> lane_fft_places(std::size_t length);

} // namespace ridgeline
