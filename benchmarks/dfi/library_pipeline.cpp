#include "plane_pipeline.h"

namespace ridgeline::dfi {
namespace {

class LibraryPipeline final : public PlanePipeline {
public:
    LibraryPipeline(Device& device, const Geometry& geometry, std::size_t batch)
        : PlanePipeline(device, geometry, batch, Grid::upright),
          row_fft_(device, plane_, {geometry.padded(), 1, pairs_ * geometry.rows(), Direction::forward}),
          grid_fft_(device, plane_,
                    {geometry.padded(), geometry.padded(), pairs_, Direction::inverse, geometry.columns}) {}

    void build(const Variant& variant) override {
        PlanePipeline::build(variant);
        pad_ = device_.kernel("dfi/library.cl", "pad", shared_defines(variant));
        filter_ = device_.kernel("dfi/library.cl", "filter", shared_defines(variant));
        crop_ = device_.kernel("dfi/library.cl", "crop", shared_defines(variant));
    }

    void enqueue(Queue& queue) override {
        const auto lines = [](const Kernel& kernel, std::size_t length, std::size_t count) {
            return Range({length, count}, {std::min<std::size_t>(128, kernel.largest_group), 1});
        };
        queue.stage("pad", pad_, lines(pad_, length_ / 2, pairs_ * rows_), sinograms_, plane_, columns_, rows_, length_,
                    batch_);
        row_fft_.enqueue(queue, "fft-rows");
        queue.stage("filter", filter_, lines(filter_, spoke_length_ * pairs_, spokes_), plane_, first_row_, spoke_rows_,
                    spoke_weights_, spoke_filter_, polar_, rows_, spoke_length_, length_);
        enqueue_gathering(queue);
        grid_fft_.enqueue(queue, "fft-grid");
        queue.stage("crop", crop_, lines(crop_, columns_, columns_), plane_, slices_, columns_, length_, batch_);
    }

private:
    Fft row_fft_;
    Fft grid_fft_;
    Kernel pad_;
    Kernel filter_;
    Kernel crop_;
};

} // namespace

std::unique_ptr<Pipeline> make_library_pipeline(Device& device, const Geometry& geometry, std::size_t batch) {
    return std::make_unique<LibraryPipeline>(device, geometry, batch);
}

Workspace plane_workspace(const Geometry& geometry, std::size_t batch) {
    const std::size_t pairs = PlanePipeline::pairs_for(batch);
    const std::size_t plane = pairs * PlanePipeline::plane_size(geometry) * sizeof(Complex);
    const std::size_t polar = pairs * geometry.rows() * spoke_length(geometry) * sizeof(cl_float4);
    return {2 * plane + polar, std::max(plane, polar)}; // the transforms may take a second plane
}

} // namespace ridgeline::dfi
