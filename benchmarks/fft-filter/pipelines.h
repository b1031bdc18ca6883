#pragma once

#include "filter.h"
#include "sdk/compute/device.h"

namespace ridgeline::fft_filter {

/// The device's way from the planes of an image to their filtered amplitudes.
class Pipeline {
public:
    Pipeline(Device& device, const Image& image);
    virtual ~Pipeline() = default;
    Q_DISABLE_COPY_MOVE(Pipeline)

    virtual Axes axes() const = 0;
    virtual void build(const Variant& variant) = 0;
    virtual void enqueue(Queue& queue) = 0;

    void set_band(const Band& band);
    std::vector<float> download() const { return amplitude_.download(); }

protected:
    Device& device_;
    const Image& image_;
    Buffer<float> pixels_;
    Buffer<float> amplitude_;
    Buffer<cl_uint2> kept_; ///< for each |kx|, the first |ky| that is kept and how many are
};

/// The fused pipeline for a processor, in explicit vectors. Throws Unsupported at a size that it cannot do.
std::unique_ptr<Pipeline> make_lane_pipeline(Device& device, const Image& image);

/// The pipeline that the task's `fft` asks for.
std::unique_ptr<Pipeline> make_pipeline(Device& device, const Image& image);

} // namespace ridgeline::fft_filter
