#pragma once

#include <complex>
#include <memory>
#include <span>

struct fftw_plan_s;

namespace ridgeline {

/// The sign of the exponent. Neither direction scales.
enum class Direction { forward = -1, inverse = 1 };

/// A one-dimensional transform in double precision, in place on its own array. It is for references.
class HostFft {
public:
    HostFft(std::size_t length, Direction direction);

    std::span<std::complex<double>> values() { return {values_.get(), length_}; }
    void execute();

private:
    std::size_t length_;
    std::unique_ptr<std::complex<double>, void (*)(void*)> values_;
    std::unique_ptr<fftw_plan_s, void (*)(fftw_plan_s*)> plan_;
};

} // namespace ridgeline
