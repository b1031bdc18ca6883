#pragma once

#include "sdk/benchmark.h"

namespace ridgeline::transfer {

// Each takes the case from the task's `route`.
std::unique_ptr<DeviceJob> copy_job(Device& device, Task& task);
std::unique_ptr<DeviceJob> launch_job(Device& device, Task& task);

} // namespace ridgeline::transfer
