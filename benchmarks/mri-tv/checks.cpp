#include "checks.h"

#include "sdk/base/error.h"
#include "sdk/base/shares.h"
#include "sdk/random.h"

#include <deque>
#include <numbers>
#include <numeric>
#include <set>

namespace ridgeline::mri_tv {
namespace {

/// A plan is accepted with an error of up to 2e-5. A step has two, and the rest of it rounds far less.
constexpr double step_tolerance = 2e-5 * std::numbers::sqrt2;

/// NaN is the worst of all.
Check worse(const Check& left, const Check& right) {
    return std::isnan(left.error) || left.error / left.tolerance >= right.error / right.tolerance ? left : right;
}

/// A small gamma1 or gamma2 can magnify rounding past the tolerance, which is no fault of the device. Throws InputError
/// where it spoils the image.
Check allowing_for(double rounding, const Check& check) {
    constexpr double coarsest = 1e-2;
    if (check.passed() || !(check.error <= rounding))
        return check;
    if (check.error > coarsest)
        throw InputError(QString("with these settings, rounding to single precision changes the image by %1%; raise "
                                 "gamma1 or gamma2")
                             .arg(100 * check.error, 0, 'f', 0));
    return {check.error, rounding};
}

/// The data has a root mean square of 1, so that is the scale of the rounding in every part.
Check compare_states(const State& got, const State& wanted) {
    Check worst{0, step_tolerance};
    for (const auto part : {&State::image, &State::bregman_x, &State::bregman_y, &State::target})
        worst = worse(worst, compare(got.*part, wanted.*part, step_tolerance, 1));
    return worst;
}

/// One bin of the unitary transform.
std::complex<double> bin_by_summing(const Plane& plane, const StackShape& shape, std::size_t bin) {
    const auto wave = [](std::size_t frequency, std::size_t place, std::size_t length) {
        return std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(frequency * place % length) /
                                   static_cast<double>(length));
    };
    Plane along_row(shape.width);
    for (std::size_t x = 0; x < shape.width; ++x)
        along_row[x] = wave(bin % shape.width, x, shape.width);
    std::complex<double> sum;
    for (std::size_t y = 0; y < shape.height; ++y)
        sum += wave(bin / shape.width, y, shape.height) *
               std::inner_product(along_row.begin(), along_row.end(), &plane[y * shape.width], std::complex<double>());
    return sum / std::sqrt(static_cast<double>(plane.size()));
}

} // namespace

std::size_t checking_threads(std::size_t coils) {
    return std::clamp<std::size_t>(coils, 1, host_threads());
}

Check DeviceCheck::operator()(std::span<const float> magnitude, Solver& solver) {
    const Check replayed = by_replaying(magnitude, solver);
    const bool small = problem_.measured.size() * problem_.steps <= affordable_;
    return replayed.passed() && small && solver.sees_results() ? whole(magnitude) : replayed;
}

// The iteration does not expand errors, so those of its steps add up at random.
Check DeviceCheck::whole(std::span<const float> magnitude) {
    const auto steps = static_cast<double>(problem_.steps);
    if (wanted_.empty()) {
        std::vector<Plane> images(problem_.coils());
        std::vector<double> roundings(images.size());
        for_each_at_once(images.size(), [&](std::size_t coil) {
            Reference reference(problem_);
            State state = reference.solve(coil, problem_.steps);
            // Nothing pulls the image's mean back where the middle of k-space is missing, so there errors may all add
            // up.
            const bool drifts = problem_.mask[coil * problem_.pixels()] == 0;
            roundings[coil] = reference.rounding_in(state, coil) * (drifts ? steps : std::sqrt(steps));
            images[coil] = std::move(state.image);
        });
        rounding_ = std::ranges::max(roundings);
        wanted_ = combine_coils(problem_, images);
    }
    return allowing_for(rounding_, compare(magnitude, wanted_, step_tolerance * std::sqrt(steps)));
}

Check DeviceCheck::by_replaying(std::span<const float> magnitude, Solver& solver) const {
    const std::size_t threads = checking_threads(problem_.coils());
    std::deque<Reference> references;
    while (solver.sees_results() && references.size() < threads)
        references.emplace_back(problem_);
    std::vector<State> states(problem_.coils());
    std::vector<double> roundings(states.size());
    Check worst{0, step_tolerance};
    double most_rounding = 0;
    std::size_t done = 0;
    for (const std::size_t step : std::set<std::size_t>{0, problem_.inner - 1, problem_.steps - 1}) {
        solver.run(done, step);
        for (std::size_t coil = 0; coil < states.size(); ++coil)
            states[coil] =
                step > 0 ? solver.state(coil) : (references.empty() ? State() : initial_state(problem_, coil));
        solver.run(step, done = step + 1);
        if (!references.empty())
            for_each_at_once(threads, [&](std::size_t thread) {
                for (std::size_t coil = thread; coil < states.size(); coil += threads) {
                    references[thread].advance(states[coil], coil, step);
                    roundings[coil] = references[thread].rounding_in(states[coil], coil);
                }
            });
        for (std::size_t coil = 0; coil < states.size(); ++coil) {
            const State got = solver.state(coil);
            if (references.empty())
                continue;
            most_rounding = std::max(most_rounding, roundings[coil]);
            worst = worse(worst, allowing_for(roundings[coil], compare_states(got, states[coil])));
        }
    }
    const std::vector<float> replayed = solver.magnitude();
    if (references.empty())
        return worst;
    if (const Check repeated = compare(magnitude, replayed, 0); !repeated.passed())
        return repeated;
    std::vector<Plane> images(states.size());
    std::ranges::transform(states, images.begin(), [](State& state) { return std::move(state.image); });
    return worse(worst,
                 allowing_for(most_rounding, compare(magnitude, combine_coils(problem_, images), step_tolerance)));
}

// With g = grad u' - (grad u + b - 2 b'), the system is  F(gamma2 (u' - u) - div g) = weight * mask * (target - F u').
Check check_by_summing(const Problem& problem, std::size_t coil, const State& before, const State& after) {
    constexpr double tolerance = 1e-10; // 2^-53 for each of up to 2^28 terms, at random, with room for the weights
    constexpr int bins = 32;
    const std::size_t width = problem.shape.width;
    const std::size_t pixels = problem.pixels();
    const auto change = [&](std::size_t index) { return after.image[index] - before.image[index]; };
    Plane left_side(pixels);
    for (std::size_t index = 0; index < pixels; ++index) {
        const std::size_t right = index - index % width + (index + 1) % width;
        const std::size_t below = (index + width) % pixels;
        const auto gx = change(right) - change(index) - before.bregman_x[index] + 2.0 * after.bregman_x[index];
        const auto gy = change(below) - change(index) - before.bregman_y[index] + 2.0 * after.bregman_y[index];
        left_side[index] += problem.gamma2 * change(index) - gx - gy;
        left_side[right] += gx;
        left_side[below] += gy;
    }
    Plane got;
    Plane wanted;
    Random random(1);
    for (int count = 0; count < bins; ++count) {
        const std::size_t bin = count == 0 ? 0 : random.bits() % pixels;
        const double weight = problem.weight * problem.mask[coil * pixels + bin];
        got.push_back(bin_by_summing(left_side, problem.shape, bin) +
                      weight * bin_by_summing(after.image, problem.shape, bin));
        wanted.push_back(weight * before.target[bin]);
    }
    return compare(got, wanted, tolerance, 1 + problem.gamma2);
}

} // namespace ridgeline::mri_tv
