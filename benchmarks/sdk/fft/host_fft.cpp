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

HostFft::HostFft(std::size_t length, Direction direction)
    : length_(length), values_(reinterpret_cast<std::complex<double>*>(fftw_alloc_complex(length)), fftw_free),
      plan_(nullptr, destroy_plan) {
    if (!values_)
        throw std::bad_alloc();
    std::ranges::fill(values(), 0);
    auto* array = reinterpret_cast<fftw_complex*>(values_.get());
    const std::scoped_lock lock(planner);
    plan_.reset(fftw_plan_dft_1d(static_cast<int>(length), array, array, static_cast<int>(direction), FFTW_ESTIMATE));
}

void HostFft::execute() {
    fftw_execute(plan_.get());
}

} // namespace ridgeline
