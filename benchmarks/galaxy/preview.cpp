#include "preview.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ridgeline::galaxy {
namespace {

constexpr int plate_width = 1024;
constexpr int plate_height = 640;
constexpr float field_of_view = 20; ///< the plate's width in the model's units

/// Light on a grid whose cells are `cell` pixels wide. A margin of one cell spares the tests at the edges.
class Plate {
public:
    explicit Plate(int cell)
        : cell_(static_cast<float>(cell)), columns_(plate_width / cell + 2), rows_(plate_height / cell + 2),
          light_(3 * static_cast<std::size_t>(columns_ * rows_)) {}

    /// `x` and `y` are in pixels, and within the plate.
    void add(float x, float y, const Triple& colour) {
        for_corners(x, y, [&](std::size_t index, float share) {
            for (std::size_t channel = 0; channel < 3; ++channel)
                light_[index + channel] += share * colour[channel] / (cell_ * cell_);
        });
    }

    /// Adds a coarser plate's light.
    void add(const Plate& coarse) {
        for (int row = 1; row + 1 < rows_; ++row) {
            for (int column = 1; column + 1 < columns_; ++column) {
                float* sum = &light_[index_of(column, row)];
                const float x = (static_cast<float>(column) - 0.5F) * cell_;
                const float y = (static_cast<float>(row) - 0.5F) * cell_;
                coarse.for_corners(x, y, [&](std::size_t index, float share) {
                    for (std::size_t channel = 0; channel < 3; ++channel)
                        sum[channel] += share * coarse.light_[index + channel];
                });
            }
        }
    }

    /// By (1 2 1) / 4 along each axis, `passes` times.
    void blur(int passes) {
        for (int pass = 0; pass < 2 * passes; ++pass) {
            const std::size_t stride = pass % 2 == 0 ? index_of(1, 0) : index_of(0, 1);
            const std::vector<float> sharp = light_;
            for (std::size_t index = stride; index + stride < sharp.size(); ++index)
                light_[index] = (sharp[index - stride] + 2 * sharp[index] + sharp[index + stride]) / 4;
        }
    }

    const float* row(int y) const { return &light_[index_of(1, y + 1)]; }

private:
    std::size_t index_of(int column, int row) const { return 3 * static_cast<std::size_t>(row * columns_ + column); }

    void for_corners(float x, float y, auto&& visit) const {
        const float across = x / cell_ + 0.5F;
        const float down = y / cell_ + 0.5F;
        const auto column = static_cast<int>(across);
        const auto row = static_cast<int>(down);
        const float right = across - static_cast<float>(column);
        const float below = down - static_cast<float>(row);
        visit(index_of(column, row), (1 - right) * (1 - below));
        visit(index_of(column + 1, row), right * (1 - below));
        visit(index_of(column, row + 1), (1 - right) * below);
        visit(index_of(column + 1, row + 1), right * below);
    }

    float cell_;
    int columns_;
    int rows_;
    std::vector<float> light_;
};

/// Old yellow stars in the middle; further out, blue ones in the first galaxy and rose ones in the second.
Triple colour_of(const Body& body, float brightness) {
    constexpr Triple middle{1.0F, 0.72F, 0.38F};
    const Triple rim = body.home > 0 ? Triple{0.16F, 0.42F, 1.0F} : Triple{1.0F, 0.22F, 0.36F};
    const float outward = std::clamp(std::abs(body.home) - 0.25F, 0.0F, 1.0F);
    Triple colour{};
    for (std::size_t channel = 0; channel < 3; ++channel)
        colour[channel] = brightness * std::lerp(middle[channel], rim[channel], outward);
    return colour;
}

} // namespace

Preview preview_of(const Bodies& bodies, double yaw, double pitch, double time) {
    constexpr double degree = std::numbers::pi / 180;
    const std::array right{std::cos(yaw * degree), std::sin(yaw * degree), 0.0};
    const std::array up{-right[1] * std::sin(pitch * degree), right[0] * std::sin(pitch * degree),
                        std::cos(pitch * degree)};
    const auto along = [](const std::array<double, 3>& axis, const Triple& point) {
        return static_cast<float>(axis[0] * point[0] + axis[1] * point[1] + axis[2] * point[2]) * plate_width /
               field_of_view;
    };

    // The galaxies are equally bright however many stars they have.
    const float brightness = 20000 / static_cast<float>(std::max<std::size_t>(bodies.size(), 2000));
    Plate stars(1);
    Plate glow(4);
    Plate halo(16);
    for (std::size_t index = 0; index < bodies.size(); ++index) {
        const Body& body = bodies[index];
        const float x = plate_width / 2.0F + along(right, body.position);
        const float y = plate_height / 2.0F - along(up, body.position);
        if (!(x >= 0 && x < plate_width && y >= 0 && y < plate_height))
            continue;
        const bool core = index + 2 >= bodies.size();
        stars.add(x, y, colour_of(body, index % 37 == 0 ? 6 * brightness : brightness));
        glow.add(x, y, colour_of(body, core ? 2500 : 1.2F * brightness));
        halo.add(x, y, colour_of(body, core ? 2500 : 0.7F * brightness));
    }
    halo.blur(3);
    glow.add(halo);
    glow.blur(2);
    stars.add(glow);

    Picture picture{.title = "Galaxies",
                    .width = plate_width,
                    .height = plate_height,
                    .values = std::vector<float>(std::size_t{3} * plate_width * plate_height),
                    .caption = QString("%1 bodies at time %2").arg(bodies.size()).arg(time, 0, 'f', 1),
                    .channels = 3,
                    .range = Window{0, 1}};
    constexpr Triple night{0.0002F, 0.0003F, 0.0012F};
    float* value = picture.values.data();
    for (int y = 0; y < plate_height; ++y) {
        for (std::size_t index = 0; index < std::size_t{3} * plate_width; ++index) {
            const float light = stars.row(y)[index] + night[index % 3];
            *value++ = std::sqrt(light / (1 + light));
        }
    }
    return {std::move(picture)};
}

} // namespace ridgeline::galaxy
