#include "preview.h"

#include "canvas.h"

#include <cmath>
#include <numbers>

namespace ridgeline::octree {
namespace {

using Position = Scene::Position;

/// Looks at the middle of the points' box, with z up and without perspective, from as near as shows that whole box
/// at any angle. A quadtree is seen from above.
class Camera {
public:
    Camera(int dim, double yaw_degrees, double pitch_degrees, const Position& low, const Position& high) {
        const double yaw = dim == 2 ? 0 : std::remainder(yaw_degrees, 360) * std::numbers::pi / 180;
        const double pitch = (dim == 2 ? 90 : std::remainder(pitch_degrees, 360)) * std::numbers::pi / 180;
        const double sine = std::sin(yaw);
        const double cosine = std::cos(yaw);
        const std::array<Point, 3> axes{{{cosine, sine, 0},
                                         {sine * std::sin(pitch), -cosine * std::sin(pitch), -std::cos(pitch)},
                                         {-sine * std::cos(pitch), cosine * std::cos(pitch), -std::sin(pitch)}}};
        const double diagonal = std::hypot(high[0] - low[0], high[1] - low[1], high[2] - low[2]);
        const double scale = 0.97 * Canvas::side / (dim == 2 ? 1 : std::max(diagonal, 1.0));
        for (int axis = 0; axis < 3; ++axis) {
            middle_[axis] = dim == 2 ? 0.5F : (low[axis] + high[axis]) / 2;
            for (int row = 0; row < 3; ++row)
                rows_[row][axis] = static_cast<float>(scale * axes[row][axis]);
        }
    }

    Spot operator()(const Position& position) const {
        Position seen{Canvas::side / 2.0F, Canvas::side / 2.0F, 0};
        for (int row = 0; row < 3; ++row)
            for (int axis = 0; axis < 3; ++axis)
                seen[row] += rows_[row][axis] * (position[axis] - middle_[axis]);
        return {seen[0], seen[1], seen[2]};
    }

private:
    std::array<Position, 3> rows_{}; ///< right, down and away
    Position middle_{};
};

/// From blue through green to yellow, as `share` goes from 0 to 1.
Colour height_colour(float share) {
    constexpr std::array<Colour, 4> stops{
        {{0.30F, 0.30F, 0.85F}, {0.10F, 0.62F, 0.85F}, {0.25F, 0.85F, 0.60F}, {0.95F, 0.95F, 0.40F}}};
    const float place = std::clamp(share, 0.0F, 0.999F) * (stops.size() - 1);
    const auto stop = static_cast<std::size_t>(place);
    Colour colour = stops[stop];
    for (int channel = 0; channel < 3; ++channel)
        colour[channel] += (place - static_cast<float>(stop)) * (stops[stop + 1][channel] - colour[channel]);
    return colour;
}

/// Bit a of a corner's number is its side along axis a.
void draw_box(Canvas& canvas, const Camera& camera, int dim, const Position& low, float side, const Colour& colour,
              float opacity) {
    const unsigned count = 1U << dim;
    std::array<Spot, 8> corners;
    for (unsigned corner = 0; corner < count; ++corner) {
        Position position = low;
        for (int axis = 0; axis < dim; ++axis)
            position[axis] += (corner >> axis & 1U) != 0 ? side : 0;
        corners[corner] = camera(position);
    }
    for (unsigned corner = 0; corner < count; ++corner)
        for (unsigned step = 1; step < count; step *= 2)
            if ((corner & step) == 0)
                canvas.line(corners[corner], corners[corner + step], colour, opacity);
}

} // namespace

Scene::Scene(const Cloud& cloud, std::span<const Code> cells)
    : dim_(cloud.grid.dim), point_count_(cloud.size()), node_count_(cells.size()), levels_(cloud.grid.bits) {
    constexpr std::size_t most_drawn = 300000;
    const float unit = std::ldexp(1.0F, -cloud.grid.bits);
    for (std::size_t point = 0; point < cloud.size(); point += (cloud.size() - 1) / most_drawn + 1) {
        Position& position = points_.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
            position[axis] = axis < dim_ ? (static_cast<float>(cloud.coordinates[axis][point]) + 0.5F) * unit : 0;
            low_[axis] = std::min(low_[axis], position[axis]);
            high_[axis] = std::max(high_[axis], position[axis]);
        }
    }

    // The cells have not met their check yet.
    const auto level_index = [&](Code cell) { return std::clamp(level_of(cell, dim_), 0, cloud.grid.bits - 1); };
    for (const Code cell : cells)
        ++levels_[level_index(cell)].count;
    const std::size_t most_cells = dim_ == 2 ? 20000 : 8000;
    std::vector<std::size_t> met(levels_.size());
    for (const Code cell : cells) {
        const int level = level_index(cell);
        if (met[level]++ % ((levels_[level].count - 1) / most_cells + 1) != 0)
            continue;
        const auto position = position_of(cell, dim_);
        Position& corner = levels_[level].corners.emplace_back();
        for (int axis = 0; axis < 3; ++axis)
            corner[axis] = std::ldexp(static_cast<float>(position[axis]), -level);
    }
}

Preview Scene::draw(const Task& task) const {
    const Camera camera(dim_, task.number("yaw"), task.number("pitch"), low_, high_);
    Canvas canvas;
    const int up = dim_ - 1;
    const int dot_size = points_.size() < 1000 ? 5 : (points_.size() < 30000 ? 3 : dim_ - 1);
    const float per_height = 1 / std::max(high_[up] - low_[up], 1e-9F);
    for (const Position& point : points_)
        canvas.dot(camera(point), dot_size, height_colour((point[up] - low_[up]) * per_height));
    canvas.shade();
    const QString sampled = points_.size() < point_count_ ? QString(", of which %1 are drawn").arg(points_.size()) : "";
    Preview preview{canvas.picture("Points", QString("%1 points").arg(point_count_) + sampled)};

    // The chosen level stands out. Those above it are faint, and left out where they would be a mere haze.
    constexpr std::size_t most_faint_cells = 2000;
    canvas.dim();
    const int depth = std::min(task.integer("depth"), static_cast<int>(levels_.size()) - 1);
    for (int level = 0; level <= depth; ++level) {
        if (level < depth && levels_[level].count > most_faint_cells)
            continue;
        const Colour colour = level == depth ? Colour{1, 0.62F, 0.3F} : Colour{0.75F, 0.8F, 0.95F};
        const float crowding = std::sqrt(1 + static_cast<float>(levels_[level].corners.size()) / 600);
        const float opacity = (level == depth ? 0.7F : 0.16F) / (dim_ == 2 ? 1 : crowding);
        for (const Position& corner : levels_[level].corners)
            draw_box(canvas, camera, dim_, corner, std::ldexp(1.0F, -level), colour, opacity);
    }
    const Level& chosen = levels_[depth];
    QString caption = QString("%1 inner nodes; %2 at level %3").arg(node_count_).arg(chosen.count).arg(depth);
    if (chosen.corners.size() < chosen.count)
        caption += QString(", of which %1 are drawn").arg(chosen.corners.size());
    preview.push_back(canvas.picture("Cells", caption));
    return preview;
}

} // namespace ridgeline::octree
