#pragma once

#include "scene.h"
#include "sdk/check.h"

#include <span>

namespace ridgeline::raytrace {

/// Every pixel, by a recursive ray tracer in double precision.
std::vector<Pixel> render_on_host(const Scene& scene, const Shot& shot);

/// The arithmetic of that tracer's box and sphere tests, over a few hundred pixels.
double flops_per_ray(const Scene& scene, const Shot& shot);

/// Pixels that are spread over the picture. Each bounce off a small sphere magnifies an error, and at an outline the
/// least error changes what is hit; so each pixel is also traced with its rays shaken, to learn what rounding can do.
class Reference {
public:
    Reference(const Scene& scene, const Shot& shot);

    /// The error is the share of the steady ones whose colour or ray count is off. All pixels must be well formed.
    Check check(std::span<const Pixel> pixels) const;

private:
    struct Sample {
        std::size_t pixel = 0;
        Pixel wanted;
        double allowed = 0;
    };

    Shot shot_;
    std::vector<Sample> samples_;
};

/// Whether the hierarchy holds each sphere once, within all the boxes above it. Both tracers rely on that.
bool hierarchy_is_sound(const Scene& scene);

} // namespace ridgeline::raytrace
