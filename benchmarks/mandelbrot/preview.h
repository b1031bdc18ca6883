#pragma once

#include "view.h"

namespace ridgeline::mandelbrot {

/// Colours the smooth count, and leaves the set dark. A view that lies wholly inside shows where the orbits ended.
Preview preview_of(const View& view, std::span<const Escape> escapes);

} // namespace ridgeline::mandelbrot
