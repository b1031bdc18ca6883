#pragma once

#include "cloud.h"
#include "tree.h"

namespace ridgeline::octree {

/// Writes inner nodes, level by level in Morton order: as a wireframe in the points' own coordinates for .obj, and
/// else as rows of `level,x,y,z`.
void write_cells(const QString& path, const Grid& grid, std::vector<Code> cells);

} // namespace ridgeline::octree
