#pragma once

#include "geometry.h"

#include <span>

namespace ridgeline::dfi {

/// The exact projections of the modified Shepp-Logan head, with faint seeded noise. Each slice is a little smaller
/// than the one before, so no two are alike.
void project_phantom(const Geometry& geometry, std::size_t slice, std::span<float> sinogram);

/// The relative L2 distance of a reconstruction of slice 0 from the head itself, within the circle that the head fills.
double error_from_phantom(const Geometry& geometry, std::span<const float> slice);

} // namespace ridgeline::dfi
