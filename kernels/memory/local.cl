// A work-group copies a table into local memory. Then, in each round, it reads a window of WINDOW words of it, which
// moves from round to round so that no read can be saved. One work-item writes the sum of what it read.

#include "common/vector.cl"

typedef VECTOR(uint, WIDTH) Words;

kernel void read_local(global const Words* restrict source, global uint* restrict sums, int rounds, int shift_mask) {
    local Words table[TABLE / WIDTH];
    const int item = get_local_id(0);
    for (int index = item; index < TABLE / WIDTH; index += GROUP)
        table[index] = source[index];
    barrier(CLK_LOCAL_MEM_FENCE);

    Words even = 0;
    Words odd = 0;
#pragma unroll 1
    for (int round = 0; round < rounds; ++round) {
        local const Words* window = table + item + (round & shift_mask) * (SHIFT / WIDTH);
#pragma unroll 16
        for (int index = 0; index < WINDOW / WIDTH; index += 2 * GROUP) {
            even += window[index];
            odd += window[index + GROUP];
        }
    }
    sums[get_global_id(0)] = JOIN(LANE_SUM_, WIDTH)(even + odd);
}
