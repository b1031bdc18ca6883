#pragma once

#include "steps.h"

namespace ridgeline::mri_tv {

/// A pass costs as many operations an element as its radix, so a library is left the larger primes.
constexpr std::size_t largest_lane_radix = 251;

bool suits_lanes(const StackShape& shape);

/// Padded, and in the order that the lanes' kernels need.
Arrays make_lane_arrays(Device& device, const Problem& problem);

/// The fused step for a processor, in explicit vectors, on the arrays of make_lane_arrays.
std::unique_ptr<Stepper> make_lane_stepper(Device& device, const Problem& problem, const Arrays& arrays);

} // namespace ridgeline::mri_tv
