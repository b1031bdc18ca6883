#pragma once

#include "geometry.h"

#include <span>

namespace ridgeline::dfi {

/// The exact projections of the modified Shepp-Logan head, with faint seeded noise. Each slice is a little smaller
/// than the one before, so no two are alike.
void project_phantom(const Geometry& geometry, std::size_t slice, std::span<float> sinogram);

} // namespace ridgeline::dfi
