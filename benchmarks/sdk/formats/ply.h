#pragma once

#include "sdk/formats/point_cloud.h"

namespace ridgeline {

/// The `vertex` element of a PLY file. Other elements are passed over, but must be whole.
std::vector<Point> read_ply_vertices(const QString& path, int dimensions);

} // namespace ridgeline
