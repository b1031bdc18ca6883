#include "pipelines.h"
#include "sdk/base/error.h"
#include "sdk/fft/fft.h"
#include "sdk/fft/lane_fft.h"

namespace ridgeline::fft_filter {
namespace {

std::vector<Complex> roots_for(const Image& image) {
    std::vector<Complex> roots = roots_of_unity(image.width);
    std::ranges::copy(roots_of_unity(image.height), std::back_inserter(roots));
    return roots;
}

std::vector<cl_uint> order_for(const Image& image) {
    std::vector<cl_uint> order = lane_fft_places(image.width);
    for (const std::size_t ky : lane_fft_bins(image.height))
        order.push_back(std::min(ky, image.height - ky));
    return order;
}

/// kernels/fft-filter/lanes.cl describes the layouts.
class LanePipeline final : public Pipeline {
public:
    static constexpr std::size_t band = 2 * fft_lanes;

    LanePipeline(Device& device, const Image& image)
        : Pipeline(device, image), all_bands_(image.channels * divide_up(image.height, band)),
          all_strips_(image.channels * divide_up(image.width / 2 + 1, fft_lanes)),
          roots_(device.upload(roots_for(image))), order_(device.upload(order_for(image))),
          bins_(device.output<cl_float16>(all_strips_ * divide_up(image.height, band) * band)) {}

    /// Each compute unit has SHARES work-items: more even out a busy core.
    Axes axes() const override { return {{"SHARES", {4, 1}}}; }

    void build(const Variant& variant) override {
        items_ = variant.count("SHARES") * device_.info().compute_units;
        scratch_ = {};
        scratch_ = device_.output<cl_float16>(std::min<std::size_t>(items_, all_bands_) * (image_.width + band));
        const Defines defines = lane_fft_defines({image_.width, image_.height});
        transform_ = device_.kernel("fft-filter/lanes.cl", "transform_bands", defines);
        filter_ = device_.kernel("fft-filter/lanes.cl", "filter_strips", defines);
        invert_ = device_.kernel("fft-filter/lanes.cl", "invert_bands", defines);
    }

    void enqueue(Queue& queue) override {
        const auto width = static_cast<cl_uint>(image_.width);
        const auto height = static_cast<cl_uint>(image_.height);
        const Range bands(std::min<std::size_t>(items_, all_bands_), 1);
        queue.stage("transform-rows", transform_, bands, pixels_, roots_, order_, bins_, scratch_, width, height,
                    all_bands_);
        queue.stage("filter-columns", filter_, {items_, 1}, bins_, roots_, order_, kept_, width, height, all_strips_,
                    0.5F / static_cast<float>(image_.pixels()));
        queue.stage("invert-rows", invert_, bands, bins_, roots_, order_, amplitude_, scratch_, width, height,
                    all_bands_);
    }

private:
    cl_uint all_bands_;
    cl_uint all_strips_;
    Buffer<Complex> roots_;
    Buffer<cl_uint> order_;
    Buffer<cl_float16> bins_;
    Buffer<cl_float16> scratch_;
    std::size_t items_ = 1;
    Kernel transform_;
    Kernel filter_;
    Kernel invert_;
};

} // namespace

std::unique_ptr<Pipeline> make_lane_pipeline(Device& device, const Image& image) {
    if (!suits_lane_fft(image.width) || !suits_lane_fft(image.height))
        throw Unsupported(QString("fft=fused needs sides with no prime factor above %1").arg(largest_lane_radix));
    return std::make_unique<LanePipeline>(device, image);
}

} // namespace ridgeline::fft_filter
