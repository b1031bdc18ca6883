#pragma once

#include "acquisition.h"

namespace ridgeline::mri_q {

/// The trajectory, then |Q|: the middle slices of the generated cube, or a file's voxels in their own order.
Preview preview_of(const Acquisition& acquisition, std::span<const std::complex<float>> q);

} // namespace ridgeline::mri_q
