#include "common/noise.cl"

// One work-item writes sixteen words of noise, with the bits outside `keep` replaced by `set`.
kernel void fill_with_noise(global uint* words, uint count, uint seed, uint keep, uint set) {
    const uint first = 16 * (uint)get_global_id(0);
    if (first + 16 <= count) {
        const uint16 index = first + seed + (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        vstore16((NOISE(index) & keep) | set, 0, words + first);
    } else {
        for (uint index = first; index < count; ++index)
            words[index] = (NOISE(index + seed) & keep) | set;
    }
}
