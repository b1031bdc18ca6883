#pragma once

#include "sdk/compute/check.h"
#include "sdk/compute/device.h"

namespace ridgeline {

/// Random words that are a function of their index: a device can make gigabytes of them, and the host can check
/// them without keeping any. kernels/common/noise.cl has the same function.
struct Noise {
    cl_uint seed = 0;
    cl_uint keep = ~0U; ///< the bits that are random
    cl_uint set = 0;    ///< the others

    cl_uint operator()(std::size_t index) const {
        const auto fold = [](cl_uint word) { return word ^ (word >> 15U); };
        return (fold(fold((static_cast<cl_uint>(index) + seed + 1) * 0x9e3779b1U) * 0x85ebca77U) & keep) | set;
    }

    /// The same words without those before `first`.
    Noise from(std::size_t first) const { return {seed + static_cast<cl_uint>(first), keep, set}; }

    /// Writes the words from index 0 on.
    void fill(std::span<cl_uint> words) const;

    /// A buffer of `count` words that the device has written itself, so that they are resident there.
    Buffer<cl_uint> on_device(Device& device, std::size_t count) const;
};

/// Holds each word against `wanted(index)`.
Check compare_words(std::span<const cl_uint> words, const auto& wanted) {
    return compare_each(words.size(), [&](std::size_t index) { return words[index] == wanted(index); });
}

/// The same for noise, several times as fast.
Check compare_words(std::span<const cl_uint> words, const Noise& wanted);

/// The same for a buffer, which is read a piece at a time.
Check compare_words(const Buffer<cl_uint>& buffer, const auto& wanted) {
    constexpr std::size_t piece = 1U << 20U;
    std::vector<cl_uint> storage(std::min(buffer.size(), piece));
    double differing = 0;
    for (std::size_t first = 0; first < buffer.size(); first += piece) {
        const auto words = std::span(storage).first(std::min(piece, buffer.size() - first));
        buffer.read(words, first);
        Check check;
        if constexpr (std::is_same_v<decltype(wanted), const Noise&>)
            check = compare_words(words, wanted.from(first));
        else
            check = compare_words(words, [&](std::size_t index) { return wanted(first + index); });
        differing += static_cast<double>(words.size()) * check.error;
    }
    return {differing / static_cast<double>(buffer.size()), 0};
}

} // namespace ridgeline
