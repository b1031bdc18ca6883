#include "scene.h"

#include "sdk/random.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numbers>
#include <numeric>
#include <span>

namespace ridgeline::raytrace {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

/// Multiples of 1/4096, which single precision holds exactly.
Sphere snapped(Sphere sphere) {
    for (double* value : {&sphere.center.x, &sphere.center.y, &sphere.center.z, &sphere.radius, &sphere.colour.x,
                          &sphere.colour.y, &sphere.colour.z})
        *value = std::round(*value * 4096) / 4096;
    return sphere;
}

Sphere large_sphere(std::size_t index) {
    constexpr std::array<Sphere, 3> spheres{{{{0.2, 1.5, 1.9}, 1.5, {0.96, 0.99, 1}, Material::glass},
                                             {{-2.4, 1.5, -0.2}, 1.5, {0.95, 0.7, 0.3}, Material::metal},
                                             {{2.1, 1.5, -1.4}, 1.5, {0.86, 0.88, 0.92}, Material::metal}}};
    return spheres.at(index);
}

/// On Vogel's spiral, whose points are at least 1.6 `spacing` apart. Every 34th lies on the same arm, so the arms get
/// the colours of a wheel.
Sphere small_sphere(std::size_t index, Random& random) {
    constexpr double spacing = 0.4;
    constexpr std::size_t clearing = 120;
    constexpr std::size_t arms = 34;
    const std::size_t place = index + clearing;
    const double distance = spacing * std::sqrt(static_cast<double>(place));
    const double angle = full_turn * static_cast<double>(place) / (1 + std::numbers::phi);
    const double radius = spacing * random.uniform(0.35, 0.78);

    const double hue = 3 * static_cast<double>(place * 13 % arms) / arms;
    const auto channel = [&](double phase) { return std::pow(0.56 + 0.4 * std::cos(full_turn * (hue + phase)), 2.2); };
    Sphere sphere{{distance * std::cos(angle), radius, distance * std::sin(angle)},
                  radius,
                  {channel(0), channel(0.2), channel(0.45)}};
    if (const double chance = random.uniform(0, 1); chance < 0.3) {
        sphere.material = chance < 0.1 ? Material::glass : Material::metal;
        sphere.colour = sphere.colour * 0.5 + Vector{0.5, 0.5, 0.5};
    }
    return sphere;
}

Box box_of(const Sphere& sphere) {
    const Vector reach{sphere.radius, sphere.radius, sphere.radius};
    return {sphere.center - reach, sphere.center + reach};
}

/// Orders `members` along the best axis, and gives how many go left, by the surface area heuristic.
std::size_t split(const std::vector<Sphere>& spheres, std::span<int> members) {
    const auto sort_along = [&](int axis) {
        std::ranges::sort(members, {}, [&](int member) { return std::pair(spheres[member].center[axis], member); });
    };
    double least = INFINITY;
    int best_axis = 0;
    std::size_t best_count = 1;
    std::vector<double> right_cost(members.size());
    for (int axis = 0; axis < 3; ++axis) {
        sort_along(axis);
        Box right;
        for (std::size_t count = members.size() - 1; count > 0; --count) {
            right.enclose(box_of(spheres[members[count]]));
            right_cost[count] = right.area() * static_cast<double>(members.size() - count);
        }
        Box left;
        for (std::size_t count = 1; count < members.size(); ++count) {
            left.enclose(box_of(spheres[members[count - 1]]));
            if (const double cost = left.area() * static_cast<double>(count) + right_cost[count]; cost < least) {
                least = cost;
                best_axis = axis;
                best_count = count;
            }
        }
    }
    if (best_axis != 2)
        sort_along(best_axis);
    return best_count;
}

int add_node(Scene& scene, std::span<int> members, int level) {
    const auto index = static_cast<int>(scene.nodes.size());
    scene.nodes.emplace_back();
    Node node;
    for (const int member : members)
        node.box.enclose(box_of(scene.spheres[member]));
    if (members.size() == 1) {
        node.sphere = members.front();
    } else {
        const bool must_halve = level + static_cast<int>(std::bit_width(members.size())) >= deepest_level;
        const std::size_t count = must_halve ? members.size() / 2 : split(scene.spheres, members);
        node.left = add_node(scene, members.first(count), level + 1);
        node.right = add_node(scene, members.subspan(count), level + 1);
    }
    scene.nodes[index] = node;
    return index;
}

} // namespace

void Box::enclose(const Box& other) {
    low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y), std::min(low.z, other.low.z)};
    high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y), std::max(high.z, other.high.z)};
}

double Box::area() const {
    const Vector side = high - low;
    return 2 * (side.x * side.y + side.y * side.z + side.z * side.x);
}

Scene::Scene(std::size_t count, std::uint64_t seed) {
    Random random(seed);
    for (std::size_t index = 0; index < count; ++index)
        spheres.push_back(snapped(index < 3 ? large_sphere(index) : small_sphere(index, random)));
    std::vector<int> members(count);
    std::iota(members.begin(), members.end(), 0);
    add_node(*this, members, 0);
}

void Shot::aim(double yaw, double pitch, double distance) {
    constexpr double picture_width = 0.9; // at distance 1 from the eye
    const double around = yaw * full_turn / 360;
    const double above = pitch * full_turn / 360;
    const Vector outward{std::sin(around), 0, std::cos(around)};
    const Vector backward = outward * std::cos(above) + Vector{0, std::sin(above), 0};
    const double pixel_size = picture_width / static_cast<double>(std::max(width, height));
    eye = Vector{0, 1.2, 0} + backward * distance;
    right = Vector{outward.z, 0, -outward.x} * pixel_size;
    down = (outward * std::sin(above) - Vector{0, std::cos(above), 0}) * pixel_size;
    corner = (backward * 2 + right * static_cast<double>(width) + down * static_cast<double>(height)) * -0.5;
}

} // namespace ridgeline::raytrace
