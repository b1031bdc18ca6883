#pragma once

#include "kspace.h"

namespace ridgeline::mri_tv {

/// The whole k-space of the modified Shepp-Logan head in a square, with the head as its truth. The squares of the
/// coils' sensitivities sum to 1.
Kspace scan_phantom(const StackShape& shape);

/// Evenly turned lines through the middle of a square, each from edge to edge.
std::vector<cl_uchar> radial_mask(std::size_t side, std::size_t lines);

} // namespace ridgeline::mri_tv
