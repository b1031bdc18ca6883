#pragma once

// From what a detector gave to line integrals. A sinogram is row-major with `columns` columns. A value that is
// unusable becomes NaN, until `repair` replaces it.

#include <span>
#include <vector>

namespace ridgeline::dfi {

bool all_finite(std::span<const float> values);

/// A column's counts with the beam on and no sample, and with the beam off.
struct Exposure {
    std::vector<float> flat;
    std::vector<float> dark;
};

/// The mean of each column's finite values.
std::vector<float> column_means(std::span<const float> frames, std::size_t columns);

/// The median at whichever edge has the higher one: in counts, the beam through air.
float air_level(std::span<const float> sinogram, std::size_t columns);

/// A sample darkens counts and raises attenuation, so counts are positive and highest at the edges.
bool looks_like_counts(std::span<const float> sinogram, std::size_t columns);

/// Marks columns that never change while those on both sides do.
void mark_stuck_columns(std::span<float> sinogram, std::size_t columns);

/// -log((counts - dark) / (flat - dark)). It marks counts at or below the dark, columns that answer the beam with
/// under a tenth of their neighbours' signal, and the whole of a column that fails far more often than its neighbours.
void to_attenuation(std::span<float> sinogram, const Exposure& exposure);

/// Draws a line across each run of values in a row that are not finite, since one of them would blank the whole
/// slice; a row with no finite value takes its neighbour's. Gives how many it replaced.
std::size_t repair(std::span<float> sinogram, std::size_t columns);

/// A ring is a column that is off by the same at every angle. The median step between neighbouring columns keeps
/// that, and forgets what only passes by. This takes away the narrow peaks of those steps' running sum.
void suppress_rings(std::span<float> sinogram, std::size_t columns);

} // namespace ridgeline::dfi
