#pragma once

#include "sdk/base/device_info.h"

namespace ridgeline {

/// The GFLOP/s or GIOP/s that the device's multiply-add units give at its reported clock, by type ("fp32", "fp64",
/// "int32"). A type is absent unless the driver's own answers settle the number of units: a processor's name does
/// not tell its pipes or its real clock, and drivers for AMD's newer GPUs disagree on what a compute unit is.
QMap<QString, double> theoretical_peaks(const DeviceInfo& device);

} // namespace ridgeline
