#pragma once

#include "app/runner/plan.h"
#include "app/runner/worker.h"

#include <deque>

namespace ridgeline {

/// How many cases may be set up on this device at once, by the host's cores and both sides' memory. It is 0 where
/// building ahead would not pay: with few cores, and on a processor, whose driver compiles when a kernel is launched.
std::size_t early_build_lanes(const DeviceInfo& device, std::size_t cores, std::size_t host_bytes);

/// What to build ahead of a plan. A curve's first point stands for all, and work that the user has changed is left out,
/// since it may need any amount of memory.
std::deque<BuildRequest> early_builds(const Plan& plan, const DeviceInfo& device);

/// Builds kernels in several workers at once, before anything is measured: a compiler that ran beside a measurement
/// would disturb it. A failure here is of no account, as it shows again in its case.
class EarlyBuilder : public QObject {
    Q_OBJECT

public:
    /// `finished` follows exactly once, and never from within this call.
    void start(std::deque<BuildRequest> requests, std::size_t lanes, double timeout_seconds);
    void stop();

signals:
    void progressed(const ridgeline::Progress& progress);
    void finished();

private:
    void feed(Worker& worker);

    std::deque<Worker> workers_;
    std::deque<BuildRequest> waiting_;
    std::size_t busy_ = 0;
    double timeout_seconds_ = 0;
};

} // namespace ridgeline
