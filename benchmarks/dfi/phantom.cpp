#include "phantom.h"

#include "sdk/random.h"
#include "sdk/shepp_logan.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ridgeline::dfi {
namespace {

/// An ellipse's shadow is a half ellipse; each column takes the mean of two rays.
void add_shadow(const Ellipse& ellipse, double scale, double angle, double center, std::span<float> row) {
    const double turned = angle - ellipse.tilt_degrees * std::numbers::pi / 180;
    const double reach =
        scale * std::hypot(ellipse.half_width * std::cos(turned), ellipse.half_height * std::sin(turned));
    const double middle = center + scale * (ellipse.x * std::cos(angle) + ellipse.y * std::sin(angle));
    const double height =
        2 * ellipse.density * ellipse.half_width * ellipse.half_height * scale * scale / (reach * reach);
    const auto column_at = [&](double position) {
        return static_cast<std::size_t>(std::clamp(position, 0.0, static_cast<double>(row.size())));
    };
    const auto chord = [&](double offset) { return std::sqrt(std::max(reach * reach - offset * offset, 0.0)); };
    for (std::size_t column = column_at(middle - reach), end = column_at(middle + reach + 2); column < end; ++column) {
        const double offset = static_cast<double>(column) - middle;
        row[column] += static_cast<float>(height * (chord(offset - 0.25) + chord(offset + 0.25)) / 2);
    }
}

} // namespace

void project_phantom(const Geometry& geometry, std::size_t slice, std::span<float> sinogram) {
    const double scale = 0.45 * static_cast<double>(geometry.columns) * (1 - 0.04 * static_cast<double>(slice % 16));
    Random random(slice + 1);
    for (float& value : sinogram)
        value = static_cast<float>(random.uniform(-0.01, 0.01));
    for (std::size_t row = 0; row < geometry.rows(); ++row)
        for (const Ellipse& ellipse : shepp_logan)
            add_shadow(ellipse, scale, geometry.angles[row], geometry.center,
                       sinogram.subspan(row * geometry.columns, geometry.columns));
}

} // namespace ridgeline::dfi
