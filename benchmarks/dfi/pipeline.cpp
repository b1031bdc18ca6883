#include "pipeline.h"

#include "sdk/base/error.h"

namespace ridgeline::dfi {
namespace {

std::optional<std::size_t> cost_of(const Workspace& workspace, const Device& device, const Geometry& geometry,
                                   std::size_t batch) {
    const std::size_t total =
        workspace.total + batch * (geometry.sinogram_size() + geometry.slice_size()) * sizeof(float);
    if (workspace.largest > device.info().largest_allocation || total > device.room())
        return std::nullopt;
    return device.info().shares_host_memory ? total : 0;
}

/// With many more rows than columns, a small batch may fit the library's pipeline alone.
bool takes_lanes(Device& device, const Geometry& geometry, std::size_t batch) {
    const QString choice = device.task().text("fft");
    const bool suits = device.info().is_cpu() && geometry.gridding;
    if (choice == "fused" && !suits)
        throw Unsupported("fft=fused is for method=gridding on a CPU");
    return choice == "fused" ||
           (choice == "auto" && suits && cost_of(lane_workspace(device.info(), geometry), device, geometry, batch));
}

} // namespace

Pipeline::Pipeline(Device& device, const Geometry& geometry, std::size_t batch)
    : device_(device), columns_(static_cast<cl_int>(geometry.columns)), rows_(static_cast<cl_int>(geometry.rows())),
      length_(static_cast<cl_int>(geometry.padded())), batch_(static_cast<cl_int>(batch)),
      spoke_filter_(device.upload(spoke_filter(geometry))), corner_phases_(device.upload(corner_phases(geometry))),
      sinograms_(device.input<float>(batch * geometry.sinogram_size())),
      slices_(device.output<float>(batch * geometry.slice_size())) {}

std::unique_ptr<Pipeline> make_pipeline(Device& device, const Geometry& geometry, std::size_t batch) {
    if (!takes_lanes(device, geometry, batch))
        return make_library_pipeline(device, geometry, batch);
    device.task().resolve("fft", "fused");
    return make_lane_pipeline(device, geometry, batch);
}

std::optional<std::size_t> host_cost(Device& device, const Geometry& geometry, std::size_t batch) {
    return cost_of(takes_lanes(device, geometry, batch) ? lane_workspace(device.info(), geometry)
                                                        : library_workspace(geometry, batch),
                   device, geometry, batch);
}

} // namespace ridgeline::dfi
