#include "sdk/compute/noise.h"

// Plain x86-64 cannot multiply a vector of 32-bit words. Threads are no way out: they would leave a transfer's pages
// and cache lines with other cores than the one that is timed.
#ifdef __x86_64__
#define RIDGELINE_WIDE_VECTORS [[gnu::target_clones("avx2", "default")]]
#else
#define RIDGELINE_WIDE_VECTORS
#endif

namespace ridgeline {
namespace {

/// Indices of 32 bits fill a vector twice as well as those of 64, so the loops take this many words at most.
constexpr std::size_t longest_loop = 1U << 22U;

cl_uint loop_length(std::span<const cl_uint> words) {
    return static_cast<cl_uint>(std::min(words.size(), longest_loop));
}

RIDGELINE_WIDE_VECTORS void write_noise(std::span<cl_uint> words, Noise noise) {
    for (cl_uint index = 0, end = loop_length(words); index < end; ++index)
        words[index] = noise(index);
}

RIDGELINE_WIDE_VECTORS cl_uint count_strays(std::span<const cl_uint> words, Noise noise) {
    cl_uint strays = 0;
    for (cl_uint index = 0, end = loop_length(words); index < end; ++index)
        strays += words[index] == noise(index) ? 0 : 1;
    return strays;
}

} // namespace

void Noise::fill(std::span<cl_uint> words) const {
    for (std::size_t first = 0; first < words.size(); first += longest_loop)
        write_noise(words.subspan(first), from(first));
}

Buffer<cl_uint> Noise::on_device(Device& device, std::size_t count) const {
    Buffer<cl_uint> words = device.input<cl_uint>(count);
    Kernel kernel = device.kernel("common/fill.cl", "fill_with_noise");
    device.task().timed("generate", [&] {
        device.queue().stage("generate", kernel,
                             {divide_up(count, 16), std::min<std::size_t>(64, kernel.largest_group)}, words,
                             static_cast<cl_uint>(count), seed, keep, set);
        device.queue().finish();
    });
    return words;
}

Check compare_words(std::span<const cl_uint> words, const Noise& wanted) {
    double strays = 0;
    for (std::size_t first = 0; first < words.size(); first += longest_loop)
        strays += count_strays(words.subspan(first), wanted.from(first));
    return words.empty() ? Check{} : Check{strays / static_cast<double>(words.size()), 0};
}

} // namespace ridgeline
