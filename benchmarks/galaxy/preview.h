#pragma once

#include "encounter.h"
#include "sdk/base/preview.h"

namespace ridgeline::galaxy {

/// The stars as on a long exposure, from a direction in degrees: `pitch` is the angle above the orbit's plane.
Preview preview_of(const Bodies& bodies, double yaw, double pitch, double time);

} // namespace ridgeline::galaxy
