#include "checks.h"
#include "display.h"
#include "sdk/benchmark.h"

namespace ridgeline::mri_tv {
namespace {

void write_magnitude(const QString& path, const Problem& problem, std::span<const float> magnitude) {
    const std::unique_ptr<StackWriter> writer =
        create_stack(path, {1, problem.shape.height, problem.shape.width, true});
    writer->append(magnitude);
    writer->close();
}

class DeviceTv final : public DeviceJob {
public:
    DeviceTv(Device& device, Task& task) : task_(task), problem_(task), pipeline_(device, problem_), check_(problem_) {}

    Axes axes() const override { return pipeline_.axes(); }
    void build(const Variant& variant) override { pipeline_.build(variant); }
    void enqueue(Queue& queue) override { pipeline_.enqueue(queue, 0, problem_.steps); }
    Work work() const override { return problem_.work(); }

    Check check() override {
        magnitude_ = pipeline_.magnitude();
        return task_.untimed([&] { return check_(magnitude_, pipeline_); });
    }

    Preview preview() override {
        return Display(problem_).preview(problem_.steps, pipeline_.images(), pipeline_.magnitude());
    }

    /// The early steps change the most, so the frames lie closest there.
    void animate(const std::function<void(const Preview&)>& show) override {
        constexpr std::size_t frames = 10;
        Display display(problem_);
        for (std::size_t frame = 1, done = 0; frame <= frames; ++frame) {
            const std::size_t end = divide_up(problem_.steps * frame * frame, frames * frames);
            if (end == done)
                continue;
            pipeline_.run(std::exchange(done, end), end);
            show(display.preview(done, pipeline_.images(), pipeline_.magnitude()));
        }
    }

    void save(const QString& path, const std::function<void()>& /*iterate*/) override {
        write_magnitude(path, problem_, magnitude_);
    }

private:
    Task& task_;
    Problem problem_;
    Pipeline pipeline_;
    DeviceCheck check_;
    std::vector<float> magnitude_; ///< as last checked
};

class HostTv final : public HostJob {
public:
    explicit HostTv(Task& task) : problem_(task), reference_(problem_), images_(problem_.coils()) {}

    void run() override {
        for (std::size_t coil = 0; coil < problem_.coils(); ++coil) {
            after_ = before_ = reference_.solve(coil, problem_.steps - 1);
            reference_.advance(after_, coil, problem_.steps - 1);
            images_[coil] = after_.image;
        }
        magnitude_ = combine_coils(problem_, images_);
    }

    Work work() const override { return problem_.work(); }
    Check check() override { return check_by_summing(problem_, problem_.coils() - 1, before_, after_); }
    Preview preview() override { return Display(problem_).preview(problem_.steps, images_, magnitude_); }

    void save(const QString& path, const std::function<void()>& /*iterate*/) override {
        write_magnitude(path, problem_, magnitude_);
    }

private:
    Problem problem_;
    Reference reference_;
    State before_; ///< the last step of the last coil
    State after_;
    std::vector<Plane> images_;
    std::vector<float> magnitude_;
};

} // namespace

class MriTv final : public Benchmark {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID RIDGELINE_PLUGIN_IID FILE "manifest.json")

public:
    std::unique_ptr<DeviceJob> on_device(Device& device, Task& task) const override {
        return std::make_unique<DeviceTv>(device, task);
    }
    std::unique_ptr<HostJob> on_host(Task& task) const override { return std::make_unique<HostTv>(task); }
    void validate(Task& task) const override {
        if (!task.input().isEmpty() || task.text("mask") != "nonzero")
            const Problem problem(task);
    }
};

} // namespace ridgeline::mri_tv

#include "mri_tv.moc"
