#pragma once

#include "vector.h"

#include <cstdint>
#include <vector>

namespace ridgeline::raytrace {

/// The kernel has the same numbers.
enum class Material { paint, metal, glass };

/// Its numbers are exact in single precision.
struct Sphere {
    Vector center;
    double radius = 0;
    Vector colour;
    Material material = Material::paint;
};

struct Box {
    Vector low{INFINITY, INFINITY, INFINITY};
    Vector high{-INFINITY, -INFINITY, -INFINITY};

    void enclose(const Box& other);
    double area() const;
};

/// A leaf holds one sphere, and every other node two children.
struct Node {
    Box box;
    int sphere = -1;
    int left = -1;
    int right = -1;

    bool is_leaf() const { return sphere >= 0; }
};

/// No leaf lies deeper, which bounds the kernel's stack.
constexpr int deepest_level = 40;

/// Spheres that do not overlap, on or above the plane y = 0, and their hierarchy with the root first.
struct Scene {
    Scene(std::size_t count, std::uint64_t seed);

    std::vector<Sphere> spheres;
    std::vector<Node> nodes;
};

/// The camera, and how it samples. The ray through the point (x, y) of the picture, in pixels from its top left corner,
/// runs from `eye` along `corner + x right + y down`.
struct Shot {
    /// Looks at the large spheres; the angles are in degrees.
    void aim(double yaw, double pitch, double distance);

    std::size_t pixels() const { return width * height; }

    std::size_t width = 1;
    std::size_t height = 1;
    int samples = 1;
    int bounces = 0;
    std::uint32_t seed = 0;
    Vector eye;
    Vector corner;
    Vector right;
    Vector down;
};

/// The mean of a pixel's samples in linear light, and the rays that they took. The kernel writes it as a float4.
struct Pixel {
    float red = 0;
    float green = 0;
    float blue = 0;
    float rays = 0;
};

} // namespace ridgeline::raytrace
