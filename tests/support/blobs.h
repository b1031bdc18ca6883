#pragma once

#include "tests/support/scratch.h"

#include <array>
#include <cmath>
#include <numbers>

// An object of Gaussian blobs. It has no symmetry, its projections are known exactly, and it is so smooth that a
// reconstruction can match it closely: any fault of orientation, scale or half a pixel shows.

namespace ridgeline::test {

struct Blob {
    double x; ///< as shares of the width, from the middle, with y up
    double y;
    double sigma;
    double density;
};

constexpr std::array<Blob, 3> blobs{{{0.15, 0.08, 0.03, 1}, {-0.12, 0.2, 0.025, 0.6}, {0.02, -0.1, 0.06, 0.3}}};

inline std::vector<double> blob_slice(std::size_t columns) {
    const auto n = static_cast<double>(columns);
    std::vector<double> slice;
    for (std::size_t row = 0; row < columns; ++row) {
        for (std::size_t column = 0; column < columns; ++column) {
            const double x = (static_cast<double>(column) - (n - 1) / 2) / n;
            const double y = ((n - 1) / 2 - static_cast<double>(row)) / n;
            double& value = slice.emplace_back();
            for (const Blob& blob : blobs)
                value += blob.density * std::exp(-std::pow(std::hypot(x - blob.x, y - blob.y) / blob.sigma, 2) / 2);
        }
    }
    return slice;
}

inline std::vector<double> even_degrees(std::size_t count, double range, bool endpoint = false) {
    std::vector<double> degrees;
    for (std::size_t row = 0; row < count; ++row)
        degrees.push_back(range * static_cast<double>(row) / static_cast<double>(endpoint ? count - 1 : count));
    return degrees;
}

inline Stack blob_sinogram(std::size_t columns, const std::vector<double>& degrees, double center) {
    const auto n = static_cast<double>(columns);
    Stack sinogram{{1, degrees.size(), columns, true}, {}};
    for (const double degree : degrees) {
        const double angle = degree * std::numbers::pi / 180;
        for (std::size_t column = 0; column < columns; ++column) {
            double sum = 0;
            for (const Blob& blob : blobs) {
                const double offset =
                    (static_cast<double>(column) - center) / n - blob.x * std::cos(angle) - blob.y * std::sin(angle);
                sum += blob.density * std::sqrt(2 * std::numbers::pi) * blob.sigma * n *
                       std::exp(-std::pow(offset / blob.sigma, 2) / 2);
            }
            sinogram.values.push_back(static_cast<float>(sum));
        }
    }
    return sinogram;
}

} // namespace ridgeline::test
