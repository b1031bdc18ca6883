#pragma once

#include "acquisition.h"
#include "sdk/compute/device.h"

namespace ridgeline::mri_q {

/// Magnitudes and Q on the device.
class Pipeline {
public:
    Pipeline(Device& device, const Acquisition& acquisition);

    Axes axes() const;
    void build(const Variant& variant);
    void enqueue(Queue& queue);
    std::vector<std::complex<float>> download() const;

private:
    Device& device_;
    std::size_t sample_count_;
    std::size_t voxel_count_;
    std::size_t padded_voxels_; ///< whole vectors of any width

    Buffer<float> trajectory_;
    Buffer<float> phi_;
    Buffer<float> positions_;
    Buffer<cl_float4> samples_;
    Buffer<float> q_;

    Variant variant_;
    bool staged_ = false;
    Kernel magnitude_;
    Kernel sum_;
};

} // namespace ridgeline::mri_q
