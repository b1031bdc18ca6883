#pragma once

#include "sdk/base/preview.h"

#include <complex>
#include <memory>
#include <span>

struct fftw_plan_s;

namespace ridgeline {

/// The sign of the exponent. Neither direction scales.
enum class Direction { forward = -1, inverse = 1 };

/// A transform in double precision, in place on its own array. It is for references.
class HostFft {
public:
    HostFft(std::size_t length, Direction direction) : HostFft(length, 1, direction) {}

    /// In two dimensions, on a row-major array.
    HostFft(std::size_t width, std::size_t height, Direction direction);

    std::span<std::complex<double>> values() { return {values_.get(), length_}; }
    void execute();

private:
    std::size_t length_;
    std::unique_ptr<std::complex<double>, void (*)(void*)> values_;
    std::unique_ptr<fftw_plan_s, void (*)(fftw_plan_s*)> plan_;
};

/// The power of a row-major plane's transform in decibels, with frequency 0 in the middle.
Picture spectrum_picture(std::span<const float> plane, std::size_t width, std::size_t height);

} // namespace ridgeline
