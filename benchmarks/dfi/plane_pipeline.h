#pragma once

#include "pipeline.h"

namespace ridgeline::dfi {

/// A pipeline that gathers spokes into a whole Cartesian plane, between transforms that a subclass provides. Two real
/// slices travel as the parts of one complex array, and up to four such pairs share each gridding weight.
class PlanePipeline : public Pipeline {
public:
    /// One, two or four, as the pairs of a sample make one vector.
    static std::size_t pairs_for(std::size_t batch);

    /// The elements that a pair takes in `plane_`.
    static std::size_t plane_size(const Geometry& geometry);

    Axes axes() const override;
    void build(const Variant& variant) override;

protected:
    enum class Grid { upright, transposed };

    PlanePipeline(Device& device, const Geometry& geometry, std::size_t batch, Grid grid);

    /// What every kernel of these pipelines is built with.
    Defines shared_defines(const Variant& variant) const;

    /// Takes `polar_` to `plane_`.
    void enqueue_gathering(Queue& queue);

    std::size_t pairs_;
    cl_int spoke_length_;
    cl_int spokes_ = 0;
    bool opposed_rows_ = false; ///< some spoke has rows that run both ways
    Buffer<cl_int> first_row_;
    Buffer<cl_int> spoke_rows_;
    Buffer<float> spoke_weights_;
    Buffer<cl_float4> polar_;
    Buffer<Complex> plane_; ///< with room for the padded rows, which a library transforms here

private:
    bool gridding_;
    Grid grid_;
    cl_int bins_ = 0;
    Buffer<Complex> directions_;
    Buffer<cl_int> first_in_bin_;
    Variant variant_;
    Kernel gather_;
    Kernel gather_core_;
};

} // namespace ridgeline::dfi
