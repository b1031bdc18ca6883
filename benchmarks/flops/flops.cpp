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
        : device_(device), type_(type), width_(task.text("width")), wide_search_(task.text("search") == "wide"),
          recurrence_(task.integer("steps")),
          values_(static_cast<std::size_t>(task.integer("lanes")) * device.info().compute_units),
          seeds_(device.upload(recurrence_.seeds)) {
        task.resolve("steps", recurrence_.steps);
    }

    /// A processor needs its own vectors and enough chains to fill its pipelines without running out of registers.
    /// A GPU has other work-items for that, and needs a long loop body, as its counter costs issue slots.
    Axes axes() const override {
        const DeviceInfo& info = device_.info();
        const int native =
            std::bit_floor(std::clamp<std::size_t>(info.vector_width * sizeof(float) / sizeof(T), 1, 16));
        const int width = width_ != "auto" ? width_.toInt() : (info.is_cpu() ? native : 1);
        const int chains = info.is_cpu() ? std::clamp(12 * native / width, 3, 12) : std::max(8 / width, 2);
        Axes axes{{"FORM", {"operators"}},
                  {"WIDTH", {width}},
                  {"CHAINS", {chains}},
                  {"UNROLL", {info.is_cpu() ? 4 : std::min(512 / (chains * width), 64)}},
                  {"GROUP", {info.is_cpu() ? 1 : 256}}};
        const auto also = [&](std::size_t axis, std::initializer_list<Defines::Value> values) {
            axes[axis].values.insert(axes[axis].values.end(), values);
        };
        if (!Recurrence<T>::integer)
            also(0, {"fma"});
        if (!wide_search_) // a curve has five points for each type, and each variant must be compiled
            return axes;
        if (!Recurrence<T>::integer)
            also(0, {"mad"});
        if (width_ == "auto")
            info.is_cpu() ? also(1, {16, 8, 4}) : also(1, {2, 4});
        also(2, {std::max(chains / 2, 2)});
        if (!info.is_cpu()) {
            also(3, {32});
            also(4, {128, 64});
        }
        return axes;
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
    bool wide_search_;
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
    if (type == "fp16")
        return make(qfloat16{}, "half", "cl_khr_fp16");
    // Unsigned, since only their overflow is defined; the instructions are the same.
    if (type == "int64")
        return make(cl_ulong{}, "ulong", nullptr);
    if (type == "int32")
        return make(cl_uint{}, "uint", nullptr);
    if (type == "int16")
        return make(cl_ushort{}, "ushort", nullptr);
    if (type == "int8")
        return make(cl_uchar{}, "uchar", nullptr);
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
        return for_type<HostJob>(
            task,
            [&]<class T>(T /*value*/, const char* /*name*/, const char* /*extension*/) -> std::unique_ptr<HostJob> {
                if (task.text("search") != "wide")
                    throw Unsupported("plain C++ has no vector widths");
                if constexpr (Recurrence<T>::half)
                    throw Unsupported("plain C++ has no half precision");
                else
                    return std::make_unique<HostFlops<T>>(task);
            });
    }
};

} // namespace ridgeline::flops

#include "flops.moc"
