#pragma once

#include "reference.h"

namespace ridgeline::mri_tv {

/// The iteration on the device, for all coils at once: two kernels and two transforms a step.
class Pipeline {
public:
    Pipeline(Device& device, const Problem& problem);

    Axes axes() const;
    void build(const Variant& variant);

    /// Enqueues the steps from `first` up to `end`, then the magnitude. Step 0 starts afresh; any other goes on from
    /// where the last call ended.
    void enqueue(Queue& queue, std::size_t first, std::size_t end);

    /// The same on the device's own queue, for looking at the steps between.
    void run(std::size_t first, std::size_t end) { enqueue(device_.queue(), first, end); }

    std::vector<float> magnitude() const { return magnitude_.download(); }
    std::vector<Plane> images() const;
    State state(std::size_t coil) const;

private:
    Plane download(const Buffer<Complex>& planes, std::size_t coil) const;

    Device& device_;
    const Problem& problem_;

    Buffer<Complex> measured_;
    Buffer<cl_uchar> mask_;
    Buffer<float> laplacian_;
    Buffer<float> shares_;

    Buffer<Complex> target_;
    Buffer<Complex> image_;
    Buffer<Complex> source_;
    Buffer<cl_float4> bregman_;
    Buffer<cl_float4> next_bregman_; ///< neighbours read the old values, so the two swap at each step
    Buffer<float> magnitude_;
    Fft forward_;
    Fft inverse_;

    Variant variant_;
    Kernel start_;
    Kernel shrink_;
    Kernel solve_;
    Kernel combine_;
};

} // namespace ridgeline::mri_tv
