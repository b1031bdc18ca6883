#include "chunks.h"
#include "pipeline.h"
#include "reference.h"
#include "sdk/benchmark.h"
#include "volume.h"

namespace ridgeline::dfi {
namespace {

class DeviceDfi final : public DeviceJob {
public:
    DeviceDfi(Device& device, Task& task)
        : volume_(task, std::bind_front(host_cost, std::ref(device))),
          pipeline_(make_pipeline(device, volume_.geometry(), volume_.batch())) {
        pipeline_->upload(volume_.sinograms());
    }

    Axes axes() const override { return pipeline_->axes(); }
    void build(const Variant& variant) override { pipeline_->build(variant); }
    void enqueue(Queue& queue) override { pipeline_->enqueue(queue); }
    Work work() const override { return volume_.work(); }
    Check check() override { return downloaded().check(); }
    Preview preview() override { return downloaded().preview(); }

    bool adjust(const QString& parameter) override {
        if (!volume_.adjust(parameter))
            return false;
        pipeline_->refilter(volume_.geometry());
        pipeline_->upload(volume_.sinograms());
        return true;
    }

    void save(const QString& path, const std::function<void()>& iterate) override {
        volume_.save(path, [&](std::span<const float> sinograms, std::span<float> slices) {
            pipeline_->upload(sinograms);
            iterate();
            pipeline_->download(slices);
        });
    }

private:
    Volume& downloaded() {
        pipeline_->download(volume_.slices());
        return volume_;
    }

    Volume volume_;
    std::unique_ptr<Pipeline> pipeline_;
};

/// The host has nothing to share between slices, so it takes one at a time.
class HostDfi final : public HostJob {
public:
    explicit HostDfi(Task& task) : volume_(task, [](const Geometry&, std::size_t) { return std::nullopt; }) {
        // Its rate is the same for any batch, and the row is to be compared with a device's.
        task.resolve("batch", static_cast<double>(std::min(task.count("batch"), volume_.depth())));
    }

    void run() override {
        std::ranges::copy(reconstruct_on_host(volume_.geometry(), volume_.sinograms()), volume_.slices().begin());
    }

    Work work() const override { return volume_.work(); }
    Check check() override {
        volume_.report_accuracy();
        return check_by_summing(volume_.geometry(), volume_.sinograms(), volume_.slices());
    }
    Preview preview() override { return volume_.preview(); }
    bool adjust(const QString& parameter) override { return volume_.adjust(parameter); }

    void save(const QString& path, const std::function<void()>& iterate) override {
        volume_.save(path, [&](auto /*sinograms*/, auto /*slices*/) { iterate(); });
    }

private:
    Volume volume_;
};

} // namespace

class Dfi final : public Benchmark {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID RIDGELINE_PLUGIN_IID FILE "manifest.json")

public:
    std::unique_ptr<DeviceJob> on_device(Device& device, Task& task) const override {
        return std::make_unique<DeviceDfi>(device, task);
    }
    std::unique_ptr<HostJob> on_host(Task& task) const override { return std::make_unique<HostDfi>(task); }
    void validate(Task& task) const override { const Scan scan(task); }
    std::size_t ranks_for(Task& task) const override {
        const std::size_t slices = Scan(task).volume_shape().pages;
        return divide_up(slices, std::min(task.count("batch"), largest_chunk(slices, task.peers().size())));
    }
};

} // namespace ridgeline::dfi

#include "dfi.moc"
