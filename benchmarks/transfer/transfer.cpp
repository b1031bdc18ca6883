#include "jobs.h"

namespace ridgeline::transfer {

class Transfer final : public Benchmark {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID RIDGELINE_PLUGIN_IID FILE "manifest.json")

public:
    std::unique_ptr<DeviceJob> on_device(Device& device, Task& task) const override {
        const bool launches = QStringList{"launch", "queue", "build"}.contains(task.text("route"));
        return launches ? launch_job(device, task) : copy_job(device, task);
    }
};

} // namespace ridgeline::transfer

#include "transfer.moc"
