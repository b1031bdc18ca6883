#pragma once

#include "sdk/benchmark.h"
#include "sdk/compute/noise.h"

#include <bit>

namespace ridgeline::memory {

// Each takes the case from the task's `access`.
std::unique_ptr<DeviceJob> read_job(Device& device, Task& task);
std::unique_ptr<DeviceJob> produce_job(Device& device, Task& task);
std::unique_ptr<DeviceJob> gather_job(Device& device, Task& task);
std::unique_ptr<DeviceJob> local_job(Device& device, Task& task);
std::unique_ptr<DeviceJob> image_job(Device& device, Task& task);
std::unique_ptr<DeviceJob> latency_job(Device& device, Task& task);
std::unique_ptr<HostJob> host_job(Task& task);

/// Words in the widest vector; every buffer is a multiple of it.
constexpr std::size_t widest_vector = 16;

/// The `size` parameter in words, cut so that `buffers` of them fit in `room` and none is over `largest` bytes.
std::size_t fitting_words(Task& task, std::size_t buffers, std::size_t room, std::size_t largest,
                          std::size_t least_default = 0);

/// The same on a device. A default size grows until it is far past the device's cache; a chosen one gets a note.
std::size_t fitting_words(Device& device, std::size_t buffers);

/// The `span` parameter in words. A point of a curve is not cut to fit, since its label would then be false.
std::size_t span_words(Task& task);

/// The triad's data: floats from 1 to 2 of either sign, and a scale that leaves one rounding however it is done.
struct Triad {
    static constexpr Noise b{0, 0x807fffffU, 0x3f800000U};
    static constexpr Noise c{0x55555555U, 0x807fffffU, 0x3f800000U};
    static constexpr float scale = 2;

    static cl_uint result(std::size_t index) {
        return std::bit_cast<cl_uint>(std::bit_cast<float>(b(index)) + scale * std::bit_cast<float>(c(index)));
    }
};

/// The sum of `term(index)` over [first, end), modulo 2^32.
cl_uint sum_of(std::size_t first, std::size_t end, const auto& term) {
    cl_uint sum = 0;
    for (std::size_t index = first; index < end; ++index)
        sum += term(index);
    return sum;
}

/// Adds up the sums of each `group` work-items, and holds them against `wanted(that group's number)`.
Check compare_group_sums(const Buffer<cl_uint>& buffer, std::size_t group, const auto& wanted) {
    const std::vector<cl_uint> sums = buffer.download();
    return compare_each(sums.size() / group, [&](std::size_t number) {
        return sum_of(number * group, (number + 1) * group, [&](std::size_t item) { return sums[item]; }) ==
               wanted(number);
    });
}

inline Work traffic_of(std::size_t words) {
    const auto bytes = static_cast<double>(words * sizeof(cl_uint));
    return {bytes, 0, bytes};
}

} // namespace ridgeline::memory
