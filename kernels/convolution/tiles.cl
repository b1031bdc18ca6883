// For GPUs and small kernels, where memory is the limit. One work-item computes RUN rows with no loop, so many reads
// are under way at once, and the device as a whole sweeps the image from top to bottom.

#include "convolution/lines.cl"

INLINE void convolve(global const Block* input, global Block* output, int block, int blocks, int top, int height,
                     bool at_edge) {
    Block sums[RUN];
    float line[BLOCK * LINE];
#pragma unroll
    for (int step = 0; step < RUN + TAPS_Y - 1; ++step) {
        const int y = top + step - RADIUS_Y;
        read_line(line, input + (at_edge ? clamp(y, 0, height - 1) : y) * blocks, block, blocks, at_edge);
#pragma unroll
        for (int tap = 0; tap < TAPS_Y; ++tap)
            if (tap <= step && step - tap < RUN)
                sums[step - tap] = add_line(tap > 0 ? sums[step - tap] : (Block)0, line, tap);
        const int ended = step - (TAPS_Y - 1);
        if (ended >= 0 && (!at_edge || top + ended < height))
            output[(top + ended) * blocks + block] = sums[ended];
    }
}

// A row takes `pitch` floats, and a plane has `runs` tiles from top to bottom. The launch takes those from `first` up
// to `end`.
kernel __attribute__((reqd_work_group_size(GROUP, DEPTH, 1))) void convolve_tile(global const Block* restrict input,
                                                                                 global Block* restrict output,
                                                                                 int pitch, int height, uint runs,
                                                                                 uint first, uint end) {
    const int blocks = pitch / BLOCK;
    const int block = get_global_id(0);
    const uint tile = first + get_global_id(1);
    if (block >= blocks || tile >= end)
        return;
    const uint channel = tile < runs ? 0 : tile / runs;
    const int top = (tile - channel * runs) * RUN;
    const size_t plane = (size_t)channel * height * blocks;
    const int warp = block / 32 * 32; // work-items that run in step take the same way
    if (warp < APRON || warp + 32 + APRON > blocks || top < RADIUS_Y || top + RUN + RADIUS_Y > height)
        convolve(input + plane, output + plane, block, blocks, top, height, true);
    else
        convolve(input + plane, output + plane, block, blocks, top, height, false);
}
