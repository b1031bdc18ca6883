#include "pipeline.h"

#include <numbers>

namespace ridgeline::mri_tv {
namespace {

/// The eigenvalues of the periodic second difference along a row, then down a column.
std::vector<float> second_differences(const StackShape& shape) {
    std::vector<float> table;
    for (const std::size_t length : {shape.width, shape.height})
        for (std::size_t bin = 0; bin < length; ++bin)
            table.push_back(static_cast<float>(
                std::pow(2 * std::sin(std::numbers::pi * static_cast<double>(bin) / static_cast<double>(length)), 2)));
    return table;
}

std::vector<float> shares_of_largest(const std::vector<double>& scales) {
    std::vector<float> shares(scales.size());
    std::ranges::transform(scales, shares.begin(),
                           [largest = std::ranges::max(scales)](double scale) { return scale / largest; });
    return shares;
}

FftShape all_coils(const StackShape& shape, Direction direction) {
    return {shape.width, shape.height, shape.pages, direction};
}

} // namespace

Pipeline::Pipeline(Device& device, const Problem& problem)
    : device_(device), problem_(problem), measured_(device.upload(problem.measured)),
      mask_(device.upload(problem.mask)), laplacian_(device.upload(second_differences(problem.shape))),
      shares_(device.upload(shares_of_largest(problem.scales))), target_(device.output<Complex>(measured_.size())),
      image_(device.output<Complex>(measured_.size())), source_(device.output<Complex>(measured_.size())),
      bregman_(device.output<cl_float4>(measured_.size())), next_bregman_(device.output<cl_float4>(measured_.size())),
      magnitude_(device.output<float>(problem.pixels())),
      forward_(device, source_, all_coils(problem.shape, Direction::forward)),
      inverse_(device, image_, all_coils(problem.shape, Direction::inverse)) {}

/// A work-group is GROUP work-items along a row.
Axes Pipeline::axes() const {
    if (device_.info().is_cpu())
        return {{"ROWS", {4}}, {"GROUP", {64}}};
    return {{"ROWS", {2, 1, 4}}, {"GROUP", {128, 256, 64}}};
}

void Pipeline::build(const Variant& variant) {
    variant_ = variant;
    const auto kernel = [&](const char* name) {
        return device_.kernel("mri-tv/bregman.cl", name, {{"ROWS", variant.count("ROWS")}});
    };
    start_ = kernel("start");
    shrink_ = kernel("shrink");
    solve_ = kernel("solve");
    combine_ = kernel("combine");
}

void Pipeline::enqueue(Queue& queue, std::size_t first, std::size_t end) {
    const auto width = static_cast<cl_uint>(problem_.shape.width);
    const auto height = static_cast<cl_uint>(problem_.shape.height);
    const auto coils = static_cast<cl_uint>(problem_.coils());
    const auto gamma2 = static_cast<float>(problem_.gamma2);
    const auto unitary = static_cast<float>(1 / std::sqrt(static_cast<double>(problem_.pixels())));
    const std::size_t group = variant_.count("GROUP");
    const auto rows = [&](std::size_t count) { return Range({width, count}, {group, 1}); };
    const Range strips = rows(coils * divide_up(height, variant_.count("ROWS")));

    if (first == 0)
        queue.stage("start", start_, {measured_.size(), group}, measured_, target_, image_, bregman_,
                    cl_ulong{measured_.size()});
    for (std::size_t step = first; step < end; ++step) {
        queue.stage("shrink", shrink_, strips, image_, bregman_, next_bregman_, source_, width, height, coils,
                    static_cast<float>(problem_.threshold), gamma2);
        std::swap(bregman_, next_bregman_);
        forward_.enqueue(queue, "fft");
        queue.stage("solve", solve_, rows(coils * height), source_, mask_, laplacian_, measured_, target_, image_,
                    width, height, coils, static_cast<float>(problem_.weight), gamma2, unitary,
                    cl_uint{problem_.ends_round(step) ? 1U : 0U});
        inverse_.enqueue(queue, "inverse-fft");
    }
    queue.stage("combine", combine_, rows(height), image_, shares_, magnitude_, width, height, coils,
                static_cast<float>(std::ranges::max(problem_.scales)));
}

Plane Pipeline::download(const Buffer<Complex>& planes, std::size_t coil) const {
    std::vector<Complex> plane(problem_.pixels());
    planes.read(plane, coil * plane.size());
    return {plane.begin(), plane.end()};
}

std::vector<Plane> Pipeline::images() const {
    std::vector<Plane> images(problem_.coils());
    for (std::size_t coil = 0; coil < images.size(); ++coil)
        images[coil] = download(image_, coil);
    return images;
}

State Pipeline::state(std::size_t coil) const {
    std::vector<cl_float4> bregman(problem_.pixels());
    bregman_.read(bregman, coil * bregman.size());
    State state{download(image_, coil), Plane(bregman.size()), Plane(bregman.size()), download(target_, coil)};
    for (std::size_t index = 0; index < bregman.size(); ++index) {
        state.bregman_x[index] = {bregman[index].s[0], bregman[index].s[1]};
        state.bregman_y[index] = {bregman[index].s[2], bregman[index].s[3]};
    }
    return state;
}

} // namespace ridgeline::mri_tv
