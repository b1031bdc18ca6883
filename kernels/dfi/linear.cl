// Polar to Cartesian the classic way: each cell takes the bilinear mean of the four samples around it.

#include "dfi/grid.cl"

/// A spoke's value at `radius`. Past either end of the list lie the far halves of the spokes at the other.
Part on_spoke(Spokes spokes, int spoke, float radius) {
    const int wrapped = (spoke + spokes.count) % spokes.count;
    const int inner = (int)radius;
    global const float4* sample = spokes.samples + ((size_t)wrapped * spokes.length + MARGIN + inner) * WOVEN;
    const Part near = part_at(spokes, sample);
    const Part value = near + (radius - inner) * (part_at(spokes, sample + WOVEN) - near);
    return wrapped == spoke ? value : MIRRORED(value);
}

/// How far a cell lies anticlockwise of a spoke's line.
float past_spoke(Spokes spokes, int spoke, float2 cell) {
    const int wrapped = (spoke + spokes.count) % spokes.count;
    const float2 direction = spokes.directions[wrapped];
    return (wrapped == spoke ? 1 : -1) * (cell.y * direction.x - cell.x * direction.y);
}

#if !GRIDDING
// One work-item resamples one part of one cell, and of its mirror image.
kernel void resample(global const float4* restrict polar, global const float2* restrict directions,
                     global const int* restrict first_in_bin, global const float2* restrict phases,
                     global float2* restrict plane, int spoke_count, int spoke_length, int bins, int length) {
    const int reach = length / 2;
    const int part = (uint)get_global_id(0) % SPLIT;
    const int u = (int)((uint)get_global_id(0) / SPLIT) - reach;
    const int v = get_global_id(1);
    if (u >= reach || v >= reach)
        return;
    const Spokes spokes = {polar + part, directions, first_in_bin, spoke_count, spoke_length, bins};
    Part value = 0;
    if (u * u + v * v < reach * reach) {
        // The origin is taken along the slice's x axis.
        const float2 cell = u == 0 && v == 0 ? (float2)(1 - TRANSPOSED, TRANSPOSED) : (float2)(u, v);
        int next = first_in_bin[bin_of(cell, bins)];
        while (next < spoke_count && past_spoke(spokes, next, cell) >= 0)
            ++next;
        const float behind = fabs(past_spoke(spokes, next - 1, cell));
        const float ahead = fabs(past_spoke(spokes, next, cell));
        const float share = behind / (behind + ahead + 1e-20f);
        const float radius = sqrt((float)(u * u + v * v));
        value = (1 - share) * on_spoke(spokes, next - 1, radius) + share * on_spoke(spokes, next, radius);
    } else if (TRANSPOSED) {
        return;
    }
    store(plane, phases, u, v, part, length, value);
}
#endif
