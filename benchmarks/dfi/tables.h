#pragma once

// What the host works out once, in double precision, for the kernels in kernels/dfi/.

#include "geometry.h"
#include "sdk/fft/fft.h"

namespace ridgeline::dfi {

/// A spoke holds frequencies from -margin on, so that a cell near the origin can reach across it.
constexpr std::size_t spoke_margin = 4;

/// Samples in one spoke: the margin, frequencies up to Nyquist, and zeros for a window to overhang.
inline std::size_t spoke_length(const Geometry& geometry) {
    return geometry.padded() / 2 + 2 * spoke_margin;
}

/// The projections as spokes through the origin of the Fourier plane, folded into its upper half and sorted by angle.
struct Spokes {
    explicit Spokes(const Geometry& geometry);

    std::vector<Complex> directions;
    std::vector<float> weights; ///< for each of a spoke's rows

    /// Spoke s sums the sinogram's rows from rows[first_row[s]] up to rows[first_row[s + 1]]. A row that folding
    /// reversed is given by its complement.
    std::vector<cl_int> first_row{0};
    std::vector<cl_int> rows;

    /// The first spoke at or past each of many equal steps of the pseudo-angle 1 - x / (|x| + y), which rises from
    /// 0 to 2 over the half turn. It finds the spokes near a cell with no trigonometry, however uneven they are.
    std::vector<cl_int> first_in_bin;
    cl_int bins = 0;
};

/// For each sample of a spoke: the frequency response, and the phase that moves the axis to 0.
std::vector<Complex> spoke_filter(const Geometry& geometry);

/// For the cells with u + v from -L/2 on: the phase that moves the slice's first pixel to the grid's corner.
std::vector<Complex> corner_phases(const Geometry& geometry);

/// WINDOW(q) and WINDOW_TRANSFORM(s) as polynomials. The window is Kaiser-Bessel, round, 4 cells wide, less its
/// value at the rim: I0(beta sqrt(q)) - 1 with q = 1 - (distance / 2)^2. s is the squared frequency in cycles a cell.
Defines window_polynomials();

} // namespace ridgeline::dfi
