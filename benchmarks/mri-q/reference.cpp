#include "reference.h"

#include <numbers>

namespace ridgeline::mri_q {
namespace {

/// A phase is rounded four times. A sine and a cosine, by polynomial or by hardware, are within 1e-5 together. A sum
/// of K terms is rounded K times, at random. One sample too few, of 8192, changes Q by about 1e-2.
double tolerance_for(const Acquisition& acquisition) {
    constexpr double rounding = 0x1p-24;
    return 1e-5 + rounding * (4 * acquisition.largest_phase() + std::sqrt(static_cast<double>(acquisition.samples())));
}

} // namespace

std::complex<double> q_at(const Acquisition& acquisition, std::size_t voxel) {
    const double x = acquisition.position(0, voxel);
    const double y = acquisition.position(1, voxel);
    const double z = acquisition.position(2, voxel);
    std::complex<double> sum;
    for (std::size_t sample = 0; sample < acquisition.samples(); ++sample) {
        const double turns = acquisition.k(0, sample) * x + acquisition.k(1, sample) * y + acquisition.k(2, sample) * z;
        sum += std::polar(acquisition.weight(sample), 2 * std::numbers::pi * turns);
    }
    return sum;
}

std::complex<double> q_by_plane_waves(const Acquisition& acquisition, std::size_t voxel) {
    std::complex<double> sum;
    for (std::size_t sample = 0; sample < acquisition.samples(); ++sample) {
        std::complex<double> term = acquisition.weight(sample);
        for (std::size_t axis = 0; axis < 3; ++axis)
            term *=
                std::polar(1.0, 2 * std::numbers::pi * acquisition.k(axis, sample) * acquisition.position(axis, voxel));
        sum += term;
    }
    return sum;
}

Reference::Reference(const Acquisition& acquisition, decltype(&q_at) formula) : tolerance_(tolerance_for(acquisition)) {
    constexpr std::size_t affordable_pairs = 1U << 23U;
    constexpr std::size_t fewest_voxels = 64;
    const std::size_t total = acquisition.voxels();
    voxels_ = spread_sample(total, std::max(affordable_pairs / acquisition.samples(), fewest_voxels));
    voxels_.front() = 0;
    voxels_.back() = total - 1;
    for (const std::size_t voxel : voxels_)
        wanted_.push_back(formula(acquisition, voxel));
    // Where the terms cancel, their errors do not: those are held against the size of a sum with random phases.
    for (std::size_t sample = 0; sample < acquisition.samples(); ++sample)
        level_ = std::hypot(level_, acquisition.weight(sample));
}

Check Reference::check(std::span<const std::complex<float>> q) const {
    if (!std::ranges::all_of(q, [](auto value) { return std::isfinite(value.real()) && std::isfinite(value.imag()); }))
        return {.tolerance = tolerance_};
    std::vector<std::complex<float>> got(voxels_.size());
    std::ranges::transform(voxels_, got.begin(), [&](std::size_t voxel) { return q[voxel]; });
    return compare(got, wanted_, tolerance_, level_);
}

} // namespace ridgeline::mri_q
