#include "steps.h"

#include "lane_steps.h"
#include "sdk/base/error.h"
#include "sdk/fft/lane_fft.h"

#include <bit>
#include <numbers>

namespace ridgeline::mri_tv {
namespace {

class LibraryStepper final : public Stepper {
public:
    LibraryStepper(Device& device, const Problem& problem, const Arrays& arrays)
        : Stepper(problem), device_(device),
          forward_(device, arrays.source, {width, height, problem.coils(), Direction::forward}),
          inverse_(device, arrays.image, {width, height, problem.coils(), Direction::inverse}) {}

    /// A work-group is GROUP work-items along a row.
    Axes axes() const override {
        if (device_.info().is_cpu())
            return {{"GROUP", {64}}};
        return {{"GROUP", {128, 256, 64}}};
    }

    void build(const Variant& variant) override {
        group_ = variant.count("GROUP");
        shrink_ = device_.kernel("mri-tv/bregman.cl", "shrink");
        solve_ = device_.kernel("mri-tv/bregman.cl", "solve");
    }

    void enqueue(Queue& queue, const Arrays& arrays, StepPlace place) override {
        const Range range({width, rows}, {group_, 1});
        queue.stage("shrink", shrink_, range, arrays.image, arrays.bregman, arrays.next_bregman, arrays.source, width,
                    height, rows, threshold, gamma2);
        forward_.enqueue(queue, "fft");
        queue.stage("solve", solve_, range, arrays.source, arrays.mask, arrays.laplacian, arrays.measured,
                    arrays.target, arrays.image, width, height, rows, weight, gamma2, unitary,
                    cl_uint{place.ends_round ? 1U : 0U});
        inverse_.enqueue(queue, "inverse-fft");
    }

private:
    Device& device_;
    Fft forward_;
    Fft inverse_;
    std::size_t group_ = 1;
    Kernel shrink_;
    Kernel solve_;
};

class FusedStepper final : public Stepper {
public:
    /// A work-item holds this many elements of a line, and a work-group the whole line.
    static constexpr std::size_t held = 8;

    static bool suits(const DeviceInfo& info, const StackShape& shape) {
        const std::size_t longest = held * std::min<std::size_t>(info.largest_work_group, 256);
        const auto fits = [&](std::size_t length) {
            return std::has_single_bit(length) && held <= length && length <= longest;
        };
        return fits(shape.width) && fits(shape.height);
    }

    /// Throws Unsupported at once if the usual variant cannot run.
    static std::unique_ptr<Stepper> proven(Device& device, const Problem& problem, const Arrays& arrays) {
        auto stepper = std::make_unique<FusedStepper>(device, problem, arrays);
        Variant usual;
        for (const Axis& axis : stepper->axes())
            usual.set(axis.name, axis.values.front());
        stepper->build(usual);
        return stepper;
    }

    FusedStepper(Device& device, const Problem& problem, const Arrays& arrays)
        : Stepper(problem), device_(device), roots_(device.upload(roots_of(problem.shape))), solved_(arrays.source),
          spare_(device.output<Complex>(solved_.size())) {}

    /// A work-group takes COLUMNS columns: more make wider accesses, and fewer make more groups. With a SWEEP, one
    /// launch ends a step and starts the next, in groups of that many rows, each of which inverts two rows more.
    Axes axes() const override { return {{"COLUMNS", {2, 4, 1}}, {"SWEEP", {rows < 2048 ? 2 : 8, 1, 4, 0}}}; }

    /// Throws Unsupported when a kernel's own limit is less than a line.
    void build(const Variant& variant) override {
        columns_ = variant.count("COLUMNS");
        sweep_ = variant.count("SWEEP");
        const Defines defines{{"WIDTH", width},
                              {"HEIGHT", height},
                              {"COLUMNS", columns_},
                              {"STRIP_FLOATS", 2 * columns_},
                              {"SWEEP", sweep_}};
        sweep_rows_ = device_.kernel("mri-tv/fused.cl", sweep_ > 0 ? "sweep_rows" : "shrink_rows", defines);
        shrink_rows_ = device_.kernel("mri-tv/fused.cl", "shrink_rows", defines);
        solve_columns_ = device_.kernel("mri-tv/fused.cl", "solve_columns", defines);
        invert_rows_ = device_.kernel("mri-tv/fused.cl", "invert_rows", defines);
        if (std::min({shrink_rows_.largest_group, sweep_rows_.largest_group, invert_rows_.largest_group}) <
                width / held ||
            solve_columns_.largest_group < height / held)
            throw Unsupported("the fused kernels need larger work-groups than the device allows them");
    }

    void enqueue(Queue& queue, const Arrays& arrays, StepPlace place) override {
        const std::size_t items = arrays.image.size() / held;
        if (sweep_ == 0 || place.first) {
            queue.stage("shrink-rows", shrink_rows_, {items, width / held}, arrays.image, arrays.bregman, roots_,
                        arrays.next_bregman, solved_, threshold, gamma2);
        } else {
            queue.stage("sweep-rows", sweep_rows_, {items / sweep_, width / held}, solved_, arrays.bregman, roots_,
                        arrays.next_bregman, spare_, threshold, gamma2);
            std::swap(solved_, spare_);
        }
        queue.stage("solve-columns", solve_columns_, {items / columns_, height / held}, solved_, arrays.mask,
                    arrays.laplacian, roots_, arrays.measured, arrays.target, weight, gamma2, unitary,
                    cl_uint{place.ends_round ? 1U : 0U});
        if (sweep_ == 0 || place.shown)
            queue.stage("invert-rows", invert_rows_, {items, width / held}, solved_, roots_, arrays.image);
    }

private:
    Device& device_;
    Buffer<Complex> roots_;
    Buffer<Complex> solved_; ///< the last step's image, with its rows still to be inverted
    Buffer<Complex> spare_;
    std::size_t columns_ = 1;
    std::size_t sweep_ = 0;
    Kernel sweep_rows_;
    Kernel shrink_rows_;
    Kernel solve_columns_;
    Kernel invert_rows_;
};

bool takes_lanes(Device& device, const Problem& problem) {
    const QString choice = device.task().text("fft");
    return device.info().is_cpu() && (choice == "auto" || choice == "fused") && suits_lane_fft(problem.shape.width) &&
           suits_lane_fft(problem.shape.height);
}

} // namespace

Constants::Constants(const Problem& problem)
    : width(problem.shape.width), height(problem.shape.height), rows(problem.coils() * height), weight(problem.weight),
      threshold(problem.threshold), gamma2(problem.gamma2), unitary(1 / std::sqrt(problem.pixels())) {}

std::vector<Complex> roots_of(const StackShape& shape) {
    std::vector<Complex> table = roots_of_unity(shape.width);
    std::ranges::copy(roots_of_unity(shape.height), std::back_inserter(table));
    return table;
}

std::vector<float> second_differences(const StackShape& shape) {
    std::vector<float> table;
    for (const std::size_t length : {shape.width, shape.height})
        for (std::size_t bin = 0; bin < length; ++bin)
            table.push_back(static_cast<float>(
                std::pow(2 * std::sin(std::numbers::pi * static_cast<double>(bin) / static_cast<double>(length)), 2)));
    return table;
}

State state_of(Plane image, std::span<const cl_float4> bregman, Plane target) {
    State state{std::move(image), Plane(bregman.size()), Plane(bregman.size()), std::move(target)};
    for (std::size_t index = 0; index < bregman.size(); ++index) {
        state.bregman_x[index] = {bregman[index].s[0], bregman[index].s[1]};
        state.bregman_y[index] = {bregman[index].s[2], bregman[index].s[3]};
    }
    return state;
}

Arrays::Arrays(Device& device, const std::vector<Complex>& samples, const std::vector<cl_uchar>& sampled,
               const std::vector<float>& eigenvalues)
    : measured(device.upload(samples)), mask(device.upload(sampled)), laplacian(device.upload(eigenvalues)),
      target(device.output<Complex>(measured.size())), image(device.output<Complex>(measured.size())),
      source(device.output<Complex>(measured.size())), bregman(device.output<cl_float4>(measured.size())),
      next_bregman(device.output<cl_float4>(measured.size())) {}

Arrays make_arrays(Device& device, const Problem& problem) {
    if (takes_lanes(device, problem))
        return make_lane_arrays(device, problem);
    return {device, problem.measured, problem.mask, second_differences(problem.shape)};
}

std::unique_ptr<Stepper> make_stepper(Device& device, const Problem& problem, const Arrays& arrays) {
    if (takes_lanes(device, problem)) {
        device.task().resolve("fft", "fused");
        return make_lane_stepper(device, problem, arrays);
    }
    const QString choice = device.task().text("fft");
    try {
        if (choice == "auto" || choice == "fused") {
            if (device.info().is_cpu())
                throw Unsupported(
                    QString("fft=fused needs sides with no prime factor above %1").arg(largest_lane_radix));
            if (!FusedStepper::suits(device.info(), problem.shape))
                throw Unsupported("on a GPU, fft=fused needs sides that are powers of two from 8 to 2048, and "
                                  "work-groups of an eighth of a side");
            auto fused = FusedStepper::proven(device, problem, arrays);
            device.task().resolve("fft", "fused");
            return fused;
        }
    } catch (const Unsupported&) {
        if (choice == "fused")
            throw;
    }
    return std::make_unique<LibraryStepper>(device, problem, arrays);
}

} // namespace ridgeline::mri_tv
