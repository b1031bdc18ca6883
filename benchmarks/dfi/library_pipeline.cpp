#include "pipeline.h"

#include <bit>

namespace ridgeline::dfi {
namespace {

/// Cells this near the origin meet hundreds of spokes, so on a GPU each gets a work-group instead of a work-item.
constexpr std::size_t core_radius = 16;
constexpr std::size_t core_group = 64;

/// One, two or four, as the pairs of a sample make one vector.
std::size_t pairs_for(std::size_t batch) {
    return std::bit_ceil(divide_up(batch, 2));
}

std::size_t plane_size(const Geometry& geometry) {
    return std::max(geometry.padded(), geometry.rows()) * geometry.padded();
}

/// Two real slices travel as the parts of one complex array, and up to four such pairs share each gridding weight.
class LibraryPipeline final : public Pipeline {
public:
    LibraryPipeline(Device& device, const Geometry& geometry, std::size_t batch, const Spokes& spokes);

    Axes axes() const override;
    void build(const Variant& variant) override;
    void enqueue(Queue& queue) override;

private:
    bool gridding_;
    cl_int spokes_;
    cl_int spoke_length_;
    cl_int bins_;
    std::size_t pairs_;

    Buffer<Complex> directions_;
    Buffer<cl_int> first_row_;
    Buffer<cl_int> spoke_rows_;
    Buffer<float> spoke_weights_;
    Buffer<cl_int> first_in_bin_;

    Buffer<Complex> plane_; ///< first the padded rows, then the Cartesian grid
    Buffer<cl_float4> polar_;
    Fft row_fft_;
    Fft grid_fft_;

    Variant variant_;
    Kernel pad_;
    Kernel filter_;
    Kernel grid_;
    Kernel grid_core_;
    Kernel crop_;
};

LibraryPipeline::LibraryPipeline(Device& device, const Geometry& geometry, std::size_t batch, const Spokes& spokes)
    : Pipeline(device, geometry, batch), gridding_(geometry.gridding),
      spokes_(static_cast<cl_int>(spokes.directions.size())),
      spoke_length_(static_cast<cl_int>(spoke_length(geometry))), bins_(spokes.bins), pairs_(pairs_for(batch)),
      directions_(device.upload(spokes.directions)), first_row_(device.upload(spokes.first_row)),
      spoke_rows_(device.upload(spokes.rows)), spoke_weights_(device.upload(spokes.weights)),
      first_in_bin_(device.upload(spokes.first_in_bin)), plane_(device.output<Complex>(pairs_ * plane_size(geometry))),
      polar_(device.output<cl_float4>(pairs_ * spokes.directions.size() * spoke_length(geometry))),
      row_fft_(device, plane_, {geometry.padded(), 1, pairs_ * geometry.rows(), Direction::forward}),
      grid_fft_(device, plane_, {geometry.padded(), geometry.padded(), pairs_, Direction::inverse, geometry.columns}) {}

/// SPLIT work-items share a cell's pairs, and a work-group is TILE_WIDTH x TILE_HEIGHT work-items.
Axes LibraryPipeline::axes() const {
    if (device_.info().is_cpu())
        return {{"SPLIT", {1}}, {"TILE_WIDTH", {32, 8}}, {"TILE_HEIGHT", {8}}, {"CORE", {0}}};
    Axis split{"SPLIT", {}};
    for (const std::size_t count : {2, 1, 4})
        if (count <= pairs_)
            split.values.emplace_back(count);
    return {split, {"TILE_WIDTH", {32, 16, 8}}, {"TILE_HEIGHT", {4, 8, 2}}, {"CORE", {gridding_ ? core_radius : 0}}};
}

void LibraryPipeline::build(const Variant& variant) {
    variant_ = variant;
    const Defines defines =
        window_polynomials() +
        Defines{{"GRIDDING", gridding_},           {"PAIRS", pairs_},
                {"SPLIT", variant.count("SPLIT")}, {"PART_FLOATS", 4 * pairs_ / variant.count("SPLIT")},
                {"CORE", variant.count("CORE")},   {"CORE_GROUP", core_group},
                {"MARGIN", spoke_margin}};
    const auto kernel = [&](const char* name) { return device_.kernel("dfi/library.cl", name, defines); };
    pad_ = kernel("pad");
    filter_ = kernel("filter");
    grid_ = kernel(gridding_ ? "grid" : "resample");
    crop_ = kernel("crop");
    if (variant.count("CORE") > 0)
        grid_core_ = kernel("grid_core");
}

void LibraryPipeline::enqueue(Queue& queue) {
    const auto columns = static_cast<std::size_t>(columns_);
    const auto rows = static_cast<std::size_t>(rows_);
    const auto length = static_cast<std::size_t>(length_);
    const auto line = [](const Kernel& kernel) {
        return Range::Extent{std::min<std::size_t>(128, kernel.largest_group), 1};
    };
    const auto gather = [&](Kernel& kernel, const Range& range) {
        queue.stage(gridding_ ? "grid" : "resample", kernel, range, polar_, directions_, first_in_bin_, corner_phases_,
                    plane_, spokes_, spoke_length_, bins_, length_);
    };

    queue.stage("pad", pad_, {{length / 2, pairs_ * rows}, line(pad_)}, sinograms_, plane_, columns_, rows_, length_,
                batch_);
    row_fft_.enqueue(queue, "fft-rows");
    queue.stage("filter", filter_, {{spoke_length_ * pairs_, directions_.size()}, line(filter_)}, plane_, first_row_,
                spoke_rows_, spoke_weights_, spoke_filter_, polar_, rows_, spoke_length_, length_);
    if (const std::size_t core = variant_.count("CORE"); core > 0)
        gather(grid_core_, {{2 * core * core_group, core}, {core_group, 1}});
    gather(grid_, {{length * variant_.count("SPLIT"), length / 2},
                   {variant_.count("TILE_WIDTH"), variant_.count("TILE_HEIGHT")}});
    grid_fft_.enqueue(queue, "fft-grid");
    queue.stage("crop", crop_, {{columns, columns}, line(crop_)}, plane_, slices_, columns_, length_, batch_);
}

} // namespace

std::unique_ptr<Pipeline> make_library_pipeline(Device& device, const Geometry& geometry, std::size_t batch) {
    return std::make_unique<LibraryPipeline>(device, geometry, batch, Spokes(geometry));
}

Workspace library_workspace(const Geometry& geometry, std::size_t batch) {
    const std::size_t plane = pairs_for(batch) * plane_size(geometry) * sizeof(Complex);
    const std::size_t polar = pairs_for(batch) * geometry.rows() * spoke_length(geometry) * sizeof(cl_float4);
    return {2 * plane + polar, std::max(plane, polar)}; // an FFT library may take a second plane for itself
}

} // namespace ridgeline::dfi
