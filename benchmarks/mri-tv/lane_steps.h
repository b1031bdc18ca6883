#pragma once

#include "steps.h"

namespace ridgeline::mri_tv {

/// Padded, and in the order that the lanes' kernels need.
Arrays make_lane_arrays(Device& device, const Problem& problem);

/// The fused step for a processor, in explicit vectors, on the arrays of make_lane_arrays.
std::unique_ptr<Stepper> make_lane_stepper(Device& device, const Problem& problem, const Arrays& arrays);

} // namespace ridgeline::mri_tv
