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
    struct Stretch {
        std::size_t first;
        std::size_t count;
    };

    /// The voxels of one work-group.
    std::size_t block() const { return group_ * width_; }
    void enqueue(Queue& queue, Stretch blocks, Stretch samples);

    Device& device_;
    std::size_t sample_count_;
    std::size_t voxel_count_;
    std::size_t padded_voxels_; ///< whole vectors of any width

    Buffer<float> trajectory_;
    Buffer<float> phi_;
    Buffer<float> positions_;
    Buffer<cl_float4> samples_;
    Buffer<float> q_;
    Buffer<float> rests_;

    std::size_t width_ = 1;
    std::size_t group_ = 1;
    std::size_t groups_ = 1; ///< the most that share a staged launch
    bool staged_ = false;
    Kernel magnitude_;
    Kernel sum_;
    Kernel add_rests_;
};

} // namespace ridgeline::mri_q
