#include "reference.h"

namespace ridgeline::galaxy {
namespace {

using Vector = std::array<double, 3>;

constexpr double rounding = 0x1p-24;

struct Mass {
    Vector position;
    double mass;
};

double squared(const Vector& vector) {
    return vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2];
}

Vector between(const Vector& from, const Vector& to) {
    return {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
}

std::vector<Mass> at_half_step(const Bodies& bodies, double step) {
    std::vector<Mass> masses;
    for (const Body& body : bodies) {
        masses.push_back({{}, body.mass});
        for (std::size_t axis = 0; axis < 3; ++axis)
            masses.back().position[axis] = body.position[axis] + body.velocity[axis] * step / 2;
    }
    return masses;
}

Vector acceleration_at(const Vector& position, const std::vector<Mass>& masses, double softening) {
    Vector sum{};
    for (const Mass& source : masses) {
        const Vector offset = between(position, source.position);
        const double distance = std::sqrt(squared(offset) + softening * softening);
        const double pull = source.mass / (distance * distance * distance);
        sum = {sum[0] + pull * offset[0], sum[1] + pull * offset[1], sum[2] + pull * offset[2]};
    }
    return sum;
}

/// A term is off by 32 roundings of its own size: 12 from a cubed reciprocal root of 2 ulp, and the rest from the
/// softened distance, the mass and the products. Summing in tiles of 64 to 256, and then the tiles, adds roundings at
/// random. Rounding the two positions moves a term by its gradient, which is at most 2 m / distance^3.
double allowance_at(const Vector& position, const std::vector<Mass>& masses, double softening) {
    const double roundings = 32 + std::sqrt(256.0) + std::sqrt(static_cast<double>(masses.size()) / 64);
    const double reach = std::sqrt(squared(position));
    double sum = 0;
    for (const Mass& source : masses) {
        const double square = squared(between(position, source.position));
        const double apart = std::sqrt(square);
        const double softened = square + softening * softening;
        const double misplaced = 2 * reach + apart;
        sum += source.mass / (softened * std::sqrt(softened)) * (roundings * apart + 2 * misplaced);
    }
    return rounding * sum;
}

/// NaN becomes infinite, so that no maximum loses it.
double share_of(double allowed, double difference) {
    if (std::isnan(difference / allowed))
        return difference == 0 ? 0 : std::numeric_limits<double>::infinity();
    return std::abs(difference) / allowed;
}

} // namespace

Outcome step_on_host(const Bodies& bodies, Leapfrog leapfrog) {
    const std::vector<Mass> masses = at_half_step(bodies, leapfrog.step);
    Outcome outcome{bodies, std::vector<Triple>(bodies.size())};
    for (std::size_t index = 0; index < bodies.size(); ++index) {
        const Vector acceleration = acceleration_at(masses[index].position, masses, leapfrog.softening);
        Body& body = outcome.bodies[index];
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double velocity = body.velocity[axis] + acceleration[axis] * leapfrog.step;
            outcome.accelerations[index][axis] = static_cast<float>(acceleration[axis]);
            body.velocity[axis] = static_cast<float>(velocity);
            body.position[axis] = static_cast<float>(masses[index].position[axis] + velocity * leapfrog.step / 2);
        }
    }
    return outcome;
}

Check check_balance(const Outcome& outcome) {
    Vector sum{};
    double size = 0;
    for (std::size_t index = 0; index < outcome.bodies.size(); ++index) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double force = double{outcome.bodies[index].mass} * outcome.accelerations[index][axis];
            sum[axis] += force;
            size += std::abs(force);
        }
    }
    return {share_of(2 * rounding * size, std::sqrt(squared(sum))), 1};
}

Reference::Reference(Bodies bodies, Leapfrog leapfrog) : bodies_(std::move(bodies)), leapfrog_(leapfrog) {
    constexpr std::size_t affordable_pairs = 1U << 23U;
    constexpr std::size_t fewest_bodies = 128;
    const std::vector<Mass> masses = at_half_step(bodies_, leapfrog.step);
    const auto add = [&](std::size_t body) {
        samples_.push_back({body, acceleration_at(masses[body].position, masses, leapfrog.softening),
                            allowance_at(masses[body].position, masses, leapfrog.softening)});
    };
    const std::size_t total = masses.size();
    for (const std::size_t body : spread_sample(total, std::max(affordable_pairs / total, fewest_bodies)))
        add(body);
    add(0);
    add(total - 1);
}

Check Reference::check(const Outcome& outcome) const {
    if (outcome.bodies.size() != bodies_.size() || outcome.accelerations.size() != bodies_.size())
        return {.tolerance = 1};
    double worst = 0;
    for (const Sample& sample : samples_) {
        const Triple& got = outcome.accelerations[sample.body];
        const Vector difference = between(sample.acceleration, {got[0], got[1], got[2]});
        worst = std::max(worst, share_of(sample.allowed, std::sqrt(squared(difference))));
    }
    // A sum of a few terms is within four roundings of their sizes.
    const auto compare_sum = [&](double got, double first, double second, double third) {
        const double size = std::abs(first) + std::abs(second) + std::abs(third);
        worst = std::max(worst, share_of(4 * rounding * size, got - (first + second + third)));
    };
    const double step = leapfrog_.step;
    for (std::size_t index = 0; index < bodies_.size(); ++index) {
        const Body& before = bodies_[index];
        const Body& after = outcome.bodies[index];
        compare_sum(after.mass, before.mass, 0, 0);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double kick = outcome.accelerations[index][axis] * step;
            compare_sum(after.velocity[axis], before.velocity[axis], kick, 0);
            compare_sum(after.position[axis], before.position[axis], before.velocity[axis] * step, kick * step / 2);
        }
    }
    return {worst, 1};
}

} // namespace ridgeline::galaxy
