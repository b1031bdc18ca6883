#pragma once

#include "tables.h"

namespace ridgeline::dfi {

/// Sinograms to slices on the device. Two real slices travel as the parts of one complex array, and up to four such
/// pairs share each gridding weight.
class Pipeline {
public:
    /// The host memory that a batch takes on this device, or nothing when the device has no room for it.
    static std::optional<std::size_t> host_cost(const Device& device, const Geometry& geometry, std::size_t batch);

    Pipeline(Device& device, const Geometry& geometry, std::size_t batch);

    Axes axes() const;
    void build(const Variant& variant);

    /// Takes `batch` sinograms, one after another.
    void upload(std::span<const float> sinograms) const { sinograms_.write(sinograms); }

    /// For a geometry that differs in its centre or its filter.
    void refilter(const Geometry& geometry) const { spoke_filter_.write(spoke_filter(geometry)); }
    void enqueue(Queue& queue);
    void download(std::span<float> slices) const { slices_.read(slices); }

private:
    Pipeline(Device& device, const Geometry& geometry, std::size_t batch, const Spokes& spokes);

    Device& device_;
    bool gridding_;
    cl_int columns_;
    cl_int rows_;
    cl_int spokes_;
    cl_int length_;
    cl_int spoke_length_;
    cl_int bins_;
    cl_int batch_;
    std::size_t pairs_;

    Buffer<Complex> directions_;
    Buffer<cl_int> first_row_;
    Buffer<cl_int> spoke_rows_;
    Buffer<float> spoke_weights_;
    Buffer<cl_int> first_in_bin_;
    Buffer<Complex> spoke_filter_;
    Buffer<Complex> corner_phases_;

    Buffer<float> sinograms_;
    Buffer<Complex> plane_; ///< first the padded rows, then the Cartesian grid
    Buffer<cl_float4> polar_;
    Buffer<float> slices_;
    Fft row_fft_;
    Fft grid_fft_;

    Variant variant_;
    Kernel pad_;
    Kernel filter_;
    Kernel grid_;
    Kernel grid_core_;
    Kernel crop_;
};

} // namespace ridgeline::dfi
