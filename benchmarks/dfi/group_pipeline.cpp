#include "plane_pipeline.h"
#include "sdk/base/error.h"
#include "sdk/fft/group_fft.h"

namespace ridgeline::dfi {
namespace {

class GroupPipeline final : public PlanePipeline {
public:
    GroupPipeline(Device& device, const Geometry& geometry, std::size_t batch)
        : PlanePipeline(device, geometry, batch, Grid::transposed), items_(geometry.padded() / group_fft_held),
          kept_(divide_up(geometry.columns, items_)), roots_(device.upload(roots_of_unity(geometry.padded()))),
          halfway_(device.output<Complex>(pairs_ * kept_ * items_ * geometry.padded())) {
        build_transforms(usual_variant(PlanePipeline::axes()));
    }

    void build(const Variant& variant) override {
        PlanePipeline::build(variant);
        build_transforms(variant);
    }

    void enqueue(Queue& queue) override {
        const auto lines = [&](std::size_t count) {
            return Range({count * items_, divide_up(batch_, 2)}, {items_, 1});
        };
        for (cl_int opposed = 0; opposed <= (opposed_rows_ ? 1 : 0); ++opposed)
            queue.stage("transform-spokes", transform_spokes_, {spokes_ * pairs_ * items_, items_}, sinograms_, roots_,
                        first_row_, spoke_rows_, spoke_weights_, spoke_filter_, polar_, columns_, rows_, batch_,
                        opposed);
        enqueue_gathering(queue);
        queue.stage("invert-grid", invert_grid_, lines(length_), plane_, roots_, halfway_);
        queue.stage("invert-rows", invert_rows_, lines(columns_), halfway_, roots_, slices_, columns_, batch_);
    }

private:
    void build_transforms(const Variant& variant) {
        const Defines defines = shared_defines(variant) + Defines{{"LENGTH", length_}, {"KEPT", kept_}};
        transform_spokes_ = device_.kernel("dfi/fused.cl", "transform_spokes", defines);
        invert_grid_ = device_.kernel("dfi/fused.cl", "invert_grid", defines);
        invert_rows_ = device_.kernel("dfi/fused.cl", "invert_rows", defines);
        require_whole_line({transform_spokes_, invert_grid_, invert_rows_}, length_);
    }

    std::size_t items_;
    std::size_t kept_; ///< of a work-item's elements, those that may lie within the slice
    Buffer<Complex> roots_;
    Buffer<Complex> halfway_;
    Kernel transform_spokes_;
    Kernel invert_grid_;
    Kernel invert_rows_;
};

} // namespace

std::unique_ptr<Pipeline> make_group_pipeline(Device& device, const Geometry& geometry, std::size_t batch) {
    const std::size_t length = geometry.padded();
    if (!suits_group_fft(device.info(), length))
        throw Unsupported(QString("on a GPU, fft=fused needs rows that are padded to a power of two up to 4096, with "
                                  "room for one in a work-group; these are padded to %1")
                              .arg(length));
    return std::make_unique<GroupPipeline>(device, geometry, batch);
}

} // namespace ridgeline::dfi
