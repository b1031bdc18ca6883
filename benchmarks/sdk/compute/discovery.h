#pragma once

#include "sdk/base/device_info.h"
#include "sdk/compute/opencl.h"

namespace ridgeline {

/// Every device of every platform that the loader shows this process. `id` and `library` are left to the runner.
std::vector<DeviceInfo> discover_devices();

/// The device that `info` describes. Throws Error when another one has taken its place, and Unsupported when it cannot
/// run OpenCL 1.2 kernels.
cl::Device find_device(const DeviceInfo& info);

} // namespace ridgeline
