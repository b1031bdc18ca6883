#pragma once

#include "steps.h"

namespace ridgeline::mri_tv {

/// The fused step for a processor, in explicit vectors. Both sides must be powers of two from 8 up. It rewrites the
/// inputs among `arrays` in the order that its kernels need.
std::unique_ptr<Stepper> make_lane_stepper(Device& device, const Problem& problem, const Arrays& arrays);

} // namespace ridgeline::mri_tv
