#include "display.h"

namespace ridgeline::mri_tv {
namespace {

std::vector<float> zero_filled(const Problem& problem) {
    const std::size_t pixels = problem.pixels();
    const double unitary = 1 / std::sqrt(static_cast<double>(pixels));
    HostFft inverse(problem.shape.width, problem.shape.height, Direction::inverse);
    std::vector<Plane> images(problem.coils());
    for (std::size_t coil = 0; coil < images.size(); ++coil) {
        for (std::size_t index = 0; index < pixels; ++index)
            inverse.values()[index] = unitary * std::complex<double>(problem.measured[coil * pixels + index]);
        inverse.execute();
        images[coil].assign(inverse.values().begin(), inverse.values().end());
    }
    return combine_coils(problem, images);
}

} // namespace

Display::Display(const Problem& problem)
    : problem_(problem), forward_(problem.shape.width, problem.shape.height, Direction::forward) {
    std::vector<float> mask(problem.pixels());
    for (std::size_t index = 0; index < problem.mask.size(); ++index)
        if (problem.mask[index] != 0)
            mask[centred(problem.shape, index % mask.size())] = 1;
    const double percent = 100 * static_cast<double>(std::ranges::count(mask, 1)) / static_cast<double>(mask.size());
    inputs_.push_back(picture("Mask", std::move(mask), QString("%1% of k-space").arg(percent, 0, 'f', 1)));
    const std::vector<float> start = zero_filled(problem);
    inputs_.push_back(picture("Zero-filled", start, with_psnr("Missing samples taken as zero", start)));
}

Preview Display::preview(std::size_t steps_done, const std::vector<Plane>& images, std::vector<float> magnitude) {
    const QString caption = with_psnr(
        QString("Iteration %1 of %2, residual %3").arg(steps_done).arg(problem_.steps).arg(residual(images), 0, 'e', 1),
        magnitude);
    Preview preview = inputs_;
    preview.push_back(picture("Image", std::move(magnitude), caption));
    return preview;
}

Picture Display::picture(const QString& title, std::vector<float> values, const QString& caption) const {
    return {title, static_cast<int>(problem_.shape.width), static_cast<int>(problem_.shape.height), std::move(values),
            caption};
}

QString Display::with_psnr(const QString& caption, std::span<const float> magnitude) const {
    if (problem_.truth.empty())
        return caption;
    // With the peak as its floor, the distance is the root mean square error over the peak.
    const double error = compare(magnitude, problem_.truth, 0, std::ranges::max(problem_.truth)).error;
    return caption + QString(", PSNR %1 dB").arg(-20 * std::log10(error), 0, 'f', 1);
}

double Display::residual(const std::vector<Plane>& images) {
    const std::size_t pixels = problem_.pixels();
    const double unitary = 1 / std::sqrt(static_cast<double>(pixels));
    double misfit = 0;
    double energy = 0;
    for (std::size_t coil = 0; coil < images.size(); ++coil) {
        std::ranges::copy(images[coil], forward_.values().begin());
        forward_.execute();
        for (std::size_t index = 0; index < pixels; ++index) {
            const std::complex<double> measured = problem_.measured[coil * pixels + index];
            const double scale = problem_.scales[coil] * problem_.mask[coil * pixels + index];
            misfit += std::norm(scale * (unitary * forward_.values()[index] - measured));
            energy += std::norm(scale * measured);
        }
    }
    return std::sqrt(misfit / energy);
}

} // namespace ridgeline::mri_tv
