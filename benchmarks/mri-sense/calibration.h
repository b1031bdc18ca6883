#pragma once

#include "mri/kspace.h"

namespace ridgeline::mri_sense {

/// What ESPIRiT (Uecker and others, 2014) learns from the middle of k-space. At each pixel, the sensitivities are the
/// first eigenvector of a Hermitian matrix of coils by coils, whose elements are these Fourier series.
struct Calibration {
    static constexpr std::size_t least_side = 8;

    /// The power method takes this many rounds, with `shift` added to the eigenvalues.
    static constexpr int rounds = 30;
    static constexpr double shift = 1.0 / 16;

    /// From a block in the middle of centred k-space, of at most `side` rows and columns that were all sampled.
    /// Throws InputError, which names `source`, where that is too small.
    static Calibration learn(const mri::Kspace& kspace, std::size_t side, const QString& source);

    /// Only `rows` and `columns`, with the same error. That takes no time.
    static Calibration region_of(const mri::Kspace& kspace, std::size_t side, const QString& source);

    std::size_t rows = 0; ///< of that block
    std::size_t columns = 0;
    std::size_t terms = 0;       ///< along each axis, with the constant one in the middle
    std::vector<Complex> series; ///< for each element of the lower triangle, row by row: [term in x][term in y]
    std::vector<Complex> start;  ///< the strongest mixture of the coils
};

} // namespace ridgeline::mri_sense
