#include "display.h"
#include "mri/phantom.h"
#include "mri/series_job.h"
#include "pipeline.h"
#include "sdk/benchmark.h"

#include <numbers>

namespace ridgeline::mri_sense {
namespace {

class DeviceSense final : public DeviceJob {
public:
    DeviceSense(Device& device, mri::Kspace kspace)
        : task_(device.task()), problem_(task_, std::move(kspace)), pipeline_(device, problem_) {}

    Axes axes() const override { return pipeline_.axes(); }
    void build(const Variant& variant) override { pipeline_.build(variant); }
    void enqueue(Queue& queue) override { pipeline_.enqueue(queue, 0, problem_.steps); }
    Work work() const override { return problem_.work(); }
    const std::vector<float>& magnitude() const { return magnitude_; }

    Check check() override {
        magnitude_ = pipeline_.magnitude();
        return task_.untimed([&] { return pipeline_.check(magnitude_); });
    }

    bool adjust(const QString& parameter) override {
        problem_.take_settings(task_);
        return parameter == "lambda" || parameter == "iterations";
    }

    Preview preview() override { return preview_after(problem_.steps); }

    /// The early steps change the most.
    void animate(const std::function<void(const Preview&)>& show) override {
        for (std::size_t done = 0; done < problem_.steps;) {
            const std::size_t end = std::min(2 * done + 1, problem_.steps);
            pipeline_.run(std::exchange(done, end), end);
            show(preview_after(done));
        }
    }

private:
    Preview preview_after(std::size_t steps) const {
        return preview_of(problem_, pipeline_.maps(), pipeline_.magnitude(), steps);
    }

    Task& task_;
    Problem problem_;
    Pipeline pipeline_;
    std::vector<float> magnitude_; ///< as last checked
};

class HostSense final : public HostJob {
public:
    HostSense(Task& task, mri::Kspace kspace) : problem_(task, std::move(kspace)) {}

    void run() override {
        maps_ = maps_of(problem_);
        const Reference reference(problem_, maps_);
        state_ = reference.start();
        for (std::size_t step = 0; step < problem_.steps; ++step)
            reference.advance(state_, step);
    }

    /// The host's own encoding, which has its transforms, meets plain sums at a few of the sampled frequencies.
    Check check() override {
        const Planes encoded = Reference(problem_, maps_).encoding().forward(state_.image);
        const std::size_t width = problem_.shape.width;
        const std::size_t height = problem_.shape.height;
        const std::size_t pixels = problem_.pixels();
        Planes got;
        Planes wanted;
        for (const std::size_t index : spread_sample(encoded.size(), 32)) {
            const std::size_t bin = index % pixels;
            std::complex<double> sum;
            for (std::size_t pixel = 0; pixel < pixels && problem_.mask[bin] != 0; ++pixel) {
                const std::size_t turn =
                    bin % width * (pixel % width) % width * height + bin / width * (pixel / width) % height * width;
                sum += maps_[index - bin + pixel] * state_.image[pixel] *
                       std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(turn) / static_cast<double>(pixels));
            }
            got.push_back(encoded[index]);
            wanted.push_back(sum / std::sqrt(static_cast<double>(pixels)));
        }
        return compare(got, wanted, 1e-10, 1);
    }

    Work work() const override { return problem_.work(); }
    std::vector<float> magnitude() const { return magnitude_of(problem_, state_.image); }
    Preview preview() override { return preview_of(problem_, maps_, magnitude(), problem_.steps); }

private:
    Problem problem_;
    Planes maps_;
    State state_;
};

mri::Series series_for(Task& task) {
    const auto generate = [&task](const StackShape& shape, std::vector<cl_uchar> mask) {
        mri::Kspace kspace = mri::scan_phantom(shape, mri::surface_coil);
        kspace.mask = mask.empty()
                          ? mri::regular_mask(shape.width, task.count("acceleration"), task.count("calibration"))
                          : std::move(mask);
        return kspace;
    };
    // The check holds the maps and the coils' views a few times over, in double precision.
    return {task, generate, [](const StackShape& shape) { return shape.page_size() * (112 * shape.pages + 256); }};
}

} // namespace

class MriSense final : public Benchmark {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID RIDGELINE_PLUGIN_IID FILE "manifest.json")

public:
    std::unique_ptr<DeviceJob> on_device(Device& device, Task& task) const override {
        return std::make_unique<mri::DeviceSeries<DeviceSense>>(series_for(task), [&device](mri::Kspace kspace, bool) {
            return std::make_unique<DeviceSense>(device, std::move(kspace));
        });
    }

    std::unique_ptr<HostJob> on_host(Task& task) const override {
        return std::make_unique<mri::HostSeries<HostSense>>(series_for(task), [&task](mri::Kspace kspace, bool) {
            return std::make_unique<HostSense>(task, std::move(kspace));
        });
    }

    void validate(Task& task) const override {
        if (!task.input().isEmpty() || task.text("mask") != "nonzero" || task.text("maps") != "espirit")
            const Problem problem(task, series_for(task).first(), Problem::Purpose::validate);
    }

    std::size_t ranks_for(Task& task) const override { return series_for(task).size(); }
};

} // namespace ridgeline::mri_sense

#include "mri_sense.moc"
