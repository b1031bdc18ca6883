#include "pipeline.h"

#include "sdk/base/error.h"

namespace ridgeline::mri_q {
namespace {

constexpr std::size_t period = 8;
constexpr std::size_t widest_vector = 16;

/// Longer sums are made in pieces, which also keeps their rounding errors small.
constexpr std::size_t samples_per_launch = 8192;

/// What a slow device of this kind does in 200 ms, so that no display watchdog fires.
std::size_t pairs_per_launch(const DeviceInfo& info) {
    return static_cast<std::size_t>(std::max(info.compute_units, 1)) << (info.is_cpu() ? 26U : 27U);
}

} // namespace

Pipeline::Pipeline(Device& device, const Acquisition& acquisition)
    : device_(device), sample_count_(acquisition.samples()), voxel_count_(acquisition.voxels()),
      padded_voxels_(divide_up(voxel_count_, widest_vector) * widest_vector),
      trajectory_(device.upload(acquisition.trajectory)), phi_(device.upload(acquisition.phi)),
      positions_(device.input<float>(3 * padded_voxels_)),
      samples_(device.output<cl_float4>(divide_up(sample_count_, period) * period)),
      q_(device.output<float>(2 * padded_voxels_)) {
    std::vector<float> coordinate(padded_voxels_);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        std::copy_n(&acquisition.positions[axis * voxel_count_], voxel_count_, coordinate.begin());
        positions_.write(coordinate, axis * padded_voxels_);
    }
}

/// Polynomials alone are also the way out for a GPU whose own sine is too coarse at large phases.
Axes Pipeline::axes() const {
    if (device_.info().is_cpu())
        return {{"WIDTH", {16, 8, 4}}, {"QUARTERS", {4}}, {"GROUP", {8}}};
    return {{"GROUP", {256, 512, 1024, 64}}, {"WIDTH", {4, 8, 1}}, {"QUARTERS", {1, 0, 4}}};
}

void Pipeline::build(const Variant& variant) {
    variant_ = variant;
    const std::size_t width = variant.count("WIDTH");
    const std::size_t group = variant.count("GROUP");
    if (group > device_.info().largest_work_group)
        throw Unsupported(QString("the device has no work-groups of %1").arg(group));
    staged_ = variant.count("QUARTERS") < 4;
    magnitude_ = device_.kernel("mri-q/q.cl", "magnitude", {{"WIDTH", staged_ ? 4 : width}});
    sum_ = staged_ ? device_.kernel(
                         "mri-q/staged.cl", "sum_staged",
                         {{"WIDTH", width}, {"GROUP", group}, {"POLYNOMIAL", width * variant.count("QUARTERS") / 4}})
                   : device_.kernel("mri-q/q.cl", "sum_q", {{"WIDTH", width}});
}

void Pipeline::enqueue(Queue& queue) {
    const auto word = [](std::size_t value) { return static_cast<cl_uint>(value); };
    const std::size_t samples = samples_.size();
    queue.stage("magnitude", magnitude_, {samples, std::min<std::size_t>(64, magnitude_.largest_group)}, trajectory_,
                phi_, samples_, word(sample_count_), word(samples));

    const std::size_t width = variant_.count("WIDTH");
    const std::size_t group = variant_.count("GROUP");
    const std::size_t vectors = padded_voxels_ / width;
    const std::size_t unit = staged_ ? width : 1;
    // Whole groups, so that no launch reaches into the next one's voxels.
    const std::size_t vectors_per_launch =
        divide_up(pairs_per_launch(device_.info()), std::min(samples, samples_per_launch) * width * group) * group;
    for (std::size_t vector = 0; vector < vectors; vector += vectors_per_launch)
        for (std::size_t sample = 0; sample < samples; sample += samples_per_launch)
            queue.stage("Q", sum_, {std::min(vectors_per_launch, vectors - vector), group}, samples_, positions_, q_,
                        word(vectors * unit), word(vector * unit), word(sample),
                        word(std::min(sample + samples_per_launch, samples)));
}

std::vector<std::complex<float>> Pipeline::download() const {
    const std::vector<float> parts = q_.download();
    std::vector<std::complex<float>> q(voxel_count_);
    for (std::size_t voxel = 0; voxel < voxel_count_; ++voxel)
        q[voxel] = {parts[voxel], parts[padded_voxels_ + voxel]};
    return q;
}

} // namespace ridgeline::mri_q
