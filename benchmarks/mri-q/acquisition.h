#pragma once

#include "sdk/job.h"
#include "sdk/task.h"

namespace ridgeline::mri_q {

/// K-space samples and voxels. Each array holds one coordinate of all points, then the next, as Parboil's files do.
struct Acquisition {
    std::vector<float> trajectory; ///< kx, ky, kz
    std::vector<float> phi;        ///< real parts, imaginary parts
    std::vector<float> positions;  ///< x, y, z
    std::size_t side = 0;          ///< of the generated cube, x running fastest; 0 where no grid is known

    std::size_t samples() const { return phi.size() / 2; }
    std::size_t voxels() const { return positions.size() / 3; }

    double k(std::size_t axis, std::size_t sample) const { return trajectory[axis * samples() + sample]; }
    double position(std::size_t axis, std::size_t voxel) const { return positions[axis * voxels() + voxel]; }

    /// |phi|^2
    double weight(std::size_t sample) const {
        return std::norm(std::complex<double>(phi[sample], phi[samples() + sample]));
    }

    /// A bound on any phase and on its partial sums, in radians.
    double largest_phase() const;

    Work work() const;
};

/// The user's file or the spiral, cut to `samples`. Throws InputError for a file that floats cannot do justice to.
Acquisition load_acquisition(Task& task);

} // namespace ridgeline::mri_q
