#pragma once

#include <cmath>

namespace ridgeline::raytrace {

/// A point, a direction or a colour. y is up.
struct Vector {
    double x = 0;
    double y = 0;
    double z = 0;

    double operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
    Vector operator+(Vector other) const { return {x + other.x, y + other.y, z + other.z}; }
    Vector operator-(Vector other) const { return {x - other.x, y - other.y, z - other.z}; }
    Vector operator*(Vector other) const { return {x * other.x, y * other.y, z * other.z}; }
    Vector operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
};

inline double dot(Vector left, Vector right) {
    return left.x * right.x + left.y * right.y + left.z * right.z;
}

inline double length(Vector vector) {
    return std::sqrt(dot(vector, vector));
}

inline Vector unit(Vector vector) {
    return vector * (1 / length(vector));
}

} // namespace ridgeline::raytrace
