#pragma once

#include <array>

namespace ridgeline {

/// x runs to the right and y up; the tilt is anticlockwise.
struct Ellipse {
    double density;
    double half_width;
    double half_height;
    double x;
    double y;
    double tilt_degrees;
};

/// Shepp and Logan's ellipses with Toft's densities, in a head of radius 1.
constexpr std::array<Ellipse, 10> shepp_logan{{{1.0, 0.69, 0.92, 0, 0, 0},
                                               {-0.8, 0.6624, 0.874, 0, -0.0184, 0},
                                               {-0.2, 0.11, 0.31, 0.22, 0, -18},
                                               {-0.2, 0.16, 0.41, -0.22, 0, 18},
                                               {0.1, 0.21, 0.25, 0, 0.35, 0},
                                               {0.1, 0.046, 0.046, 0, 0.1, 0},
                                               {0.1, 0.046, 0.046, 0, -0.1, 0},
                                               {0.1, 0.046, 0.023, -0.08, -0.605, 0},
                                               {0.1, 0.023, 0.023, 0, -0.606, 0},
                                               {0.1, 0.023, 0.046, 0.06, -0.605, 0}}};

} // namespace ridgeline
