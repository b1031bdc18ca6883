#include "reference.h"

#include "sdk/base/shares.h"

namespace ridgeline::convolution {
namespace {

/// clamp(index + tap - radius) for a kernel of `side` taps.
std::size_t tapped(std::size_t index, std::size_t tap, std::size_t side, std::size_t length) {
    return std::min(std::max(index + tap, side / 2) - side / 2, length - 1);
}

/// The error at one pixel, as a share of the sum of its terms' magnitudes.
double error_at(const Image& image, std::size_t channel, const Weights& weights, std::size_t x, std::size_t y,
                double got) {
    const std::span<const float> plane = image.plane(channel);
    double sum = 0;
    double magnitude = 0;
    double factors = 1;
    for (std::size_t j = 0; j < weights.height; ++j) {
        const std::size_t row = tapped(y, j, weights.height, image.height) * image.width;
        for (std::size_t i = 0; i < weights.width; ++i) {
            const double weight = weights.values[j * weights.width + i];
            const double pixel = plane[row + tapped(x, i, weights.width, image.width)];
            sum += weight * pixel;
            magnitude += std::abs(weight * pixel);
            factors += std::abs(weight) + std::abs(pixel);
        }
    }
    magnitude += 1e-30 * factors; // a device may flush a weight, a pixel or a product below 1e-38 to zero
    return std::abs(got - sum) / magnitude;
}

} // namespace

void convolve_on_host(const Image& image, const Weights& weights, std::span<float> result) {
    std::vector<float> padded(image.width + weights.width - 1);
    for (std::size_t row = 0; row < image.channels * image.height; ++row) {
        const std::span<float> sums = result.subspan(row * image.width, image.width);
        std::ranges::fill(sums, 0.0F);
        for (std::size_t j = 0; j < weights.height; ++j) {
            const std::size_t y = tapped(row % image.height, j, weights.height, image.height);
            const std::span<const float> source = image.plane(row / image.height).subspan(y * image.width);
            for (std::size_t x = 0; x < padded.size(); ++x)
                padded[x] = source[tapped(x, 0, weights.width, image.width)];
            for (std::size_t i = 0; i < weights.width; ++i) {
                const auto weight = static_cast<float>(weights.values[j * weights.width + i]);
                for (std::size_t x = 0; x < image.width; ++x)
                    sums[x] += weight * padded[x + i];
            }
        }
    }
}

Check check_convolution(const Image& image, const Weights& weights, std::span<const float> result) {
    constexpr std::size_t affordable_terms = 20'000'000;
    const std::size_t spacing =
        std::min(result.size() * weights.taps() / affordable_terms, std::min(image.width, image.height) - 1) | 1U;
    std::vector<double> errors(image.channels * image.height, std::numeric_limits<double>::infinity());
    for_each_at_once(errors.size(), [&](std::size_t row) {
        const std::span<const float> got = result.subspan(row * image.width, image.width);
        if (!std::ranges::all_of(got, [](float value) { return std::isfinite(value); }))
            return;
        const std::size_t y = row % image.height;
        double worst = 0;
        const auto visit = [&](std::size_t x) {
            worst = std::max(worst, error_at(image, row / image.height, weights, x, y, got[x]));
        };
        const std::size_t step = y == 0 || y + 1 == image.height ? 1 : spacing;
        for (std::size_t x = row % step; x < image.width; x += step)
            visit(x);
        visit(0);
        visit(image.width - 1);
        errors[row] = worst;
    });
    // Each addition rounds once, and the weights and the products a few times more.
    return {std::ranges::max(errors), static_cast<double>(weights.taps() + 8) * 0x1p-24};
}

} // namespace ridgeline::convolution
