#include "phase_step.h"

#include "correction.h"
#include "exposure.h"

#include <numbers>

namespace ridgeline::dfi {
namespace {

/// The lines that are transformed at once: a few for a processor's cache, and enough to fill a GPU.
FftShape line_shape(const DeviceInfo& info, const Recipe& recipe, std::size_t batch) {
    const std::size_t width = fast_fft_length(recipe.columns + 2 * recipe.phase->margin());
    const std::size_t depth = recipe.depth(batch);
    const std::size_t elements = info.is_cpu() ? 1U << 20U : 1U << 22U;
    return {width, 1, depth * std::clamp<std::size_t>(elements / width / depth, 1, divide_up(recipe.rows, 2))};
}

/// What a frequency along the row gives to the row that is some way off, with the scale of the transforms. It is even
/// in both, so the layout is [distance up to height / 2][frequency up to width / 2].
std::vector<float> paganin_response(std::size_t width, std::size_t height, const Phase& phase) {
    const auto term = [&](std::size_t bin, std::size_t length) {
        const double cycles = static_cast<double>(std::min(bin, length - bin)) / static_cast<double>(length);
        const double scaled = 2 * std::numbers::pi * phase.length * cycles;
        return scaled * scaled;
    };
    const std::size_t frequencies = width / 2 + 1;
    std::vector<float> response((height / 2 + 1) * frequencies);
    HostFft fft(height, Direction::inverse);
    for (std::size_t x = 0; x < frequencies; ++x) {
        for (std::size_t y = 0; y < height; ++y)
            fft.values()[y] = 1 / (1 + term(x, width) + term(y, height)) / static_cast<double>(width * height);
        fft.execute();
        for (std::size_t distance = 0; distance <= height / 2; ++distance)
            response[distance * frequencies + x] = static_cast<float>(fft.values()[distance].real());
    }
    return response;
}

/// The host would take minutes for all projections, so it filters a few from all over the scan.
std::size_t checked_projections(const Recipe& recipe, std::size_t batch) {
    return std::clamp<std::size_t>((16U << 20U) / (recipe.window(batch) * recipe.columns), 2, 8);
}

} // namespace

PhaseStep::PhaseStep(const Workbench& bench, const Buffer<float>& input)
    : Step(bench, input, bench.batch, bench.recipe.columns), phase_(*bench.recipe.phase),
      depth_(bench.recipe.depth(count_)), pairs_(divide_up(rows_, 2)),
      height_(fast_fft_length(count_ + 2 * phase_.halo)), shape_(line_shape(bench.device.info(), bench.recipe, count_)),
      response_(paganin_response(shape_.width, height_, phase_)), lines_(bench.array<Complex>(shape_.elements())),
      sums_(bench.array<Complex>(pairs_ * count_ * shape_.width)),
      own_weights_(bench.device.input<float>(count_ * depth_ * shape_.width)),
      other_weights_(bench.device.input<float>(own_weights_.size())), fft_(bench.device, lines_, shape_) {}

Workspace PhaseStep::workspace(const DeviceInfo& info, const Recipe& recipe, std::size_t batch) {
    const FftShape shape = line_shape(info, recipe, batch);
    const std::size_t sums = divide_up(recipe.rows, 2) * batch * shape.width * sizeof(Complex);
    const std::size_t weights = batch * recipe.depth(batch) * shape.width * sizeof(float);
    const std::size_t lines = shape.elements() * sizeof(Complex);
    return {sums + 2 * weights + 2 * lines, std::max(sums, lines)}; // a library may need the lines twice
}

std::size_t PhaseStep::host_bytes(const Recipe& recipe, std::size_t batch) {
    const std::size_t width = recipe.columns + 2 * recipe.phase->margin();
    const std::size_t response = (batch / 2 + recipe.phase->halo + 1) * width / 2;
    return (response + recipe.window(batch) * (checked_projections(recipe, batch) * recipe.columns + width)) *
           sizeof(float);
}

// Line y of the filter is the detector row y - halo from the first slice's. Past the window, its last row goes on.
std::vector<float> PhaseStep::weights_of(const RowRange& part) const {
    const std::size_t width = shape_.width;
    std::vector<float> weights(own_weights_.size());
    std::vector<double> sums((width / 2 + 1) * depth_);
    for (std::size_t slice = 0; slice < count_; ++slice) {
        std::ranges::fill(sums, 0);
        for (std::size_t y = 0; y < height_; ++y) {
            const std::size_t row = std::min(std::max(first_slice_ + y, phase_.halo) - phase_.halo, window_.end - 1);
            if (row < part.first || row >= part.end)
                continue;
            const std::size_t ahead = (y + height_ - phase_.halo - slice) % height_;
            const float* response = &response_[std::min(ahead, height_ - ahead) * (width / 2 + 1)];
            const auto sum = std::span(sums).subspan((row - part.first) * (width / 2 + 1), width / 2 + 1);
            std::transform(sum.begin(), sum.end(), response, sum.begin(), std::plus());
        }
        for (std::size_t sinogram = 0; sinogram < depth_; ++sinogram)
            for (std::size_t x = 0; x < width; ++x)
                weights[(slice * depth_ + sinogram) * width + x] =
                    static_cast<float>(sums[sinogram * (width / 2 + 1) + std::min(x, width - x)]);
    }
    return weights;
}

void PhaseStep::begin(const RawBatch& raw, bool checked) {
    window_ = raw.window;
    first_slice_ = raw.rows.first + raw.lead;
    begun_ = false;
    own_weights_.write(weights_of(raw.rows));
    witnessed_.clear();
    if (checked)
        for (const std::size_t row : spread_sample(rows_, checked_projections(bench_.recipe, count_)))
            witnessed_[row].resize(window_.size() * columns_);
}

void PhaseStep::add(Queue& queue, const RowRange& part) {
    witness(part);
    other_weights_.write(weights_of(part));
    gather(queue, other_weights_);
    begun_ = true;
}

void PhaseStep::gather(Queue& queue, const Buffer<float>& weights) {
    const auto width = static_cast<cl_int>(shape_.width);
    const auto depth = static_cast<cl_int>(depth_);
    const std::size_t at_once = shape_.batch / depth_;
    for (std::size_t pair = 0; pair < pairs_; pair += at_once) {
        const auto first = static_cast<cl_int>(pair);
        queue.stage("phase", pad_, groups_.lines(shape_.batch), input_, lines_, columns_, rows_, depth, width, first);
        fft_.enqueue(queue, "phase");
        queue.stage("phase", filter_, groups_.lines(std::min(at_once, pairs_ - pair) * count_), lines_, weights, sums_,
                    depth, static_cast<cl_int>(count_), width / 4, first, begun_ ? 1 : 0);
    }
}

void PhaseStep::enqueue(Queue& queue) {
    gather(queue, own_weights_);
    const auto width = static_cast<cl_int>(shape_.width);
    const std::size_t lines = pairs_ * count_;
    for (std::size_t line = 0; line < lines; line += shape_.batch) {
        const auto first = static_cast<cl_int>(line);
        queue.stage("phase", conjugate_, groups_.lines(shape_.batch), sums_, lines_, width, first,
                    static_cast<cl_int>(lines));
        fft_.enqueue(queue, "phase");
        queue.stage("phase", crop_, groups_.lines(std::min(shape_.batch, lines - line)), lines_, output_, columns_,
                    rows_, static_cast<cl_int>(count_), width, first, Phase::least_transmission);
    }
}

void PhaseStep::witness(const RowRange& part) {
    for (auto& [row, lines] : witnessed_)
        for (std::size_t index = 0; index < part.size(); ++index)
            input_.read(std::span(lines).subspan((part.first + index - window_.first) * columns_, columns_),
                        (index * rows_ + row) * columns_);
}

Check PhaseStep::check(const RawBatch& raw, CheckRoom& /*room*/) {
    witness(raw.rows);
    Check check;
    std::vector<float> got(count_ * columns_);
    for (const auto& [row, lines] : std::exchange(witnessed_, {})) {
        for (std::size_t slice = 0; slice < count_; ++slice)
            output_.read(std::span(got).subspan(slice * columns_, columns_), (slice * rows_ + row) * columns_);
        // Two projections share a transform, and its rounding is that of the open beam.
        check = compare(got, retrieve_phase(lines, columns_, phase_, first_slice_ - window_.first, count_),
                        step_tolerance, 1);
        if (!check.passed())
            return check;
    }
    std::vector<float> sinogram(bench_.recipe.sinogram_size());
    for (std::size_t slice = 0; slice < count_; ++slice) {
        output_.read(sinogram, slice * sinogram.size());
        if (!all_finite(sinogram))
            return {.tolerance = step_tolerance};
    }
    return check;
}

} // namespace ridgeline::dfi
