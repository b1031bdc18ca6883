#include "sdk/benchmark.h"
#include "step_pair.h"

namespace ridgeline::matrix {
namespace {

template <class Sum>
class MatrixPeak final : public DeviceJob {
public:
    MatrixPeak(Device& device, Task& task, MatrixUnit unit)
        : device_(device), unit_(std::move(unit)), steps_(task.count("steps") | 1U) {
        if (unit_.type.name == "fp8")
            steps_ = std::min(steps_, StepPair::most_fp8_steps);
        task.resolve("steps", static_cast<double>(steps_));
    }

    /// GROUPS is the number of work-groups for each compute unit. A team's block is two units down and ACROSS across.
    Axes axes() const override {
        Axis instruction{"INSTRUCTION", {}};
        if (unit_.by_warpgroups)
            instruction.values = {"wgmma-held", "wgmma-swizzled", "wgmma"};
        if (unit_.by_teams)
            instruction.values.emplace_back(unit_.family);
        Axis groups{"GROUPS", {2, 1, 4}};
        if (const QString chosen = device_.task().text("groups"); chosen != "auto")
            groups.values = {chosen};
        if (unit_.by_warpgroups)
            return {instruction, groups};
        return {instruction, groups, {"ACROSS", {2, 4}}};
    }

    void build(const Variant& variant) override {
        constexpr std::size_t teams = 4;
        constexpr std::size_t widest_step = 256;
        const QString instruction = variant.text("INSTRUCTION");
        const bool wide = instruction.startsWith("wgmma");
        const std::size_t across = variant.has("ACROSS") ? variant.count("ACROSS") : 2;
        group_ = teams * unit_.team;
        groups_ = variant.count("GROUPS") * device_.info().compute_units;
        pair_ = wide ? StepPair{unit_.type, MatrixUnit::warpgroup_rows, widest_step, unit_.depth()}
                     : StepPair{unit_.type, 2 * unit_.rows, across * unit_.columns, unit_.depth()};
        kernel_ = device_.kernel(wide ? "matrix/warpgroups.cl" : "matrix/teams.cl",
                                 wide ? "repeat_in_warpgroups" : "repeat_in_teams",
                                 unit_.defines() + Defines{{"TILE_ROWS", pair_.rows},
                                                           {"TILE_COLUMNS", pair_.columns},
                                                           {"GROUP", group_},
                                                           {"HELD", instruction.endsWith("held")},
                                                           {"SWIZZLE", instruction.startsWith("wgmma-")},
                                                           {"SM_90A", wide}});
        kernel_.native = true;
        operands_ = device_.upload(pair_.operands());
        results_ = {};
        results_ = device_.output<Sum>(groups_ * (wide ? 1 : teams) * pair_.rows * pair_.columns);
    }

    void enqueue(Queue& queue) override {
        queue.stage("multiply-add", kernel_, {groups_ * group_, group_}, operands_, results_,
                    static_cast<cl_uint>(steps_));
    }

    Work work() const override {
        const auto operations = static_cast<double>(2 * results_.size() * pair_.depth * steps_);
        return {operations, operations, static_cast<double>(results_.bytes())};
    }

    Check check() override { return pair_.check<Sum>(results_.download(), steps_); }

private:
    Device& device_;
    MatrixUnit unit_;
    std::size_t steps_;
    StepPair pair_;
    Kernel kernel_;
    Buffer<std::byte> operands_;
    Buffer<Sum> results_;
    std::size_t group_ = 0;
    std::size_t groups_ = 0;
};

} // namespace

class Matrix final : public Benchmark {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID RIDGELINE_PLUGIN_IID FILE "manifest.json")

public:
    std::unique_ptr<DeviceJob> on_device(Device& device, Task& task) const override {
        const MatrixUnit unit = MatrixUnit::require(device.info(), MatrixType::named(task.text("type")));
        return unit.type.with_sum([&]<class Sum>(Sum /*value*/) -> std::unique_ptr<DeviceJob> {
            return std::make_unique<MatrixPeak<Sum>>(device, task, unit);
        });
    }
};

} // namespace ridgeline::matrix

#include "matrix.moc"
