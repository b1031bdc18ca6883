// Polar to Cartesian. Each cell (u, v) of the upper half plane gathers the samples within two cells of it, and with
// the same weights those of its mirror image (-u, -v). No two work-items write one cell, so results repeat exactly.
// For fused.cl the grid is TRANSPOSED, and the cells outside its disc are left as they were.

#include "common/complex.cl"
#include "common/vector.cl"
#include "dfi/polar.cl"

#define RADIUS 2.0f
#define PART_PAIRS (PAIRS / SPLIT)

/// The pairs of a sample that one work-item takes, SPLIT apart. For each: xy belongs to the cell, zw to its mirror
/// image.
typedef VECTOR(float, PART_FLOATS) Part;

#if PART_PAIRS == 1
#define MIRRORED(part) (part).s2301
#elif PART_PAIRS == 2
#define MIRRORED(part) (part).s23016745
#else
#define MIRRORED(part) (part).s23016745ab89efcd
#endif

typedef struct {
    global const float4* samples; // already moved to this work-item's part
    global const float2* directions;
    global const int* first_in_bin;
    int count;
    int length;
    int bins;
} Spokes;

Part part_at(Spokes spokes, global const float4* sample) {
    const size_t step = POLAR(SPLIT, 0, spokes.count * spokes.length);
#if PART_PAIRS == 1
    return sample[0];
#elif SPLIT == 1 && WOVEN == PAIRS
    return *(global const Part*)sample;
#elif PART_PAIRS == 2
    return (Part)(sample[0], sample[step]);
#else
    return (Part)(sample[0], sample[step], sample[2 * step], sample[3 * step]);
#endif
}

/// What every `stride`th spoke in [first, end) adds. The window is round, so it meets four samples of a spoke at most.
Part along_spokes(Spokes spokes, float2 cell, int first, int end, int stride) {
    Part sum = 0;
#pragma unroll 1
    for (int spoke = first; spoke < end; spoke += stride) {
        const float2 direction = spokes.directions[spoke];
        const float across = cell.y * direction.x - cell.x * direction.y;
        const float position = cell.x * direction.x + cell.y * direction.y + (MARGIN - 1);
        const int nearest = (int)position;
        const float4 along = (position - nearest) + (float4)(1, 0, -1, -2);
        const float4 inside = (1 - across * across / (RADIUS * RADIUS)) - along * along / (RADIUS * RADIUS);
        const float4 q = inside > 0 ? inside : 0;
        const float4 weight = WINDOW(q);
        global const float4* sample = spokes.samples + ((size_t)spoke * spokes.length + nearest) * WOVEN;
        sum += weight.x * part_at(spokes, sample);
        sum += weight.y * part_at(spokes, sample + WOVEN);
        sum += weight.z * part_at(spokes, sample + 2 * WOVEN);
        sum += weight.w * part_at(spokes, sample + 3 * WOVEN);
    }
    return sum;
}

/// The bin of a direction's pseudo-angle; one below the u axis counts as its opposite.
int bin_of(float2 direction, int bins) {
    const float x = direction.y < 0 ? -direction.x : direction.x;
    return (int)((1 - x / (fabs(direction.x) + fabs(direction.y))) * (0.5f * bins));
}

/// The sum over the spokes that pass through a cell's window; `lanes` work-items may share them out.
Part gather(Spokes spokes, float2 cell, int lane, int lanes) {
    const float distance_squared = cell.x * cell.x + cell.y * cell.y;
    if (distance_squared < 2 * RADIUS * RADIUS)
        return along_spokes(spokes, cell, lane, spokes.count, lanes);

    // They lie between the two tangents from the origin to the window.
    const float2 outward = cell * sqrt(distance_squared - RADIUS * RADIUS);
    const float2 sideways = (float2)(-cell.y, cell.x) * RADIUS;
    const float2 low = outward - sideways;
    const float2 high = outward + sideways;
    const int first = spokes.first_in_bin[bin_of(low, spokes.bins)];
    const int end = spokes.first_in_bin[bin_of(high, spokes.bins) + 1];
    Part sum = along_spokes(spokes, cell, (low.y < 0 ? 0 : first) + lane, high.y < 0 ? spokes.count : end, lanes);
    // A window that crosses the u axis meets the far halves of the spokes at the other end of the list.
    if (low.y < 0 || high.y < 0) {
        const Part far =
            along_spokes(spokes, -cell, (low.y < 0 ? first : 0) + lane, low.y < 0 ? spokes.count : end, lanes);
        sum += MIRRORED(far);
    }
    return sum;
}

void store_pair(global float2* plane, int u, int v, int length, float4 values, float2 phase) {
    plane[v * length + (u < 0 ? length + u : u)] = complex_multiply(values.xy, phase);
    // Row 0 is its own mirror image, and is gathered in full; its work-items clear the Nyquist row instead.
    plane[(v == 0 ? length / 2 : length - v) * length + (u > 0 ? length - u : -u)] =
        v == 0 ? (float2)(0) : complex_multiply(values.zw, conjugate(phase));
}

void store(global float2* plane, global const float2* phases, int u, int v, int part, int length, Part sum) {
    const float2 phase = phases[u + v + length / 2];
    const size_t size = (size_t)length * length;
    plane += part * size;
    store_pair(plane, u, v, length, sum.s0123, phase);
#if PART_PAIRS > 1
    store_pair(plane + SPLIT * size, u, v, length, sum.s4567, phase);
#endif
#if PART_PAIRS > 2
    store_pair(plane + 2 * SPLIT * size, u, v, length, sum.s89ab, phase);
    store_pair(plane + 3 * SPLIT * size, u, v, length, sum.scdef, phase);
#endif
}

#if GRIDDING
// One work-item gathers one part of one cell outside the core.
kernel void grid(global const float4* restrict polar, global const float2* restrict directions,
                 global const int* restrict first_in_bin, global const float2* restrict phases,
                 global float2* restrict plane, int spoke_count, int spoke_length, int bins, int length) {
    const int reach = length / 2;
    const int part = (uint)get_global_id(0) % SPLIT;
    const int u = (int)((uint)get_global_id(0) / SPLIT) - reach;
    const int v = get_global_id(1);
    if (u >= reach || v >= reach || (u >= -CORE && u < CORE && v < CORE))
        return;
    const Spokes spokes = {polar + part, directions, first_in_bin, spoke_count, spoke_length, bins};
    Part sum = 0;
    if (u * u + v * v < reach * reach)
        sum = gather(spokes, (float2)(u, v), 0, 1);
    else if (TRANSPOSED)
        return;
    store(plane, phases, u, v, part, length, sum);
}
#endif

#if CORE > 0
// One work-group gathers one cell of the core, where the spokes crowd: its work-items share them out.
kernel void grid_core(global const float4* restrict polar, global const float2* restrict directions,
                      global const int* restrict first_in_bin, global const float2* restrict phases,
                      global float2* restrict plane, int spoke_count, int spoke_length, int bins, int length) {
    local Part sums[CORE_GROUP];
    const int item = get_local_id(0);
    const int u = (int)get_group_id(0) - CORE;
    const int v = get_group_id(1);
    const Spokes spokes = {polar + item % SPLIT, directions, first_in_bin, spoke_count, spoke_length, bins};
    sums[item] = gather(spokes, (float2)(u, v), item / SPLIT, CORE_GROUP / SPLIT);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < SPLIT) {
        Part sum = 0;
        for (int other = item; other < CORE_GROUP; other += SPLIT)
            sum += sums[other];
        store(plane, phases, u, v, item, length, sum);
    }
}
#endif
