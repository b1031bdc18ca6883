#pragma once

#include "sdk/base/preview.h"

#include <array>

namespace ridgeline::octree {

/// Red, green and blue, from 0 to 1.
using Colour = std::array<float, 3>;

/// A place in the picture, in pixels from the top left, and its distance from the eye in the same unit.
struct Spot {
    float x = 0;
    float y = 0;
    float distance = 0;
};

/// A square colour picture with a depth buffer. What falls outside it is left out.
class Canvas {
public:
    static constexpr int side = 640;

    Canvas();

    /// A square of `size` pixels, hidden by nearer ones.
    void dot(Spot spot, int size, const Colour& colour);

    /// Darkens pixels that lie behind their neighbours, which shows shape without normals (eye-dome lighting).
    void shade();

    /// Moves every pixel toward the background, so that lines stand out.
    void dim();

    /// An antialiased line, faint where it passes behind dots.
    void line(Spot from, Spot to, const Colour& colour, float opacity);

    Picture picture(const QString& title, const QString& caption) const;

private:
    void blend(int pixel, float distance, const Colour& colour, float opacity);

    std::vector<float> values_;
    std::vector<float> distances_;
};

} // namespace ridgeline::octree
