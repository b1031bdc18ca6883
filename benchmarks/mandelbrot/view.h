#pragma once

#include "sdk/job.h"
#include "sdk/task.h"

#include <numeric>

namespace ridgeline::mandelbrot {

/// An orbit has escaped beyond this radius. One far above 2 makes the smooth count continuous from band to band.
constexpr int escape_radius = 16;

/// The part of the plane that is drawn, and how.
struct View {
    static View of(const Task& task) {
        return {{task.number("center-x"), task.number("center-y")},
                task.number("scale"),
                task.count("width"),
                task.count("height"),
                task.integer("limit"),
                task.text("type") == "fp64"};
    }

    std::size_t pixels() const { return width * height; }
    double pixel_size() const { return scale / static_cast<double>(width); }

    /// The largest relative error of one operation.
    double rounding() const { return fp64 ? 0x1p-53 : 0x1p-24; }

    /// Whether neighbouring pixels are sure to be different numbers.
    bool resolved() const {
        return pixel_size() >= 2 * rounding() * std::max(std::abs(center.real()), std::abs(center.imag()));
    }

    /// The middle of a pixel.
    template <class Real>
    std::complex<Real> point(std::size_t pixel) const {
        const std::size_t row = pixel / width;
        const std::complex<Real> offset(Real(pixel % width) - Real(width - 1) / 2, Real(height - 1) / 2 - Real(row));
        return std::complex<Real>(center) + offset * Real(pixel_size());
    }

    std::complex<double> center;
    double scale = 1;
    std::size_t width = 1;
    std::size_t height = 1;
    int limit = 1;
    bool fp64 = false;
};

/// How one pixel's orbit ended. The kernel writes the same two floats.
struct Escape {
    float count = 0; ///< iterations done; negative for an orbit that had not escaped at the limit

    /// After an escape, the share of the last iteration that was not needed, so that `count - end` is the smooth count:
    /// log2(log |z| / log escape_radius). Otherwise the real part of the last z.
    float end = 0;
};

inline Work work_of(std::span<const Escape> escapes) {
    const double iterations = std::accumulate(escapes.begin(), escapes.end(), 0.0,
                                              [](double sum, Escape escape) { return sum + std::abs(escape.count); });
    return {iterations, 8 * iterations, static_cast<double>(escapes.size_bytes())};
}

} // namespace ridgeline::mandelbrot
