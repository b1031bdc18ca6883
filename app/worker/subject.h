#pragma once

#include "sdk/benchmark.h"

namespace ridgeline {

/// A job under the clock, whether a device or the host runs it.
class Subject {
public:
    Subject() = default;
    virtual ~Subject() = default;
    Q_DISABLE_COPY_MOVE(Subject)

    virtual Job& job() = 0;

    /// Seconds from the start of `iterations` until all of them have finished.
    virtual double time(std::size_t iterations) = 0;

    virtual Axes axes() const { return {}; }
    virtual void build(const Variant& /*variant*/) {}
    virtual void poison() {}

    /// What `time` costs by itself.
    virtual double timer_cost() { return time(0); }

    /// Runs one iteration, and gives its stages.
    virtual std::vector<Stage> profile() { return {{"compute", time(1)}}; }
};

std::unique_ptr<Subject> device_subject(const Benchmark& benchmark, const DeviceInfo& info, const cl::Context& context,
                                        Task& task);
std::unique_ptr<Subject> host_subject(const Benchmark& benchmark, Task& task);

} // namespace ridgeline
