#include "pipeline.h"
#include "sdk/fft/lane_fft.h"

#include <numbers>

namespace ridgeline::dfi {
namespace {

// kernels/dfi/lanes.cl describes the layouts.
constexpr std::size_t tile_columns = 16;
constexpr std::size_t band_rows = 4;
constexpr std::size_t line_margin = 5; // for a window to overhang, and to keep columns out of one cache set

/// As the kernels declare it.
struct LaneSpoke {
    cl_float u = 0;
    cl_float v = 0;
    cl_float weight = 0;
    cl_int row = 0;
};

/// A spoke for each row, folded into the right half of the Fourier plane and sorted by angle.
std::vector<LaneSpoke> lane_spokes(Geometry geometry) {
    // The upper half plane of the transposed slice is the right half of this one's.
    for (double& angle : geometry.angles)
        angle = -angle - std::numbers::pi / 2;
    const Spokes spokes(geometry);
    std::vector<LaneSpoke> list;
    for (std::size_t spoke = 0; spoke < spokes.directions.size(); ++spoke)
        for (cl_int member = spokes.first_row[spoke]; member < spokes.first_row[spoke + 1]; ++member)
            list.push_back({spokes.directions[spoke].imag(), spokes.directions[spoke].real(), spokes.weights[spoke],
                            spokes.rows[member]});
    return list;
}

/// The elements of each array.
struct LaneSizes {
    LaneSizes(const DeviceInfo& info, const Geometry& geometry)
        : tilers(std::min<std::size_t>(info.compute_units, divide_up(geometry.padded() / 2 + 1, tile_columns))),
          polar(geometry.rows() * (geometry.highest_frequency() + 1)),
          half(divide_up(geometry.columns, band_rows) * band_rows * (geometry.padded() / 2 + 1)),
          scratch(tilers * (tile_columns + 1) * (geometry.padded() + line_margin)) {}

    std::size_t tilers; ///< the work-items that have a tile each
    std::size_t polar;
    std::size_t half;
    std::size_t scratch;
};

class LanePipeline final : public Pipeline {
public:
    LanePipeline(Device& device, const Geometry& geometry, std::size_t batch)
        : Pipeline(device, geometry, batch), sizes_(device.info(), geometry),
          spokes_(device.upload(lane_spokes(geometry))), roots_(device.upload(roots_of_unity(geometry.padded()))),
          places_(device.upload(lane_fft_places(geometry.padded()))), polar_(device.output<cl_float16>(sizes_.polar)),
          half_(device.output<cl_float16>(sizes_.half)), scratch_(device.scratch<cl_float16>(sizes_.scratch)),
          next_tile_(device.output<cl_uint>(1)) {}

    /// For the rows, each compute unit has SHARES work-items: more even out a busy core.
    Axes axes() const override { return {{"SHARES", {4, 1}}}; }

    void build(const Variant& variant) override {
        items_ = std::min(variant.count("SHARES") * device_.info().compute_units, sizes_.tilers * tile_columns);
        const Defines defines =
            window_polynomials() + lane_fft_defines({static_cast<std::size_t>(length_)}) +
            Defines{
                {"TILE", tile_columns}, {"BAND", band_rows}, {"LINE_MARGIN", line_margin}, {"MARGIN", spoke_margin}};
        transform_ = device_.kernel("dfi/lanes.cl", "transform_rows", defines);
        grid_ = device_.kernel("dfi/lanes.cl", "grid_columns", defines);
        invert_ = device_.kernel("dfi/lanes.cl", "invert_rows", defines);
    }

    void enqueue(Queue& queue) override {
        queue.stage("transform-rows", transform_, {items_, 1}, sinograms_, spokes_, spoke_filter_, roots_, places_,
                    polar_, scratch_, next_tile_, columns_, rows_, length_, batch_);
        queue.stage("grid-columns", grid_, {sizes_.tilers, 1}, polar_, spokes_, corner_phases_, roots_, places_, half_,
                    scratch_, next_tile_, columns_, rows_, length_);
        queue.stage("invert-rows", invert_, {items_, 1}, half_, roots_, places_, slices_, scratch_, columns_, length_,
                    batch_);
    }

private:
    LaneSizes sizes_;
    Buffer<LaneSpoke> spokes_;
    Buffer<Complex> roots_;
    Buffer<cl_uint> places_;
    Buffer<cl_float16> polar_;
    Buffer<cl_float16> half_;
    Buffer<cl_float16> scratch_;
    Buffer<cl_uint> next_tile_;
    std::size_t items_ = 1;
    Kernel transform_;
    Kernel grid_;
    Kernel invert_;
};

} // namespace

std::unique_ptr<Pipeline> make_lane_pipeline(Device& device, const Geometry& geometry, std::size_t batch) {
    return std::make_unique<LanePipeline>(device, geometry, batch);
}

Workspace lane_workspace(const DeviceInfo& info, const Geometry& geometry) {
    const LaneSizes sizes(info, geometry);
    return {(sizes.polar + sizes.half + sizes.scratch) * sizeof(cl_float16),
            std::max({sizes.polar, sizes.half, sizes.scratch}) * sizeof(cl_float16)};
}

} // namespace ridgeline::dfi
