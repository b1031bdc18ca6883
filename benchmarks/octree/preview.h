#pragma once

#include "cloud.h"
#include "sdk/base/preview.h"
#include "tree.h"

namespace ridgeline::octree {

/// As many of the points and cells as can be drawn while the user drags.
class Scene {
public:
    using Position = std::array<float, 3>; ///< the root is the unit cube

    Scene(const Cloud& cloud, std::span<const Code> cells);

    /// The points, and the points with their cells, as the task's `yaw`, `pitch` and `depth` say.
    Preview draw(const Task& task) const;

private:
    struct Level {
        std::size_t count = 0;
        std::vector<Position> corners; ///< of those that are drawn
    };

    int dim_;
    std::size_t point_count_;
    std::size_t node_count_;
    std::vector<Position> points_;
    Position low_{1, 1, 1}; ///< the points' bounding box
    Position high_{};
    std::vector<Level> levels_;
};

} // namespace ridgeline::octree
