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

} // namespace

std::optional<std::size_t> Pipeline::host_cost(const Device& device, const Geometry& geometry, std::size_t batch) {
    const std::size_t plane = pairs_for(batch) * plane_size(geometry) * sizeof(Complex);
    const std::size_t polar = pairs_for(batch) * geometry.rows() * spoke_length(geometry) * sizeof(cl_float4);
    const std::size_t ends = batch * (geometry.sinogram_size() + geometry.slice_size()) * sizeof(float);
    const std::size_t total = 2 * plane + polar + ends; // an FFT library may take a second plane for itself
    if (std::max(plane, polar) > device.info().largest_allocation || total > device.room())
        return std::nullopt;
    return device.info().shares_host_memory ? total : 0;
}

Pipeline::Pipeline(Device& device, const Geometry& geometry, std::size_t batch)
    : Pipeline(device, geometry, batch, Spokes(geometry)) {}

Pipeline::Pipeline(Device& device, const Geometry& geometry, std::size_t batch, const Spokes& spokes)
    : device_(device), gridding_(geometry.gridding), columns_(static_cast<cl_int>(geometry.columns)),
      rows_(static_cast<cl_int>(geometry.rows())), spokes_(static_cast<cl_int>(spokes.directions.size())),
      length_(static_cast<cl_int>(geometry.padded())), spoke_length_(static_cast<cl_int>(spoke_length(geometry))),
      bins_(spokes.bins), batch_(static_cast<cl_int>(batch)), pairs_(pairs_for(batch)),
      directions_(device.upload(spokes.directions)), first_row_(device.upload(spokes.first_row)),
      spoke_rows_(device.upload(spokes.rows)), spoke_weights_(device.upload(spokes.weights)),
      first_in_bin_(device.upload(spokes.first_in_bin)), spoke_filter_(device.upload(spoke_filter(geometry))),
      corner_phases_(device.upload(corner_phases(geometry))),
      sinograms_(device.input<float>(batch * geometry.sinogram_size())),
      plane_(device.output<Complex>(pairs_ * plane_size(geometry))),
      polar_(device.output<cl_float4>(pairs_ * spokes.directions.size() * spoke_length(geometry))),
      slices_(device.output<float>(batch * geometry.slice_size())),
      row_fft_(device, plane_, {geometry.padded(), 1, pairs_ * geometry.rows(), Direction::forward}),
      grid_fft_(device, plane_, {geometry.padded(), geometry.padded(), pairs_, Direction::inverse, geometry.columns}) {}

/// SPLIT work-items share a cell's pairs, and a work-group is TILE_WIDTH x TILE_HEIGHT work-items.
Axes Pipeline::axes() const {
    if (device_.info().is_cpu())
        return {{"SPLIT", {1}}, {"TILE_WIDTH", {32, 8}}, {"TILE_HEIGHT", {8}}, {"CORE", {0}}};
    Axis split{"SPLIT", {}};
    for (const std::size_t count : {2, 1, 4})
        if (count <= pairs_)
            split.values.emplace_back(count);
    return {split, {"TILE_WIDTH", {32, 16, 8}}, {"TILE_HEIGHT", {4, 8, 2}}, {"CORE", {gridding_ ? core_radius : 0}}};
}

void Pipeline::build(const Variant& variant) {
    variant_ = variant;
    const Defines defines =
        window_polynomials() +
        Defines{{"GRIDDING", gridding_},           {"PAIRS", pairs_},
                {"SPLIT", variant.count("SPLIT")}, {"PART_FLOATS", 4 * pairs_ / variant.count("SPLIT")},
                {"CORE", variant.count("CORE")},   {"CORE_GROUP", core_group},
                {"MARGIN", spoke_margin}};
    const auto kernel = [&](const char* name) { return device_.kernel("dfi/pipeline.cl", name, defines); };
    pad_ = kernel("pad");
    filter_ = kernel("filter");
    grid_ = kernel(gridding_ ? "grid" : "resample");
    crop_ = kernel("crop");
    if (variant.count("CORE") > 0)
        grid_core_ = kernel("grid_core");
}

void Pipeline::enqueue(Queue& queue) {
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

} // namespace ridgeline::dfi
