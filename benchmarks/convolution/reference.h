#pragma once

#include "sdk/check.h"
#include "sdk/formats/image.h"
#include "weights.h"

namespace ridgeline::convolution {

/// The `host` baseline: for each tap, adds a shifted row to a row of sums.
void convolve_on_host(const Image& image, const Weights& weights, std::span<float> result);

/// Holds `result` against the definition in float64: every pixel of a small job, and of a large one the edges and a
/// lattice that meets every row and column. No pixel may be left unwritten.
Check check_convolution(const Image& image, const Weights& weights, std::span<const float> result);

} // namespace ridgeline::convolution
