// The step of step.cl for a processor: in two launches, or many steps in one where each core has a coil of its own.
//
// A coil's image is cut into eight bands, and a "row" here is the same row of each, one to a lane. So neighbouring
// pixels are neighbouring vectors, and only at a band's edge do they lie in another lane. `rows` counts those of one
// coil, and `all_rows` those of all. Where the image's `height` does not fill the bands, two or more copies follow it:
// of its first row, but at the very end of its last. So each true row has its true neighbours.
//
// `bregman` has two elements a pixel, across and down. In k-space a "strip" is eight columns, one to a lane; rows are
// padded to whole strips, and both axes are in lane_fft's order. `roots` and `laplacian` are for a row, then for a
// column. Each work-item has an equal share of `scratch`, of three rows or one strip.

#include "common/lane_fft.cl"

INLINE global float16* own_scratch(global float16* scratch, uint width, uint rows) {
    return scratch + get_global_id(0) * max(3 * width, 8 * rows);
}

INLINE size_t pitch_of(uint width) {
    return (width + 7) / 8 * 8;
}

// Below the last row of a band lies the first of the next.
INLINE float16 from_next_band(float16 value) {
    return value.s123456709abcdef8;
}

INLINE float16 from_band_before(float16 value) {
    return value.s70123456f89abcde;
}

// The share of s that shrinking takes away, which is the next b.
INLINE float16 shrunk_share(float16 across, float16 down, float threshold) {
    const float16 squares = across * across + down * down;
    const float8 share = threshold * rsqrt(squares.lo + squares.hi);
    const float8 capped = share < 1 ? share : 1;
    return (float16)(capped, capped);
}

// The part of t that points down, at each pixel of a row.
INLINE void reflect_down(global const float16* here, global const float16* below, global const float16* bregman,
                         global float16* t_down, uint width, float threshold) {
    for (uint x = 0; x < width; ++x) {
        const float16 across = here[x + 1 < width ? x + 1 : 0] - here[x] + bregman[2 * x];
        const float16 down = below[x] - here[x] + bregman[2 * x + 1];
        t_down[x] = down * (1 - 2 * shrunk_share(across, down, threshold));
    }
}

// Writes b' and gamma2 u - div t for one row, and moves `t_down` on from the row above to this one.
INLINE void shrink_row(global const float16* here, global const float16* below, global const float16* bregman,
                       global float16* t_down, global float16* next_bregman, global float16* source, uint width,
                       float threshold, float gamma2) {
    float16 t_left = 0;
    for (uint x = 0; x < width; ++x) {
        const float16 across = here[x + 1 < width ? x + 1 : 0] - here[x] + bregman[2 * x];
        const float16 down = below[x] - here[x] + bregman[2 * x + 1];
        const float16 share = shrunk_share(across, down, threshold);
        const float16 kept = 1 - 2 * share;
        next_bregman[2 * x] = across * share;
        next_bregman[2 * x + 1] = down * share;
        source[x] = gamma2 * here[x] - ((across * kept - t_left) + (down * kept - t_down[x]));
        t_left = across * kept;
        t_down[x] = down * kept;
    }
    source[0] += t_left;
}

// The image's row below row `y` of a coil, from the transforms of its rows.
INLINE void invert_below(global const float16* coil, uint y, global float16* below, uint width, uint rows,
                         global const float2* roots) {
    inverse_lane_fft(coil + (y + 1) % rows * pitch_of(width), below, width, roots);
    if (y + 1 == rows)
        for (uint x = 0; x < width; ++x)
            below[x] = from_next_band(below[x]);
}

// Walks down the rows from `first` up to `end`: it ends the last step's inverse transform, shrinks, and starts this
// step's forward one. The image itself never leaves the scratch.
void sweep(global const float16* solved, global const float16* bregman, global const float2* roots,
           global float16* next_bregman, global float16* source, global float16* here, uint width, uint rows,
           uint first, uint end, float threshold, float gamma2) {
    global float16* below = here + width;
    global float16* t_down = below + width;
    const size_t pitch = pitch_of(width);
    for (uint row = first; row < end; ++row) {
        const uint y = row % rows;
        global const float16* coil = solved + (row - y) * pitch;
        if (row == first || y == 0) {
            const uint above = (y + rows - 1) % rows;
            inverse_lane_fft(coil + above * pitch, here, width, roots);
            invert_below(coil, above, below, width, rows, roots);
            reflect_down(here, below, bregman + 2 * pitch * (row - y + above), t_down, width, threshold);
            for (uint x = 0; y == 0 && x < width; ++x) {
                below[x] = from_band_before(below[x]);
                t_down[x] = from_band_before(t_down[x]);
            }
        }
        global float16* spent = here;
        here = below;
        below = spent;
        invert_below(coil, y, below, width, rows, roots);
        const size_t line = row * pitch;
        shrink_row(here, below, bregman + 2 * line, t_down, next_bregman + 2 * line, source + line, width, threshold,
                   gamma2);
        lane_fft(source + line, width, roots);
        for (uint x = width; x < pitch; ++x)
            source[line + x] = 0;
    }
}

// Transforms the columns of the strips from `first` up to `end`, solves, and transforms them back.
void solve(global float16* source, global const uchar8* restrict mask, global const float* restrict laplacian,
           global const float2* roots, global const float16* restrict measured, global float16* restrict target,
           global float16* column, uint width, uint height, uint rows, uint first, uint end, float weight, float gamma2,
           float unitary, bool ends_round) {
    const size_t pitch = pitch_of(width);
    for (uint strip = first; strip < end; ++strip) {
        const uint left = 8 * strip % pitch;
        global float16* top = source + (size_t)(8 * strip - left) * rows + left;
        for (uint y = 0; y < rows; ++y)
            transpose_elements(top + y * pitch, 1, column + y, rows);
        lane_fft(column, height, roots + width);
        const float8 across = vload8(0, laplacian + left) + gamma2;
        for (uint y = 0; y < height; ++y) {
            const size_t index = (size_t)strip * 8 * rows + y;
            const float8 sampled = convert_float8(mask[index]);
            const float8 inverse = 1 / (across + laplacian[pitch + y] + weight * sampled);
            const float16 value = (unitary * column[y] + weight * target[index]) * (float16)(inverse, inverse);
            if (ends_round)
                target[index] += (float16)(sampled, sampled) * (measured[index] - value);
            column[y] = unitary * value;
        }
        inverse_lane_fft(column, column, height, roots + width);
        for (uint y = height; y < 8 * rows; ++y)
            column[y] = column[y + 1 < 8 * rows ? 0 : height - 1];
        for (uint y = 0; y < rows; ++y)
            transpose_elements(column + y, rows, top + y * pitch, 1);
    }
}

// One work-item sweeps its share of the rows.
kernel void sweep_lanes(global const float16* solved, global const float16* bregman, global const float2* roots,
                        global float16* next_bregman, global float16* source, global float16* scratch, uint width,
                        uint rows, uint all_rows, float threshold, float gamma2) {
    sweep(solved, bregman, roots, next_bregman, source, own_scratch(scratch, width, rows), width, rows,
          share_start(all_rows, get_global_id(0)), share_start(all_rows, get_global_id(0) + 1), threshold, gamma2);
}

// One work-item solves its share of the strips.
kernel void solve_lanes(global float16* source, global const uchar8* restrict mask,
                        global const float* restrict laplacian, global const float2* roots,
                        global const float16* restrict measured, global float16* restrict target,
                        global float16* scratch, uint width, uint height, uint rows, uint all_strips, float weight,
                        float gamma2, float unitary, uint ends_round) {
    solve(source, mask, laplacian, roots, measured, target, own_scratch(scratch, width, rows), width, height, rows,
          share_start(all_strips, get_global_id(0)), share_start(all_strips, get_global_id(0) + 1), weight, gamma2,
          unitary, ends_round);
}

// One work-item takes one coil through the steps from `first` up to `end`, so that the coil stays in its core's cache.
// `solved` and `spare` change places after every step. No other work-item reads `bregman`, so it changes in place.
kernel void iterate_lanes(global const float16* image, global float16* solved, global float16* spare,
                          global float16* bregman, global const uchar8* restrict mask,
                          global const float* restrict laplacian, global const float2* roots,
                          global const float16* restrict measured, global float16* restrict target,
                          global float16* scratch, uint width, uint height, uint rows, uint first, uint end, uint inner,
                          float threshold, float weight, float gamma2, float unitary) {
    const uint coil = get_global_id(0);
    const uint strips = pitch_of(width) / 8;
    global float16* own = own_scratch(scratch, width, rows);
    for (uint step = first; step < end; ++step) {
        const bool odd = (step - first) % 2;
        global float16* source = odd ? solved : spare;
        sweep(step == 0 ? image : (odd ? spare : solved), bregman, roots, bregman, source, own, width, rows,
              coil * rows, (coil + 1) * rows, threshold, gamma2);
        solve(source, mask, laplacian, roots, measured, target, own, width, height, rows, coil * strips,
              (coil + 1) * strips, weight, gamma2, unitary, (step + 1) % inner == 0);
    }
}

// One work-item ends the inverse transform of its share of the rows, and writes them as a plain image.
kernel void invert_lanes(global const float16* solved, global const float2* roots, global float2* image,
                         global float16* scratch, uint width, uint height, uint rows, uint all_rows) {
    global float16* line = own_scratch(scratch, width, rows);
    global const float* parts = (global const float*)line;
    const uint end = share_start(all_rows, get_global_id(0) + 1);
    for (uint row = share_start(all_rows, get_global_id(0)); row < end; ++row) {
        inverse_lane_fft(solved + row * pitch_of(width), line, width, roots);
        for (uint band = 0, y = row % rows; y < height; ++band, y += rows) {
            global float2* pixels = image + ((size_t)(row / rows) * height + y) * width;
            for (uint x = 0; x < width; ++x)
                pixels[x] = (float2)(parts[16 * x + band], parts[16 * x + 8 + band]);
        }
    }
}
