#include "sdk/compute/noise.h"

namespace ridgeline {

void Noise::fill(std::span<cl_uint> words) const {
    const Noise noise = *this; // a copy, which the stores cannot alias
    for (std::size_t index = 0; index < words.size(); ++index)
        words[index] = noise(index);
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

} // namespace ridgeline
