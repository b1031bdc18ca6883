#pragma once

#include "app/runner/driver_advice.h"
#include "app/runner/drivers.h"
#include "app/runner/worker.h"

#include <map>

namespace ridgeline {

struct Inventory {
    std::vector<DeviceInfo> devices; ///< without `host`
    QStringList notices;             ///< drivers that are broken, missing, or found in an unusual way
};

/// Workers that have started their driver, by its library. NVIDIA's takes 0.15 s to start.
using StartedWorkers = std::map<QString, std::unique_ptr<Worker>>;

/// The stand-in device that runs the plain C++ references.
DeviceInfo host_device();

/// Gives each device its `id`: from its UUID or PCI address where it has one, else from its name and its place
/// among its namesakes. The platform is part of it, since two drivers may serve one card.
void assign_ids(std::vector<DeviceInfo>& devices);

/// Asks each driver for its devices in a worker of its own, all at once.
class DeviceFinder : public QObject {
    Q_OBJECT

public:
    /// A machine with many idle GPUs takes this long to wake them.
    static constexpr double default_timeout = 60;

    using QObject::QObject;

    /// The workers end when they have answered, or else go into `kept`.
    void start(double timeout_seconds = default_timeout, StartedWorkers* kept = nullptr);

signals:
    void found(const ridgeline::Inventory& inventory);

private:
    void conclude();

    std::vector<Driver> drivers_;
    std::vector<std::optional<Reply>> replies_;
};

} // namespace ridgeline
