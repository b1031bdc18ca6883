#include "parboil.h"
#include "pipeline.h"
#include "preview.h"
#include "reference.h"
#include "sdk/benchmark.h"
#include "sdk/formats/complex_stack.h"

namespace ridgeline::mri_q {
namespace {

void write_q(const QString& path, std::span<const std::complex<float>> q) {
    if (path.endsWith(".npy", Qt::CaseInsensitive))
        write_complex_npy(path, q);
    else
        write_parboil_output(path, q);
}

class DeviceQ final : public DeviceJob {
public:
    DeviceQ(Device& device, Task& task)
        : acquisition_(load_acquisition(task)), pipeline_(device, acquisition_), reference_(acquisition_, q_at) {}

    Axes axes() const override { return pipeline_.axes(); }
    void build(const Variant& variant) override { pipeline_.build(variant); }
    void enqueue(Queue& queue) override { pipeline_.enqueue(queue); }
    Work work() const override { return acquisition_.work(); }
    Check check() override { return reference_.check(q_ = pipeline_.download()); }
    Preview preview() override { return preview_of(acquisition_, pipeline_.download()); }
    void save(const QString& path, const std::function<void()>& /*iterate*/) override { write_q(path, q_); }

private:
    Acquisition acquisition_;
    Pipeline pipeline_;
    Reference reference_;
    std::vector<std::complex<float>> q_; ///< as last checked
};

class HostQ final : public HostJob {
public:
    explicit HostQ(Task& task) : acquisition_(load_acquisition(task)), q_(acquisition_.voxels()) {}

    void run() override {
        for (std::size_t voxel = 0; voxel < q_.size(); ++voxel)
            q_[voxel] = q_at(acquisition_, voxel);
    }

    Work work() const override { return acquisition_.work(); }
    Check check() override { return Reference(acquisition_, q_by_plane_waves).check(q_); }
    Preview preview() override { return preview_of(acquisition_, q_); }
    void save(const QString& path, const std::function<void()>& /*iterate*/) override { write_q(path, q_); }

private:
    Acquisition acquisition_;
    std::vector<std::complex<float>> q_;
};

} // namespace

class MriQ final : public Benchmark {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID RIDGELINE_PLUGIN_IID FILE "manifest.json")

public:
    std::unique_ptr<DeviceJob> on_device(Device& device, Task& task) const override {
        return std::make_unique<DeviceQ>(device, task);
    }
    std::unique_ptr<HostJob> on_host(Task& task) const override { return std::make_unique<HostQ>(task); }
    void validate(Task& task) const override {
        if (!task.input().isEmpty())
            load_acquisition(task);
    }
};

} // namespace ridgeline::mri_q

#include "mri_q.moc"
