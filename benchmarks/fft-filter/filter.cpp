#include "filter.h"

#include "sdk/base/error.h"

namespace ridgeline::fft_filter {

Band::Band(const Task& task) {
    constexpr double all = 2;
    const QString mode = task.text("mode");
    low = mode == "lowpass" ? 0 : task.number("cutoff");
    high = mode == "highpass" ? all : task.number(mode == "lowpass" ? "cutoff" : "cutoff-high");
    if (mode == "bandpass" && high <= low)
        throw InputError(QString("cutoff-high (%1) must lie above cutoff (%2)").arg(high).arg(low));
}

bool Band::keeps(std::size_t kx, std::size_t ky, const Image& image) const {
    // Rounded as NumPy's fftfreq rounds, which decides the bins that lie on the very cutoff.
    const auto frequency = [](std::size_t bin, std::size_t length) {
        return static_cast<double>(std::min(bin, length - bin)) * (1 / static_cast<double>(length));
    };
    const double radial = std::hypot(frequency(kx, image.width), frequency(ky, image.height));
    return low <= radial && radial < high;
}

HostFilter::HostFilter(const Image& image) : image_(image), fft_(image.width, image.height, Direction::forward) {}

std::vector<float> HostFilter::filtered(const Band& band) {
    std::vector<float> amplitude;
    amplitude.reserve(image_.values.size());
    for (std::size_t channel = 0; channel < image_.channels; ++channel) {
        std::ranges::copy(image_.plane(channel), fft_.values().begin());
        fft_.execute();
        // The forward transform of the conjugate is the conjugate of the inverse one, and has its amplitude.
        auto bin = fft_.values().begin();
        for (std::size_t ky = 0; ky < image_.height; ++ky)
            for (std::size_t kx = 0; kx < image_.width; ++kx, ++bin)
                *bin = band.keeps(kx, ky, image_) ? std::conj(*bin) : 0;
        fft_.execute();
        for (const std::complex<double> value : fft_.values())
            amplitude.push_back(static_cast<float>(std::sqrt(std::norm(value)) / static_cast<double>(image_.pixels())));
    }
    return amplitude;
}

Picture HostFilter::spectrum(const Band& band) {
    if (spectrum_.values.empty())
        spectrum_ = spectrum_picture(image_.plane(0), image_.width, image_.height);
    Picture picture = spectrum_;
    const Window range = picture.range.emplace(percentile_window(picture.values));
    picture.caption += "; what the filter removes is darkened";
    auto level = picture.values.begin();
    for (std::size_t y = 0; y < image_.height; ++y)
        for (std::size_t x = 0; x < image_.width; ++x, ++level)
            if (!band.keeps((x + (image_.width + 1) / 2) % image_.width, (y + (image_.height + 1) / 2) % image_.height,
                            image_))
                *level = std::lerp(range.low, *level, 0.3F);
    return picture;
}

} // namespace ridgeline::fft_filter
