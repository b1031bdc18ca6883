#pragma once

#include "sdk/compute/device.h"
#include "sdk/fft/host_fft.h"

namespace ridgeline {

using Complex = std::complex<float>;

/// `batch` packed row-major arrays of `width` x `height`; a height of 1 makes one-dimensional transforms.
struct FftShape {
    std::size_t width = 1;
    std::size_t height = 1;
    std::size_t batch = 1;
    Direction direction = Direction::forward;

    /// Where it is not 0, only the first `kept` columns and rows of an inverse transform are needed; the rest is
    /// undefined, and a library may save the work.
    std::size_t kept = 0;

    std::size_t elements() const { return width * height * batch; }
};

class FftPlan;

/// An unscaled complex transform, in place in one buffer, by VkFFT or clFFT.
class Fft {
public:
    /// Plans with the library that the task's `fft` parameter names, and proves the plan on random data, which
    /// overwrites the buffer. `auto` takes VkFFT, and clFFT where that fails.
    Fft(Device& device, const Buffer<Complex>& buffer, const FftShape& shape);
    ~Fft();
    Q_DISABLE_COPY_MOVE(Fft)

    void enqueue(Queue& queue, const char* stage);

private:
    std::unique_ptr<FftPlan> plan_;
};

/// The least length from `least` up whose factors both libraries take at full speed; a multiple of 16.
std::size_t fast_fft_length(std::size_t least);

/// exp(-2 pi i k / length) for each k, for kernels that transform by themselves (kernels/common/group_fft.cl).
std::vector<Complex> roots_of_unity(std::size_t length);

/// The usual count for a complex transform: 5 n log2(n).
double fft_flops(double elements);

} // namespace ridgeline
