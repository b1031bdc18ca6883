#include "sdk/base/error.h"
#include "sdk/fft/bands.h"
#include "sdk/fft/lane_fft.h"
#include "steps.h"

namespace ridgeline::mri_tv {
namespace {

constexpr std::size_t lanes = fft_lanes;

/// Where the real part of the value at `place` lies among floats that come as eight real parts, then eight imaginary.
std::size_t real_part(std::size_t place) {
    return place + place / lanes * lanes;
}

/// One coil's arrays, as kernels/mri-tv/lanes.cl describes them.
struct LaneLayout {
    explicit LaneLayout(const StackShape& shape)
        : across(lane_fft_bins(shape.width)), down(lane_fft_bins(shape.height)),
          pitch(divide_up(shape.width, lanes) * lanes),
          band(divide_up(shape.height + (shape.height % lanes == 0 ? 0 : 2), lanes)) {}

    std::size_t size() const { return pitch * band * lanes; }

    /// Calls `visit` with each frequency's place among the strips, and its index in plain k-space.
    void for_each_bin(const auto& visit) const {
        for (std::size_t x = 0; x < across.size(); ++x)
            for (std::size_t y = 0; y < down.size(); ++y)
                visit((x / lanes * band * lanes + y) * lanes + x % lanes, down[y] * across.size() + across[x]);
    }

    std::vector<std::size_t> across;
    std::vector<std::size_t> down;
    std::size_t pitch;
    std::size_t band; ///< rows
};

/// Padded, and in the order that the kernels need.
Arrays make_lane_arrays(Device& device, const Problem& problem) {
    const LaneLayout layout(problem.shape);
    std::vector<Complex> measured(problem.coils() * layout.size());
    std::vector<cl_uchar> mask(measured.size());
    auto* parts = reinterpret_cast<float*>(measured.data());
    for (std::size_t coil = 0; coil < problem.coils(); ++coil) {
        layout.for_each_bin([&](std::size_t place, std::size_t bin) {
            const std::size_t to = coil * layout.size() + place;
            const std::size_t from = coil * problem.pixels() + bin;
            mask[to] = problem.mask[from];
            parts[real_part(to)] = problem.measured[from].real();
            parts[real_part(to) + lanes] = problem.measured[from].imag();
        });
    }
    const std::vector<float> sorted = second_differences(problem.shape);
    std::vector<float> laplacian(layout.pitch);
    std::ranges::transform(layout.across, laplacian.begin(), [&](std::size_t bin) { return sorted[bin]; });
    for (const std::size_t bin : layout.down)
        laplacian.push_back(sorted[problem.shape.width + bin]);
    return {device, measured, mask, laplacian};
}

/// Whether whole coils can be dealt out so that the cores idle for at most an eighth of the time.
bool keep_cores_busy(std::size_t coils, std::size_t cores) {
    return coils > 1 && 8 * coils >= 7 * divide_up(coils, cores) * cores;
}

class LaneStepper final : public Stepper {
public:
    LaneStepper(Device& device, const Problem& problem)
        : Stepper(problem, make_lane_arrays(device, problem)), device_(device), layout_(problem.shape),
          coils_(problem.coils()), by_coil_(keep_cores_busy(coils_, device.info().compute_units)),
          all_rows_(problem.coils() * layout_.band), all_strips_(problem.coils() * layout_.pitch / lanes),
          roots_(device.upload(roots_of_rows_and_columns(problem.shape.width, problem.shape.height))),
          solved_(arrays_.source), spare_(device.output<Complex>(solved_.size())) {}

    /// Each compute unit has SHARES work-items: more even out a busy core, and each inverts two rows more.
    Axes axes() const override { return by_coil_ ? Axes() : Axes{{"SHARES", {2, 1, 4}}}; }

    void build(const Variant& variant) override {
        items_ = by_coil_ ? coils_
                          : std::min<std::size_t>(variant.count("SHARES") * device_.info().compute_units, all_rows_);
        scratch_ = {};
        scratch_ = device_.output<cl_float16>(items_ * std::max(3 * std::size_t{width}, lanes * layout_.band));
        const Defines defines = lane_fft_defines({width, height});
        sweep_ = device_.kernel("mri-tv/lanes.cl", "sweep_lanes", defines);
        solve_ = device_.kernel("mri-tv/lanes.cl", "solve_lanes", defines);
        iterate_ = device_.kernel("mri-tv/lanes.cl", "iterate_lanes", defines);
        invert_ = device_.kernel("mri-tv/lanes.cl", "invert_lanes", defines);
    }

    void enqueue(Queue& queue, std::size_t first, std::size_t end) override {
        if (!by_coil_) {
            Stepper::enqueue(queue, first, end);
            return;
        }
        queue.stage("iterate", iterate_, {items_, 1}, arrays_.image, solved_, spare_, arrays_.bregman, arrays_.mask,
                    arrays_.laplacian, roots_, arrays_.measured, arrays_.target, scratch_, width, height,
                    static_cast<cl_uint>(layout_.band), static_cast<cl_uint>(first), static_cast<cl_uint>(end), inner,
                    threshold, weight, gamma2, unitary);
        if ((end - first) % 2 == 1)
            std::swap(solved_, spare_);
        if (end > first)
            invert(queue);
    }

    void enqueue_step(Queue& queue, StepPlace place) override {
        const Range range(items_, 1);
        const cl_uint band = layout_.band;
        // The first image is zero, and so are its transforms, in any order.
        queue.stage("sweep-rows", sweep_, range, place.first ? arrays_.image : solved_, arrays_.bregman, roots_,
                    arrays_.next_bregman, spare_, scratch_, width, band, all_rows_, threshold, gamma2);
        std::swap(solved_, spare_);
        queue.stage("solve-columns", solve_, range, solved_, arrays_.mask, arrays_.laplacian, roots_, arrays_.measured,
                    arrays_.target, scratch_, width, height, band, all_strips_, weight, gamma2, unitary,
                    cl_uint{place.ends_round ? 1U : 0U});
        if (place.shown)
            invert(queue);
    }

    void restore_order(std::vector<cl_float4>& bregman, std::vector<Complex>& target) const override {
        const std::size_t pixels = std::size_t{width} * height;
        const std::vector<cl_float4> banded = std::exchange(bregman, std::vector<cl_float4>(pixels));
        const std::vector<Complex> unsorted = std::exchange(target, std::vector<Complex>(pixels));
        const auto* gradients = reinterpret_cast<const float*>(banded.data());
        const auto* parts = reinterpret_cast<const float*>(unsorted.data());
        layout_.for_each_bin([&](std::size_t place, std::size_t bin) {
            target[bin] = {parts[real_part(place)], parts[real_part(place) + lanes]};
        });
        for (std::size_t y = 0; y < height; ++y) {
            const float* row = gradients + y % layout_.band * layout_.pitch * 4 * lanes + y / layout_.band;
            for (std::size_t x = 0; x < width; ++x)
                for (std::size_t part = 0; part < 4; ++part)
                    bregman[y * width + x].s[part] = row[(x * 4 + part) * lanes];
        }
    }

private:
    void invert(Queue& queue) {
        queue.stage("invert-rows", invert_, {items_, 1}, solved_, roots_, arrays_.image, scratch_, width, height,
                    static_cast<cl_uint>(layout_.band), all_rows_);
    }

    Device& device_;
    LaneLayout layout_;
    std::size_t coils_;
    bool by_coil_; ///< a work-item takes a whole coil through all steps
    cl_uint all_rows_;
    cl_uint all_strips_;
    Buffer<Complex> roots_;
    Buffer<Complex> solved_; ///< the last step's image, with its rows still to be inverted
    Buffer<Complex> spare_;
    Buffer<cl_float16> scratch_;
    std::size_t items_ = 1;
    Kernel sweep_;
    Kernel solve_;
    Kernel iterate_;
    Kernel invert_;
};

} // namespace

std::unique_ptr<Stepper> make_lane_stepper(Device& device, const Problem& problem) {
    if (!suits_lane_fft(problem.shape.width) || !suits_lane_fft(problem.shape.height))
        throw Unsupported(QString("fft=fused needs sides with no prime factor above %1").arg(largest_lane_radix));
    return std::make_unique<LaneStepper>(device, problem);
}

} // namespace ridgeline::mri_tv
