#include "sdk/fft/host_fft.h"

#include <fftw3.h>

#include <algorithm>
#include <mutex>

namespace ridgeline {
namespace {

std::mutex planner; // FFTW plans and destroys on one thread at a time

void destroy_plan(fftw_plan plan) {
    const std::scoped_lock lock(planner);
    fftw_destroy_plan(plan);
}

} // namespace

HostFft::HostFft(std::size_t width, std::size_t height, Direction direction)
    : length_(width * height), values_(reinterpret_cast<std::complex<double>*>(fftw_alloc_complex(length_)), fftw_free),
      plan_(nullptr, destroy_plan) {
    if (!values_)
        throw std::bad_alloc();
    std::ranges::fill(values(), 0);
    auto* array = reinterpret_cast<fftw_complex*>(values_.get());
    const std::scoped_lock lock(planner);
    plan_.reset(fftw_plan_dft_2d(static_cast<int>(height), static_cast<int>(width), array, array,
                                 static_cast<int>(direction), FFTW_ESTIMATE));
}

void HostFft::execute() {
    fftw_execute(plan_.get());
}

Picture spectrum_picture(std::span<const float> plane, std::size_t width, std::size_t height) {
    HostFft fft(width, height, Direction::forward);
    std::ranges::copy(plane, fft.values().begin());
    fft.execute();
    Picture picture{"Spectrum", static_cast<int>(width), static_cast<int>(height), {}, "in dB"};
    picture.values.reserve(plane.size());
    for (std::size_t y = 0; y < height; ++y) {
        const auto row = fft.values().subspan((y + (height + 1) / 2) % height * width, width);
        for (const auto half : {row.subspan((width + 1) / 2), row.first((width + 1) / 2)})
            for (const std::complex<double> bin : half)
                picture.values.push_back(static_cast<float>(10 * std::log10(std::norm(bin) + 1e-30)));
    }
    return picture;
}

} // namespace ridgeline
