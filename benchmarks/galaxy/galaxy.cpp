#include "pipeline.h"
#include "preview.h"
#include "sdk/benchmark.h"

namespace ridgeline::galaxy {
namespace {

constexpr int steps_per_frame = 3;

Bodies bodies_of(const Task& task) {
    return encounter(task.count("bodies"), task.number("start"));
}

Leapfrog leapfrog_of(const Task& task) {
    return {static_cast<float>(task.number("step")), static_cast<float>(task.number("softening"))};
}

/// A pair counts 20 flops by convention, and a body paired with itself is computed like any other.
Work work_of(const Bodies& bodies) {
    const auto count = static_cast<double>(bodies.size());
    return {count * count, 20 * count * count, 2 * sizeof(Body) * count};
}

/// `elapsed` is the time from the start to the step that gave `bodies`.
Preview seen_by(const Task& task, const Bodies& bodies, double elapsed) {
    return preview_of(bodies, task.number("yaw"), task.number("pitch"),
                      task.number("start") + elapsed + task.number("step"));
}

bool keeps_the_bodies(const QString& parameter) {
    return parameter != "bodies" && parameter != "start";
}

class DeviceGalaxy final : public DeviceJob {
public:
    DeviceGalaxy(Device& device, Task& task)
        : queue_(device.queue()), task_(task), leapfrog_(leapfrog_of(task)), first_(bodies_of(task)),
          pipeline_(device, first_) {}

    Axes axes() const override { return pipeline_.axes(); }
    void build(const Variant& variant) override { pipeline_.build(variant); }
    void poison() override { stepped_ = false; }
    Work work() const override { return work_of(first_); }
    Preview preview() override { return seen_by(task_, pipeline_.after().download(), elapsed_); }

    void enqueue(Queue& queue) override {
        pipeline_.enqueue(queue, leapfrog_);
        stepped_ = true;
    }

    Check check() override {
        if (!reference_)
            reference_.emplace(elapsed_ == 0 ? first_ : pipeline_.before().download(), leapfrog_);
        return reference_->check(pipeline_.download());
    }

    bool adjust(const QString& parameter) override {
        leapfrog_ = leapfrog_of(task_);
        reference_.reset();
        return keeps_the_bodies(parameter);
    }

    void advance(const std::function<void()>& iterate) override {
        reference_.reset();
        for (int step = 0; step < steps_per_frame; ++step) {
            move_on();
            iterate();
        }
    }

    /// Plays for two seconds, as far as the device gets, and then goes back to the start.
    void animate(const std::function<void(const Preview&)>& show) override {
        constexpr int frames = 8;
        constexpr int most_steps = 20;
        constexpr double frame_seconds = 0.2;
        const Stopwatch whole;
        for (int frame = 0; frame < frames && whole.seconds() < 2; ++frame) {
            const Stopwatch stopwatch;
            for (int step = 0; step < most_steps && stopwatch.seconds() < frame_seconds; ++step) {
                move_on();
                enqueue(queue_);
                queue_.finish();
            }
            show(preview());
        }
        pipeline_.before().write(first_);
        elapsed_ = 0;
        stepped_ = false;
    }

private:
    void move_on() {
        if (!std::exchange(stepped_, false))
            return;
        pipeline_.move_on();
        elapsed_ += leapfrog_.step;
    }

    Queue& queue_;
    Task& task_;
    Leapfrog leapfrog_;
    Bodies first_;
    Pipeline pipeline_;
    std::optional<Reference> reference_;
    double elapsed_ = 0;
    bool stepped_ = false; ///< the device holds the result of a step from its present input
};

class HostGalaxy final : public HostJob {
public:
    explicit HostGalaxy(Task& task) : task_(task), bodies_(bodies_of(task)) {}

    void run() override { outcome_ = step_on_host(bodies_, leapfrog_of(task_)); }
    Work work() const override { return work_of(bodies_); }
    Preview preview() override { return seen_by(task_, outcome_.bodies, elapsed_); }
    bool adjust(const QString& parameter) override { return keeps_the_bodies(parameter); }

    Check check() override {
        const Check step = Reference(bodies_, leapfrog_of(task_)).check(outcome_);
        return step.passed() ? check_balance(outcome_) : step;
    }

    void advance(const std::function<void()>& iterate) override {
        if (!outcome_.bodies.empty()) {
            bodies_ = outcome_.bodies;
            elapsed_ += task_.number("step");
        }
        iterate();
    }

private:
    Task& task_;
    Bodies bodies_;
    Outcome outcome_;
    double elapsed_ = 0;
};

} // namespace

class Galaxy final : public Benchmark {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID RIDGELINE_PLUGIN_IID FILE "manifest.json")

public:
    std::unique_ptr<DeviceJob> on_device(Device& device, Task& task) const override {
        return std::make_unique<DeviceGalaxy>(device, task);
    }
    std::unique_ptr<HostJob> on_host(Task& task) const override { return std::make_unique<HostGalaxy>(task); }
};

} // namespace ridgeline::galaxy

#include "galaxy.moc"
