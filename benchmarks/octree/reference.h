#pragma once

#include "cloud.h"
#include "tree.h"

namespace ridgeline::octree {

/// Sorts the codes and splits cells from the root down, so nodes come in depth-first order.
Tree build_on_host(const Cloud& cloud);

} // namespace ridgeline::octree
