#pragma once

#include "acquisition.h"

namespace ridgeline::mri_q {

/// Q at one voxel, in double precision.
std::complex<double> q_at(const Acquisition& acquisition, std::size_t voxel);

/// The same as a product of one plane wave for each axis: a second opinion, for checking the host itself.
std::complex<double> q_by_plane_waves(const Acquisition& acquisition, std::size_t voxel);

/// Q at voxels that are spread over the whole list, the first and the last included; at all of them, if they are few.
class Reference {
public:
    Reference(const Acquisition& acquisition, decltype(&q_at) formula);

    /// Those voxels must agree, and all others be finite.
    Check check(std::span<const std::complex<float>> q) const;

private:
    std::vector<std::size_t> voxels_;
    std::vector<std::complex<double>> wanted_;
    double tolerance_;
    double level_ = 0;
};

} // namespace ridgeline::mri_q
