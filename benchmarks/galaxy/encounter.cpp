#include "encounter.h"

#include "sdk/random.h"

#include <cmath>
#include <numbers>

namespace ridgeline::galaxy {
namespace {

constexpr float core_mass = 1;
constexpr float disc_mass = 0.1F;
constexpr float core_radius = 0.3F;

/// The cores are on a bound orbit, and come within about 3 of each other.
Body core(std::size_t galaxy) {
    const float side = galaxy == 0 ? 1 : -1;
    return {{-2.6F * side, -3.0F * side, 0}, core_mass, {0.305F * side, 0.03F * side, 0}, 0};
}

/// On a circular orbit in an exponential disc, which turns the way that the galaxies pass: that draws the longest
/// tails.
Body star(std::size_t galaxy, float mass, Random& random) {
    constexpr double scale_length = 0.6;
    constexpr double edge = 2.2;
    double radius = edge;
    while (radius >= edge) {
        const double first = random.uniform(1e-9, 1);
        radius = -scale_length * std::log(first * random.uniform(1e-9, 1));
    }
    const double angle = random.uniform(0, 2 * std::numbers::pi);
    const double height = random.uniform(-0.04, 0.04);
    const double speed = radius * std::sqrt(core_mass / std::pow(radius * radius + core_radius * core_radius, 1.5));
    const double tilt = galaxy == 0 ? 0.2 : -0.7;
    const auto add_tilted = [&](Triple& sum, double x, double y, double z) {
        sum[0] += static_cast<float>(x);
        sum[1] += static_cast<float>(y * std::cos(tilt) - z * std::sin(tilt));
        sum[2] += static_cast<float>(y * std::sin(tilt) + z * std::cos(tilt));
    };
    Body body = core(galaxy);
    body.mass = mass;
    body.home = static_cast<float>(galaxy == 0 ? radius : -radius);
    add_tilted(body.position, radius * std::cos(angle), radius * std::sin(angle), height);
    add_tilted(body.velocity, -speed * std::sin(angle), speed * std::cos(angle), 0);
    return body;
}

void drift(Bodies& bodies, float time) {
    for (Body& body : bodies)
        for (std::size_t axis = 0; axis < 3; ++axis)
            body.position[axis] += time * body.velocity[axis];
}

void kick_toward(Triple center, Bodies& bodies, float time) {
    for (Body& body : bodies) {
        const float x = center[0] - body.position[0];
        const float y = center[1] - body.position[1];
        const float z = center[2] - body.position[2];
        const float square = x * x + y * y + z * z + core_radius * core_radius;
        const float pull = time * core_mass / (square * std::sqrt(square));
        body.velocity = {body.velocity[0] + pull * x, body.velocity[1] + pull * y, body.velocity[2] + pull * z};
    }
}

void remove_mean(Bodies& bodies, Triple Body::*quantity) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        double moment = 0;
        double mass = 0;
        for (const Body& body : bodies) {
            moment += double{body.mass} * (body.*quantity)[axis];
            mass += body.mass;
        }
        for (Body& body : bodies)
            (body.*quantity)[axis] -= static_cast<float>(moment / mass);
    }
}

} // namespace

Bodies encounter(std::size_t count, double start) {
    Random random(1);
    Bodies bodies;
    for (std::size_t index = 0; index + 2 < count; ++index)
        bodies.push_back(star(index % 2, 2 * disc_mass / static_cast<float>(count - 2), random));
    bodies.push_back(core(0));
    bodies.push_back(core(1));

    constexpr double longest_step = 0.08;
    const int steps = static_cast<int>(std::ceil(start / longest_step));
    for (int done = 0; done < steps; ++done) {
        const auto step = static_cast<float>(start / steps);
        drift(bodies, step / 2);
        kick_toward(bodies[count - 2].position, bodies, step);
        kick_toward(bodies[count - 1].position, bodies, step);
        drift(bodies, step / 2);
    }
    remove_mean(bodies, &Body::position);
    remove_mean(bodies, &Body::velocity);
    return bodies;
}

} // namespace ridgeline::galaxy
