#include "canvas.h"

#include <algorithm>
#include <cmath>

namespace ridgeline::octree {
namespace {

constexpr Colour background{0.05F, 0.06F, 0.09F};
constexpr float far_away = 1e9F;

} // namespace

Canvas::Canvas() : values_(3 * side * side), distances_(side * side, far_away) {
    for (auto pixel = values_.begin(); pixel != values_.end(); pixel += 3)
        std::ranges::copy(background, pixel);
}

void Canvas::dot(Spot spot, int size, const Colour& colour) {
    const float half = 0.5F * static_cast<float>(size - 1);
    if (std::min(spot.x, spot.y) < half || std::max(spot.x, spot.y) >= side - half - 1)
        return;
    const int first = static_cast<int>(spot.y - half) * side + static_cast<int>(spot.x - half);
    for (int row = 0; row < size; ++row) {
        for (int pixel = first + row * side; pixel < first + row * side + size; ++pixel) {
            if (spot.distance < distances_[pixel]) {
                distances_[pixel] = spot.distance;
                std::ranges::copy(colour, &values_[3 * pixel]);
            }
        }
    }
}

void Canvas::shade() {
    constexpr int reach = 2;
    constexpr float steepest = 14;
    for (int pixel = reach * side; pixel < (side - reach) * side; ++pixel) {
        if (distances_[pixel] == far_away)
            continue;
        float behind = 0;
        for (const int offset : {-reach, reach, -reach * side, reach * side})
            behind += std::clamp(distances_[pixel] - distances_[pixel + offset], 0.0F, steepest);
        for (int channel = 0; channel < 3; ++channel)
            values_[3 * pixel + channel] *= 1 / (1 + 0.035F * behind);
    }
}

void Canvas::dim() {
    for (auto pixel = values_.begin(); pixel != values_.end(); pixel += 3)
        for (int channel = 0; channel < 3; ++channel)
            pixel[channel] += 0.25F * (background[channel] - pixel[channel]);
}

void Canvas::blend(int pixel, float distance, const Colour& colour, float opacity) {
    const float share = distance <= distances_[pixel] + 1 ? opacity : 0.1F * opacity;
    for (int channel = 0; channel < 3; ++channel)
        values_[3 * pixel + channel] += share * (colour[channel] - values_[3 * pixel + channel]);
}

void Canvas::line(Spot from, Spot to, const Colour& colour, float opacity) {
    // It steps along x, after swapping the axes of a steep line, and shares each step between two pixels.
    const bool steep = std::abs(to.y - from.y) > std::abs(to.x - from.x);
    if (steep) {
        std::swap(from.x, from.y);
        std::swap(to.x, to.y);
    }
    if (from.x > to.x)
        std::swap(from, to);
    const int along = steep ? side : 1;
    const int across = steep ? 1 : side;
    const float per_step = 1 / std::max(to.x - from.x, 1.0F);
    const auto first = static_cast<int>(from.x);
    const int end = std::min(std::max(static_cast<int>(to.x), first + 1), side);
    for (int x = std::max(first, 0); x < end; ++x) {
        const float part = static_cast<float>(x - first) * per_step;
        const float y = from.y + part * (to.y - from.y) - 0.5F;
        if (y < 0 || y >= side - 1)
            continue;
        const float distance = from.distance + part * (to.distance - from.distance);
        const auto row = static_cast<int>(y);
        const float lower = y - static_cast<float>(row);
        blend(x * along + row * across, distance, colour, opacity * (1 - lower));
        blend(x * along + (row + 1) * across, distance, colour, opacity * lower);
    }
}

Picture Canvas::picture(const QString& title, const QString& caption) const {
    return {title, side, side, values_, caption, 3, Window{0, 1}};
}

} // namespace ridgeline::octree
