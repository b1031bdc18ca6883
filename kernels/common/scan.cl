// An exclusive prefix sum in two launches, so that no group waits for another. Each group has one chunk of the
// values: `chunk` vectors of four, a multiple of GROUP.

#include "common/group_scan.cl"

uint4 load_or_zero(global const uint* values, uint vector, uint count) {
    const uint first = 4 * vector;
    if (first + 4 <= count)
        return ((global const uint4*)values)[vector];
    return (uint4)(first < count ? values[first] : 0, first + 1 < count ? values[first + 1] : 0,
                   first + 2 < count ? values[first + 2] : 0, 0);
}

// One work-item adds up every GROUP-th vector of its group's chunk; the group writes their sum.
kernel WHOLE_GROUP void sum_chunks(global const uint* restrict values, global uint* restrict sums, uint count,
                                   uint chunk) {
    local uint words[GROUP_SCAN_WORDS];
    const uint first = get_group_id(0) * chunk + get_local_id(0);
    uint4 sum = 0;
    for (uint step = 0; step < chunk; step += GROUP)
        sum += load_or_zero(values, first + step, count);
    const uint total = group_scan(sum.x + sum.y + sum.z + sum.w, words).y;
    if (get_local_id(0) == 0)
        sums[get_group_id(0)] = total;
}

// One work-item replaces every GROUP-th vector of its group's chunk by the sums of all values before, and the one
// that reaches `count` writes the total there.
kernel WHOLE_GROUP void scan_chunks(global uint* restrict values, global const uint* restrict sums, uint count,
                                    uint chunk) {
    local uint words[GROUP_SCAN_WORDS];
    const uint first = get_group_id(0) * chunk + get_local_id(0);
    uint carry = 0;
    for (uint earlier = get_local_id(0); earlier < get_group_id(0); earlier += GROUP)
        carry += sums[earlier];
    carry = group_scan(carry, words).y;
    for (uint step = 0; step < chunk; step += GROUP) {
        const uint vector = first + step;
        const uint4 own = load_or_zero(values, vector, count);
        const uint4 within = (uint4)(0, own.x, own.x + own.y, own.x + own.y + own.z);
        const uint2 group = group_scan(within.w + own.w, words);
        if (4 * vector <= count)
            ((global uint4*)values)[vector] = carry + group.x + within;
        carry += group.y;
    }
}
