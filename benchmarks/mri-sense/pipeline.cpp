#include "pipeline.h"

#include <numbers>
#include <set>

namespace ridgeline::mri_sense {
namespace {

Planes downloaded(const Buffer<Complex>& buffer) {
    const std::vector<Complex> values = buffer.download();
    return {values.begin(), values.end()};
}

std::vector<Complex> rising_roots(std::size_t length) {
    std::vector<Complex> roots = roots_of_unity(length);
    std::ranges::transform(roots, roots.begin(), [](Complex root) { return std::conj(root); });
    return roots;
}

/// NaN is the worst of all.
Check worse(const Check& left, const Check& right) {
    return std::isnan(left.error) || left.error / left.tolerance >= right.error / right.tolerance ? left : right;
}

} // namespace

Pipeline::Pipeline(Device& device, const Problem& problem)
    : device_(device), problem_(problem),
      maps_(problem.given_maps.empty() ? device.output<Complex>(problem.measured.size())
                                       : device.upload(problem.given_maps)),
      image_(device.output<Complex>(problem.pixels())), ahead_(device.output<Complex>(problem.pixels())),
      stepped_(device.output<Complex>(problem.pixels())), magnitude_(device.output<float>(problem.pixels())),
      descent_(make_descent(device, problem, maps_)) {
    if (!problem.given_maps.empty())
        return;
    series_ = device.upload(problem.calibration.series);
    start_ = device.upload(problem.calibration.start);
    row_roots_ = device.upload(rising_roots(problem.shape.height));
    column_roots_ = device.upload(rising_roots(problem.shape.width));
    of_rows_ = device.output<Complex>(problem.shape.height * series_.size() / problem.calibration.terms);
}

Axes Pipeline::axes() const {
    Axes all = descent_->axes();
    all.push_back(device_.info().is_cpu() ? device_.groups("GROUP", {64}) : device_.groups("GROUP", {128, 256, 64}));
    return all;
}

void Pipeline::build(const Variant& variant) {
    group_ = variant.count("GROUP");
    descent_->build(variant);
    for (const char* name : {"start", "finish"})
        kernels_[name] = device_.kernel("mri-sense/descent.cl", name);
    kernels_["shrink"] = device_.kernel("mri-sense/shrink.cl", "shrink", {{"WIDTH", run_length()}});
    if (problem_.given_maps.empty())
        for (const char* name : {"sum_rows", "find_maps"})
            kernels_[name] = device_.kernel("mri-sense/maps.cl", name,
                                            {{"COILS", problem_.coils()},
                                             {"WIDTH", run_length()},
                                             {"TERMS", problem_.calibration.terms},
                                             {"ROUNDS", Calibration::rounds},
                                             {"SHIFT", QString("%1f").arg(Calibration::shift)}});
}

std::size_t Pipeline::run_length() const {
    return device_.info().is_cpu() ? 8 : 1;
}

std::size_t Pipeline::runs() const {
    return problem_.shape.height * divide_up(problem_.shape.width, run_length());
}

void Pipeline::find_maps(Queue& queue) {
    Kernel& find = kernels_["find_maps"];
    // A processor keeps the matrices of a whole group on one stack.
    const std::size_t group = std::min(device_.info().is_cpu() ? 1 : group_, find.largest_group);
    queue.stage("maps", kernels_["sum_rows"], {of_rows_.size(), group_}, series_, row_roots_, of_rows_,
                static_cast<cl_uint>(problem_.shape.height));
    queue.stage("maps", find, {runs(), group}, of_rows_, column_roots_, start_, maps_,
                static_cast<cl_uint>(problem_.shape.width), static_cast<cl_uint>(problem_.pixels()));
}

void Pipeline::enqueue(Queue& queue, std::size_t first, std::size_t end) {
    const auto width = static_cast<cl_uint>(problem_.shape.width);
    const auto pixels = static_cast<cl_uint>(problem_.pixels());
    const auto launch = [&](const char* name, const auto&... arguments) {
        queue.stage(name, kernels_.find(name)->second, {pixels, group_}, arguments...);
    };
    if (first == 0) {
        if (problem_.given_maps.empty())
            find_maps(queue);
        descent_->begin(queue);
        launch("start", image_, ahead_, pixels);
    }
    for (std::size_t step = first; step < end; ++step) {
        descent_->enqueue(queue, ahead_, stepped_);
        queue.stage("shrink", kernels_["shrink"], {runs(), group_}, stepped_, image_, ahead_, width, pixels,
                    static_cast<float>(problem_.threshold), static_cast<float>(Problem::momentum(step)));
    }
    launch("finish", image_, magnitude_, width, pixels / width, static_cast<float>(problem_.scale));
}

Planes Pipeline::maps() const {
    return downloaded(maps_);
}

State Pipeline::state() const {
    return {downloaded(image_), downloaded(ahead_)};
}

// Where the starting vector has little of the first eigenvector, the rounds magnify its rounding.
Check Pipeline::check_maps(const Planes& found) const {
    constexpr double tolerance = 1e-3;
    if (!problem_.given_maps.empty())
        return compare(found, problem_.given_maps, tolerance);
    Planes got;
    Planes wanted;
    for (const std::size_t pixel : spread_sample(problem_.pixels(), 256)) {
        std::ranges::copy(maps_at(problem_.calibration, problem_.shape, pixel), std::back_inserter(wanted));
        for (std::size_t index = pixel; index < found.size(); index += problem_.pixels())
            got.push_back(found[index]);
    }
    return compare(got, wanted, tolerance);
}

Check Pipeline::check(const std::vector<float>& magnitude) {
    // A plan is accepted with an error of up to 2e-5. A step has two, and the momentum may double their error.
    constexpr double tolerance = 2 * 2e-5 * std::numbers::sqrt2;
    const Planes found = maps();
    Check worst = check_maps(found);
    const Reference reference(problem_, found);
    State wanted = reference.start();
    std::size_t done = 0;
    for (const std::size_t step :
         std::set<std::size_t>{0, std::min<std::size_t>(1, problem_.steps - 1), problem_.steps - 1}) {
        if (step > 0) {
            run(done, step);
            wanted = state();
        }
        run(step, done = step + 1);
        reference.advance(wanted, step);
        const State got = state();
        for (const auto part : {&State::image, &State::ahead})
            worst = worse(worst, compare(got.*part, wanted.*part, tolerance, 1));
    }
    if (const Check repeated = compare(magnitude, magnitude_.download(), 0); !repeated.passed())
        return repeated;
    return worse(worst, compare(magnitude, magnitude_of(problem_, wanted.image), tolerance, problem_.scale));
}

} // namespace ridgeline::mri_sense
