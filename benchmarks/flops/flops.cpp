#include "recurrence.h"
#include "sdk/benchmark.h"

namespace ridgeline::flops {
namespace {

template <class T>
Work work_of(const Recurrence<T>& recurrence, std::size_t values) {
    const double operations = 2.0 * recurrence.steps * static_cast<double>(values);
    return {operations, Recurrence<T>::integer ? 0 : operations, static_cast<double>(values * sizeof(T))};
}

template <class T>
class DeviceFlops final : public DeviceJob {
public:
    DeviceFlops(Device& device, Task& task, const char* type)
        : device_(device), type_(type), width_(task.text("width")), recurrence_(task.integer("steps")),
          values_(static_cast<std::size_t>(task.integer("lanes")) * device.info().compute_units),
          seeds_(device.upload(recurrence_.seeds)) {
        task.resolve("steps", recurrence_.steps);
    }

    /// A processor needs its own vectors and enough chains to fill its pipelines without running out of registers.
    /// A GPU has other work-items for that, and needs a long loop body, as its counter costs issue slots.
    Axes axes() const override {
        const DeviceInfo& info = device_.info();
        const std::size_t native = std::clamp<std::size_t>(info.vector_width * sizeof(float) / sizeof(T), 1, 16);
        const auto forms =
            Recurrence<T>::integer ? Axis{"FORM", {"operators"}} : Axis{"FORM", {"fma", "operators", "mad"}};
        const auto widths = width_ != "auto" ? Axis{"WIDTH", {width_}}
                            : info.is_cpu()  ? Axis{"WIDTH", {std::bit_floor(native), 16, 8, 4}}
                                             : Axis{"WIDTH", {1, 2, 4}};
        if (info.is_cpu())
            return {forms, widths, {"CHAINS", {12, 6, 3}}, {"UNROLL", {4}}, {"GROUP", {1}}};
        const int lanes = std::max(width_.toInt(), 1);
        return {forms,
                widths,
                {"CHAINS", {std::max(8 / lanes, 2), std::max(4 / lanes, 2), std::max(16 / lanes, 4)}},
                {"UNROLL", {lanes > 4 ? 16 : 64, 128, 32}},
                {"GROUP", {256, 128, 64}}};
    }

    void build(const Variant& variant) override {
        kernel_ = device_.kernel("flops/multiply_add.cl", "multiply_add",
                                 variant + Defines{{"TYPE", type_},
                                                   {"MULTIPLY_ADD", QString("by_" + variant.text("FORM"))},
                                                   {"COEFFICIENT", Recurrence<T>::half ? "float" : type_},
                                                   {"INTEGER", int{Recurrence<T>::integer}},
                                                   {"PERIOD", Recurrence<T>::period}});
        chains_ = variant.count("CHAINS");
        group_ = variant.count("GROUP");
        // Every compute unit gets the same number of whole groups.
        const std::size_t round = group_ * device_.info().compute_units;
        const std::size_t per_item = chains_ * variant.count("WIDTH");
        items_ = divide_up(values_, per_item * round) * round;
        results_ = {};
        results_ = device_.output<T>(items_ * per_item);
    }

    void enqueue(Queue& queue) override {
        queue.stage("multiply-add", kernel_, {items_, group_}, seeds_, results_, recurrence_.a, recurrence_.b,
                    recurrence_.steps);
    }

    Work work() const override { return work_of(recurrence_, results_.size()); }
    Check check() override { return recurrence_.check(results_.download(), chains_); }

private:
    Device& device_;
    const char* type_;
    QString width_;
    Recurrence<T> recurrence_;
    std::size_t values_;
    Buffer<T> seeds_;
    Buffer<T> results_;
    Kernel kernel_;
    std::size_t chains_ = 0;
    std::size_t group_ = 0;
    std::size_t items_ = 0;
};

template <class T>
class HostFlops final : public HostJob {
public:
    explicit HostFlops(Task& task)
        : recurrence_(task.integer("steps")), lanes_(divide_up(task.integer("lanes"), chains)),
          results_(chains * lanes_) {}

    void run() override {
        constexpr std::size_t period = Recurrence<T>::period;
        // Narrow integers would multiply as signed, and overflow.
        const std::common_type_t<T, unsigned> a = recurrence_.a;
        const T b = recurrence_.b;
        for (std::size_t lane = 0; lane < lanes_; ++lane) {
            std::array<T, chains> x{};
            for (std::size_t chain = 0; chain < chains; ++chain)
                x[chain] = recurrence_.seeds[chain * period + lane % period];
            for (int step = 0; step < recurrence_.steps; ++step)
#pragma GCC unroll 8
                for (std::size_t chain = 0; chain < chains; ++chain)
                    x[chain] = static_cast<T>(a * x[chain] + (Recurrence<T>::integer ? x[(chain + 1) % chains] : b));
            for (std::size_t chain = 0; chain < chains; ++chain)
                results_[chain * lanes_ + lane] = x[chain];
        }
    }

    Work work() const override {
        return work_of(recurrence_, results_.size());
    }
    Check check() override {
        return recurrence_.check(results_, chains);
    }

private:
    static constexpr std::size_t chains = 8;

    Recurrence<T> recurrence_;
    std::size_t lanes_;
    std::vector<T> results_;
};

/// Calls `make` with a value of the case's type, that type's name in OpenCL C, and the extension that it needs.
template <class Made>
std::unique_ptr<Made> for_type(const Task& task, const auto& make) {
    const QString type = task.text("type");
    if (type == "fp64")
        return make(cl_double{}, "double", "cl_khr_fp64");
    return make(cl_float{}, "float", nullptr);
}

} // namespace

class Flops final : public Benchmark {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID RIDGELINE_PLUGIN_IID FILE "manifest.json")

public:
    std::unique_ptr<DeviceJob> on_device(Device& device, Task& task) const override {
        return for_type<DeviceJob>(task, [&]<class T>(T /*value*/, const char* name, const char* extension) {
            if (extension != nullptr)
                device.require(extension);
            return std::make_unique<DeviceFlops<T>>(device, task, name);
        });
    }

    std::unique_ptr<HostJob> on_host(Task& task) const override {
        return for_type<HostJob>(task, [&]<class T>(T /*value*/, const char* /*name*/, const char* /*extension*/) {
            return std::make_unique<HostFlops<T>>(task);
        });
    }
};

} // namespace ridgeline::flops

#include "flops.moc"
