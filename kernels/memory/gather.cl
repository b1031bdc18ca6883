// One work-item writes the sum of RUN single words, out of `count` in all. The nth lies at n times the stride or, with
// SCATTERED, anywhere among the `words`.

#include "common/noise.cl"

#if SCATTERED
#define PLACE(n) (uint)(((ulong)NOISE(n) * words) >> 32)
#else
#define PLACE(n) ((n)*stride)
#endif

kernel void gather(global const uint* restrict source, global uint* restrict sums, uint count, uint stride,
                   uint words) {
    const uint first = (uint)get_group_id(0) * (RUN * GROUP) + (uint)get_local_id(0);
    uint sum = 0;
    if (first + (RUN - 1) * GROUP < count) {
#pragma unroll 8
        for (uint step = 0; step < RUN; ++step)
            sum += source[PLACE(first + step * GROUP)];
    } else {
        for (uint n = first; n < count; n += GROUP)
            sum += source[PLACE(n)];
    }
    sums[get_global_id(0)] = sum;
}
