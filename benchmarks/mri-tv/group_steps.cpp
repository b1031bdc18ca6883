#include "sdk/base/error.h"
#include "sdk/fft/bands.h"
#include "steps.h"

namespace ridgeline::mri_tv {
namespace {

/// With k-space running down the columns, as kernels/mri-tv/fused.cl describes it. The mask waits for a plan.
Arrays make_column_arrays(Device& device, const Problem& problem) {
    const StackShape& shape = problem.shape;
    Arrays arrays(device, down_the_columns(problem.measured, shape.width, shape.height), {0},
                  second_differences(shape));
    if (const std::size_t size = banded_size(shape.width, shape.pages * shape.height); size > arrays.source.size())
        arrays.source = device.output<Complex>(size);
    return arrays;
}

/// Those of `counts` that divide `length`, and 0.
std::vector<Defines::Value> divisors(std::size_t length, std::initializer_list<std::size_t> counts) {
    std::vector<Defines::Value> values;
    for (const std::size_t count : counts)
        if (count == 0 || length % count == 0)
            values.emplace_back(count);
    return values;
}

class GroupStepper final : public Stepper {
public:
    GroupStepper(Device& device, const Problem& problem, LineFft row, LineFft column)
        : Stepper(problem, make_column_arrays(device, problem)), device_(device), problem_(problem),
          row_(std::move(row)), column_(std::move(column)), ptx_(device.info().takes_ptx()),
          roots_(device.upload(roots_of_rows_and_columns(width, height))), solved_(arrays_.source),
          spare_(device.output<Complex>(solved_.size())), tasks_(device.upload(std::vector<cl_uint>(65))) {}

    /// With a SWEEP, one launch ends a step and starts the next, in groups of that many rows, each of which inverts two
    /// rows more. RESIDENT groups, of that many lines, take many steps in one launch instead.
    Axes axes() const override {
        Axes axes{
            strip_axis(width),
            {"SWEEP", rows < 2048 ? divisors(height, {2, 3, 1, 4, 0}) : divisors(height, {8, 7, 6, 5, 4, 3, 1, 0})}};
        if (width == height && width <= (ptx_ ? 720 : 32))
            axes.push_back(resident_axis());
        column_.add_axis(axes);
        row_.add_axis(axes);
        return axes;
    }

    void build(const Variant& variant) override {
        resident_ = variant.has("RESIDENT") ? variant.count("RESIDENT") : 0;
        // More than four lines leave a work-item enough registers only if there are few.
        const Defines column_plan = resident_ > 4 ? column_.choose_fewest_items() : column_.choose(variant);
        if (std::exchange(masked_for_, column_.held()) != column_.held())
            arrays_.mask = device_.upload(column_bits(problem_.mask, width, column_));
        if (resident_ > 0) {
            lanes_ = ptx_ ? divide_up(column_.items(), 32) * 32 : column_.items();
            if (resident_ + 2 > column_.most_lines_in_a_group() || (resident_ + 2) * lanes_ > 1024)
                throw Unsupported("that many lines do not fit a work-group");
            const Defines defines = column_plan + Defines{{"LINES", resident_}, {"LANES", lanes_}, {"PTX", ptx_}};
            clear_tasks_ = device_.kernel("mri-tv/resident.cl", "clear_tasks", defines);
            iterate_ = device_.kernel("mri-tv/resident.cl", "iterate", defines);
            if (iterate_.largest_group < (resident_ + 2) * lanes_)
                throw Unsupported("that many lines need more registers than a work-group has");
            return;
        }
        columns_ = variant.count("COLUMNS");
        sweep_ = variant.count("SWEEP");
        const Defines defines =
            column_plan + row_.choose(variant) + band_defines(width, height, variant) + Defines{{"SWEEP", sweep_}};
        sweep_rows_ = device_.kernel("mri-tv/fused.cl", sweep_ > 0 ? "sweep_rows" : "shrink_rows", defines);
        shrink_rows_ = device_.kernel("mri-tv/fused.cl", "shrink_rows", defines);
        solve_columns_ = device_.kernel("mri-tv/fused.cl", "solve_columns", defines);
        invert_rows_ = device_.kernel("mri-tv/fused.cl", "invert_rows", defines);
        row_.require_fit({shrink_rows_, sweep_rows_, invert_rows_});
        column_.require_fit({solve_columns_});
    }

    void enqueue(Queue& queue, std::size_t first, std::size_t end) override {
        if (resident_ == 0) {
            Stepper::enqueue(queue, first, end);
            return;
        }
        // So few that no display watchdog fires.
        const std::size_t steps_a_launch = std::clamp<std::size_t>((1U << 26U) / solved_.size(), 1, 1024);
        for (; first < end; first += steps_a_launch)
            enqueue_resident(queue, first, std::min(first + steps_a_launch, end));
    }

    void restore_order(std::vector<cl_float4>& /*bregman*/, std::vector<Complex>& target) const override {
        const std::vector<Complex> columns = target;
        for (std::size_t bin = 0; bin < target.size(); ++bin)
            target[bin] = columns[bin % width * height + bin / width];
    }

private:
    /// Groups that share a compute unit take twice as long, so where four lines each would need that, more are offered.
    Axis resident_axis() const {
        const auto one_round = [&](std::size_t lines) {
            return height % lines == 0 && std::cmp_less_equal(height / lines, device_.info().compute_units);
        };
        Axis axis{"RESIDENT", height <= 512 ? divisors(height, {0, 4, 3, 2}) : divisors(height, {0, 4})};
        for (const std::size_t lines : {5, 6, 7})
            if (ptx_ && !one_round(4) && one_round(lines))
                axis.values.emplace_back(lines);
        return axis;
    }

    void enqueue_step(Queue& queue, StepPlace place) override {
        if (sweep_ == 0 || place.first) {
            queue.stage("shrink-rows", shrink_rows_, row_.lines(rows), arrays_.image, arrays_.bregman, roots_,
                        arrays_.next_bregman, solved_, threshold, gamma2);
        } else {
            queue.stage("sweep-rows", sweep_rows_, row_.lines(rows / sweep_), solved_, arrays_.bregman, roots_,
                        arrays_.next_bregman, spare_, threshold, gamma2);
            std::swap(solved_, spare_);
        }
        queue.stage("solve-columns", solve_columns_, column_.lines(rows / height * width / columns_), solved_,
                    arrays_.mask, arrays_.laplacian, roots_, arrays_.measured, arrays_.target, weight, gamma2, unitary,
                    cl_uint{place.ends_round ? 1U : 0U});
        if (sweep_ == 0 || place.shown)
            queue.stage("invert-rows", invert_rows_, row_.lines(rows), solved_, roots_, arrays_.image);
    }

    void enqueue_resident(Queue& queue, cl_uint first, cl_uint end) {
        const std::size_t units = std::max(device_.info().compute_units, 1);
        const std::size_t groups = ptx_ ? std::min(rows / resident_, 2 * units) : 1;
        const Range::Extent group{lanes_, resident_ + 2};
        const Buffer<cl_float4> even = first % 2 == 0 ? arrays_.bregman : arrays_.next_bregman;
        const Buffer<cl_float4> odd = first % 2 == 0 ? arrays_.next_bregman : arrays_.bregman;
        queue.stage("iterate", clear_tasks_, {1, 1}, tasks_);
        queue.stage("iterate", iterate_, {{groups * group[0], group[1]}, group}, tasks_, solved_, spare_, even, odd,
                    arrays_.target, arrays_.image, arrays_.mask, arrays_.laplacian, roots_, arrays_.measured,
                    rows / height, first, end, inner, weight, threshold, gamma2, unitary);
        if ((end - first) % 2 != 0)
            std::swap(arrays_.bregman, arrays_.next_bregman);
    }

    Device& device_;
    const Problem& problem_;
    LineFft row_;
    LineFft column_;
    bool ptx_;
    Buffer<Complex> roots_;
    Buffer<Complex> solved_; ///< the last step's image, with its rows still to be inverted
    Buffer<Complex> spare_;
    Buffer<cl_uint> tasks_;
    std::size_t masked_for_ = 0; ///< the `held` of the plan that the mask suits
    std::size_t columns_ = 1;
    std::size_t sweep_ = 0;
    std::size_t resident_ = 0;
    std::size_t lanes_ = 0; ///< the work-items of a resident line
    Kernel sweep_rows_;
    Kernel shrink_rows_;
    Kernel solve_columns_;
    Kernel invert_rows_;
    Kernel clear_tasks_;
    Kernel iterate_;
};

} // namespace

std::unique_ptr<Stepper> make_group_stepper(Device& device, const Problem& problem) {
    // With more, a sweep or a strip of columns would run out of registers.
    constexpr std::size_t most_of_a_row = 8;
    constexpr std::size_t most_of_a_column = 12;
    const StackShape& shape = problem.shape;
    if (std::max(shape.width, shape.height) > 2048 || std::min(shape.width, shape.height) < 2)
        throw Unsupported("on a GPU, fft=fused needs sides from 2 to 2048");
    auto stepper =
        std::make_unique<GroupStepper>(device, problem, LineFft(device.info(), "ROW", shape.width, most_of_a_row),
                                       LineFft(device.info(), "COLUMN", shape.height, most_of_a_column));
    stepper->build(usual_variant(stepper->axes())); // so that a device which cannot run it is known at once
    return stepper;
}

} // namespace ridgeline::mri_tv
