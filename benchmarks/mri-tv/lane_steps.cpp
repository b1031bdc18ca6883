#include "lane_steps.h"

namespace ridgeline::mri_tv {
namespace {

constexpr std::size_t lanes = 8;

/// The frequency at each place of a transform that is left unsorted.
std::vector<std::size_t> bit_reversed(std::size_t length) {
    std::vector<std::size_t> bins(length);
    for (std::size_t place = 1; place < length; ++place)
        bins[place] = (bins[place / 2] + place % 2 * length) / 2;
    return bins;
}

/// Where the real part of the value at `place` lies among floats that come as eight real parts, then eight imaginary.
std::size_t real_part(std::size_t place) {
    return place + place / lanes * lanes;
}

/// kernels/mri-tv/lanes.cl describes the layouts.
class LaneStepper final : public Stepper {
public:
    LaneStepper(Device& device, const Problem& problem, const Arrays& arrays)
        : Stepper(problem), device_(device), across_(bit_reversed(width)), down_(bit_reversed(height)),
          roots_(device.upload(roots_of(problem.shape))), solved_(arrays.source),
          spare_(device.output<Complex>(solved_.size())) {
        const std::size_t pixels = problem.pixels();
        std::vector<Complex> measured(pixels);
        std::vector<cl_uchar> mask(pixels);
        auto* parts = reinterpret_cast<float*>(measured.data());
        for (std::size_t first = 0; first < problem.measured.size(); first += pixels) {
            for (std::size_t place = 0; place < pixels; ++place) {
                const std::size_t bin = first + bin_at(place);
                mask[place] = problem.mask[bin];
                parts[real_part(place)] = problem.measured[bin].real();
                parts[real_part(place) + lanes] = problem.measured[bin].imag();
            }
            arrays.measured.write(measured, first);
            arrays.mask.write(mask, first);
        }
        const std::vector<float> sorted = second_differences(problem.shape);
        std::vector<float> laplacian(sorted.size());
        for (std::size_t place = 0; place < laplacian.size(); ++place)
            laplacian[place] = sorted[place < width ? across_[place] : width + down_[place - width]];
        arrays.laplacian.write(laplacian);
    }

    /// Each compute unit has SHARES work-items: more even out a busy core, and each inverts two rows more.
    Axes axes() const override { return {{"SHARES", {2, 1, 4}}}; }

    void build(const Variant& variant) override {
        items_ = std::min<std::size_t>(variant.count("SHARES") * device_.info().compute_units, rows / lanes);
        scratch_ = {};
        scratch_ = device_.output<cl_float16>(items_ * std::max(3 * width, height));
        sweep_ = device_.kernel("mri-tv/lanes.cl", "sweep_lanes");
        solve_ = device_.kernel("mri-tv/lanes.cl", "solve_lanes");
        invert_ = device_.kernel("mri-tv/lanes.cl", "invert_lanes");
    }

    void enqueue(Queue& queue, const Arrays& arrays, StepPlace place) override {
        const Range range(items_, 1);
        const cl_uint band = height / lanes;
        const cl_uint all_rows = rows / lanes;
        const cl_uint all_strips = rows / height * (width / lanes);
        // The first image is zero, and so are its transforms, in any order.
        queue.stage("sweep-rows", sweep_, range, place.first ? arrays.image : solved_, arrays.bregman, roots_,
                    arrays.next_bregman, spare_, scratch_, width, band, all_rows, threshold, gamma2);
        std::swap(solved_, spare_);
        queue.stage("solve-columns", solve_, range, solved_, arrays.mask, arrays.laplacian, roots_, arrays.measured,
                    arrays.target, scratch_, width, band, all_strips, weight, gamma2, unitary,
                    cl_uint{place.ends_round ? 1U : 0U});
        if (place.shown)
            queue.stage("invert-rows", invert_, range, solved_, roots_, arrays.image, scratch_, width, band, all_rows);
    }

    void restore_order(std::span<cl_float4> bregman, std::span<Complex> target) const override {
        const std::vector<cl_float4> banded(bregman.begin(), bregman.end());
        const std::vector<Complex> unsorted(target.begin(), target.end());
        const auto* gradients = reinterpret_cast<const float*>(banded.data());
        const auto* parts = reinterpret_cast<const float*>(unsorted.data());
        const std::size_t band_pixels = bregman.size() / lanes;
        for (std::size_t place = 0; place < target.size(); ++place) {
            target[bin_at(place)] = {parts[real_part(place)], parts[real_part(place) + lanes]};
            for (std::size_t part = 0; part < 4; ++part)
                bregman[place].s[part] = gradients[(place % band_pixels * 4 + part) * lanes + place / band_pixels];
        }
    }

private:
    /// The index in plain k-space of a place that counts through the lanes, then down a strip, then through the strips.
    std::size_t bin_at(std::size_t place) const {
        return down_[place / lanes % height] * width + across_[place / lanes / height * lanes + place % lanes];
    }

    Device& device_;
    std::vector<std::size_t> across_;
    std::vector<std::size_t> down_;
    Buffer<Complex> roots_;
    Buffer<Complex> solved_; ///< the last step's image, with its rows still to be inverted
    Buffer<Complex> spare_;
    Buffer<cl_float16> scratch_;
    std::size_t items_ = 1;
    Kernel sweep_;
    Kernel solve_;
    Kernel invert_;
};

} // namespace

std::unique_ptr<Stepper> make_lane_stepper(Device& device, const Problem& problem, const Arrays& arrays) {
    return std::make_unique<LaneStepper>(device, problem, arrays);
}

} // namespace ridgeline::mri_tv
