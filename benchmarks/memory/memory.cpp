#include "jobs.h"

namespace ridgeline::memory {

class Memory final : public Benchmark {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID RIDGELINE_PLUGIN_IID FILE "manifest.json")

public:
    std::unique_ptr<DeviceJob> on_device(Device& device, Task& task) const override {
        static const std::map<QString, decltype(&read_job)> jobs{
            {"read", read_job},    {"span", read_job},     {"intensity", read_job}, {"write", produce_job},
            {"copy", produce_job}, {"triad", produce_job}, {"strided", gather_job}, {"random", gather_job},
            {"local", local_job},  {"image", image_job},   {"chase", latency_job}};
        return jobs.at(task.text("access"))(device, task);
    }

    std::unique_ptr<HostJob> on_host(Task& task) const override { return host_job(task); }
};

} // namespace ridgeline::memory

#include "memory.moc"
