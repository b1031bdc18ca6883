#include "checks.h"
#include "display.h"
#include "mri/phantom.h"
#include "mri/series_job.h"
#include "pipeline.h"
#include "sdk/benchmark.h"
#include "slabs.h"

#include <numeric>

namespace ridgeline::mri_tv {
namespace {

mri::Series series_for(Task& task) {
    const auto generate = [&task](const StackShape& shape, std::vector<cl_uchar> mask) {
        Kspace kspace = mri::scan_phantom(shape, mri::sloping_coil);
        kspace.mask = mask.empty() ? mri::radial_mask(shape.width, task.count("lines")) : std::move(mask);
        return kspace;
    };
    // All coils are read. The check holds the state of this rank's in double precision, and work arrays for each
    // thread.
    const auto host_bytes = [ranks = task.peers().size()](const StackShape& shape) {
        const std::size_t own = shape.pages >= ranks ? divide_up(shape.pages, ranks) : shape.pages;
        return shape.page_size() * (17 * shape.pages + 79 * own + 72 * checking_threads(own) + 120);
    };
    return {task, generate, host_bytes};
}

/// A whole reconstruction on the host may take seconds in a benchmark, but not for a user who waits for an image.
std::size_t affordable_check(const Task& task) {
    return std::size_t{1} << (task.input().isEmpty() ? 26U : 22U);
}

/// One image's whole coils: all of them, or one rank's share.
class DeviceTv : public DeviceJob {
public:
    DeviceTv(Device& device, Problem problem, bool first)
        : task_(device.task()), problem_(std::move(problem)), pipeline_(device, problem_),
          check_(problem_, first ? affordable_check(task_) : 0) {}

    const std::vector<float>& magnitude() const { return magnitude_; }
    Axes axes() const override { return pipeline_.axes(); }
    void build(const Variant& variant) override { pipeline_.build(variant); }
    void enqueue(Queue& queue) override { pipeline_.enqueue(queue, 0, problem_.steps); }
    Work work() const override { return problem_.work(); }

    Check check() override {
        magnitude_ = pipeline_.magnitude();
        return task_.untimed([&] { return check_(magnitude_, pipeline_); });
    }

    bool adjust(const QString& parameter) override {
        if (!QStringList{"lambda", "gamma1", "gamma2", "inner", "outer"}.contains(parameter))
            return false;
        problem_.take_settings(task_);
        pipeline_.reweigh();
        check_.forget();
        return true;
    }

    Preview preview() override { return preview_after(problem_.steps); }

    /// The early steps change the most, so the frames lie closest there.
    void animate(const std::function<void(const Preview&)>& show) override {
        constexpr std::size_t frames = 10;
        for (std::size_t frame = 1, done = 0; frame <= frames; ++frame) {
            const std::size_t end = divide_up(problem_.steps * frame * frame, frames * frames);
            if (end == done)
                continue;
            pipeline_.run(std::exchange(done, end), end);
            show(preview_after(done));
        }
    }

private:
    Preview preview_after(std::size_t steps) {
        if (!display_)
            display_.emplace(problem_);
        return display_->preview(steps, pipeline_.images(), pipeline_.magnitude());
    }

    Task& task_;
    Problem problem_;
    Pipeline pipeline_;
    DeviceCheck check_;
    std::optional<Display> display_;
    std::vector<float> magnitude_; ///< as last checked
};

/// One rank's share of a lone image's coils.
class CoilsTv final : public DeviceTv {
public:
    CoilsTv(Device& device, Problem problem, mri::Series series)
        : DeviceTv(device, std::move(problem), true), peers_(device.task().peers()), series_(std::move(series)) {}

    /// The root sum of squares of the ranks' magnitudes is that of all coils.
    void save(const QString& path, const std::function<void()>& /*iterate*/) override {
        std::vector<float> whole = magnitude();
        if (!peers_.leads()) {
            peers_.send(0, whole);
            return;
        }
        std::vector<float> other(whole.size());
        for (std::size_t peer = 1; peer < peers_.size(); ++peer) {
            peers_.receive(peer, other);
            std::ranges::transform(whole, other, whole.begin(),
                                   [](float sum, float part) { return std::hypot(sum, part); });
        }
        series_.save(path, whole, {});
    }

private:
    const Peers& peers_;
    mri::Series series_;
};

/// One rank's slab of every coil.
class SlabTv final : public DeviceJob {
public:
    SlabTv(Device& device, Problem problem, mri::Series series)
        : task_(device.task()), series_(std::move(series)), problem_(std::move(problem)), slabs_(device, problem_),
          check_(problem_, affordable_check(task_)) {
        if (task_.text("fft") == "fused")
            task_.note("the fused kernels need whole columns on one device, so a library does the transforms");
    }

    void enqueue(Queue& /*queue*/) override { slabs_.run(0, problem_.steps); }
    Work work() const override { return problem_.work(); }

    Check check() override {
        magnitude_ = slabs_.magnitude();
        const Check check = task_.untimed([&] { return check_(magnitude_, slabs_); });
        if (!check.passed())
            task_.note("rank 0 checks the work of all ranks, so any of their devices may be at fault");
        return check;
    }

    void save(const QString& path, const std::function<void()>& /*iterate*/) override {
        if (task_.peers().leads())
            series_.save(path, magnitude_, {});
    }

private:
    Task& task_;
    mri::Series series_;
    Problem problem_;
    Slabs slabs_;
    DeviceCheck check_;
    std::vector<float> magnitude_;
};

class HostTv final : public HostJob {
public:
    explicit HostTv(Problem problem) : problem_(std::move(problem)), reference_(problem_), images_(problem_.coils()) {}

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
    const std::vector<float>& magnitude() const { return magnitude_; }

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
        mri::Series series = series_for(task);
        const Peers& peers = task.peers();
        if (peers.size() == 1 || series.size() > 1)
            return std::make_unique<mri::DeviceSeries<DeviceTv>>(
                std::move(series), [&device](Kspace kspace, bool first) {
                    return std::make_unique<DeviceTv>(device, Problem(device.task(), std::move(kspace)), first);
                });
        // Every rank reads all of a lone image, so each normalises by the energy of the whole, as a single process
        // does.
        Problem problem(task, series.first());
        peers.require_same(task.input(), QString("%1 coils of %2 x %3 whose root mean squares add up to %4")
                                             .arg(problem.coils())
                                             .arg(problem.shape.height)
                                             .arg(problem.shape.width)
                                             .arg(std::reduce(problem.scales.begin(), problem.scales.end())));
        const bool by_coil = problem.coils() >= peers.size();
        task.resolve("split", by_coil ? "coils" : "rows");
        if (!by_coil)
            return std::make_unique<SlabTv>(device, std::move(problem), std::move(series));
        problem.keep_coils(peers.share(problem.coils()));
        return std::make_unique<CoilsTv>(device, std::move(problem), std::move(series));
    }

    std::unique_ptr<HostJob> on_host(Task& task) const override {
        return std::make_unique<mri::HostSeries<HostTv>>(series_for(task), [&task](Kspace kspace, bool) {
            return std::make_unique<HostTv>(Problem(task, std::move(kspace)));
        });
    }

    void validate(Task& task) const override {
        if (!task.input().isEmpty() || task.text("mask") != "nonzero")
            const Problem problem(task, series_for(task).first());
    }

    /// Whole images or coils need no traffic between steps, which is worth leaving up to half of the ranks idle.
    std::size_t ranks_for(Task& task) const override {
        mri::Series series = series_for(task);
        if (series.size() > 1)
            return series.size();
        const Problem problem(task, series.first());
        const std::size_t slabs = std::min({task.peers().size(), problem.shape.height, problem.shape.width});
        return 2 * problem.coils() > slabs ? problem.coils() : slabs;
    }
};

} // namespace ridgeline::mri_tv

#include "mri_tv.moc"
