// The filter in three launches, where WIDTH and HEIGHT are powers of two. Rows are transformed two at a time, as the
// real and imaginary parts of one. The inverse transform is the forward one between two conjugations.
//
// Between the launches a plane holds the bins 0 to WIDTH / 2 of each row. A float4 is one bin of a pair of rows, and
// those run over a strip's STRIP bins, then down the pairs, then over the strips.

#include "common/group_fft.cl"

#define ONE_LINE(length) __attribute__((reqd_work_group_size((length) / 8, 1, 1)))
#define PAIRS (HEIGHT / 2)
#define PLANE ((size_t)(WIDTH / 2 + STRIP) * PAIRS)
#define PLACE(bin, pair) (((bin) / STRIP * PAIRS + (pair)) * STRIP + (bin) % STRIP)

// One work-group transforms a pair of rows, and tells their spectra apart by their symmetry. It leaves them doubled.
kernel ONE_LINE(WIDTH) void transform_rows(global const float* restrict pixels, global const float2* restrict roots,
                                           global float4* restrict bins) {
    local float2 exchange[SPREAD(WIDTH)];
    const uint item = get_local_id(0);
    const uint pair = get_group_id(0) % PAIRS;
    pixels += get_group_id(0) * 2 * WIDTH + item;
    bins += get_group_id(0) / PAIRS * PLANE;
    float2 values[8];
#pragma unroll
    for (uint part = 0; part < 8; ++part)
        values[part] = (float2)(pixels[part * (WIDTH / 8)], pixels[WIDTH + part * (WIDTH / 8)]);
    group_fft(values, WIDTH, roots, exchange);
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint part = 4; part < 8; ++part)
        exchange[item + part * (WIDTH / 8)] = values[part];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint part = 0; part < 4; ++part) {
        const uint bin = item + part * (WIDTH / 8);
        const float2 mirror = conjugate(bin > 0 ? exchange[WIDTH - bin] : values[0]);
        bins[PLACE(bin, pair)] = (float4)(values[part] + mirror, times_minus_i(values[part] - mirror));
    }
    if (item == 0)
        bins[PLACE(WIDTH / 2, pair)] = 2 * (float4)(values[4].x, 0, values[4].y, 0);
}

// One work-group transforms a column, masks it, and transforms it back, still conjugated. `kept[kx]` is the first |ky|
// that is kept, and how many are.
kernel ONE_LINE(HEIGHT) void filter_columns(global float2* restrict bins, global const float2* restrict roots,
                                            global const uint2* restrict kept) {
    local float2 exchange[SPREAD(HEIGHT)];
    const uint item = get_local_id(0);
    const uint column = get_group_id(0) % (WIDTH / 2 + 1);
    bins += 2 * (get_group_id(0) / (WIDTH / 2 + 1) * PLANE);
    const uint2 range = kept[column];
    float2 values[8];
#pragma unroll
    for (uint part = 0; part < 8; ++part) {
        const uint y = item + part * (HEIGHT / 8);
        values[part] = bins[2 * PLACE(column, y / 2) + y % 2];
    }
    group_fft(values, HEIGHT, roots, exchange);
#pragma unroll
    for (uint part = 0; part < 8; ++part) {
        const uint ky = item + part * (HEIGHT / 8);
        const float gain = min(ky, HEIGHT - ky) - range.x < range.y ? 0.5f / WIDTH / HEIGHT : 0;
        values[part] = gain * conjugate(values[part]);
    }
    group_fft(values, HEIGHT, roots, exchange);
#pragma unroll
    for (uint part = 0; part < 8; ++part) {
        const uint y = item + part * (HEIGHT / 8);
        bins[2 * PLACE(column, y / 2) + y % 2] = values[part];
    }
}

// One work-group completes the spectra of a pair of rows, transforms them back, and takes their amplitudes.
kernel ONE_LINE(WIDTH) void invert_rows(global const float4* restrict bins, global const float2* restrict roots,
                                        global float* restrict amplitude) {
    local float2 exchange[SPREAD(WIDTH)];
    const uint item = get_local_id(0);
    const uint pair = get_group_id(0) % PAIRS;
    bins += get_group_id(0) / PAIRS * PLANE;
    amplitude += get_group_id(0) * 2 * WIDTH + item;
    float2 values[8];
#pragma unroll
    for (uint part = 0; part < 4; ++part) {
        const uint bin = item + part * (WIDTH / 8);
        const float4 rows = bins[PLACE(bin, pair)];
        values[part] = rows.lo + times_minus_i(rows.hi);
        if (bin > 0)
            exchange[WIDTH - bin] = conjugate(rows.lo) + times_minus_i(conjugate(rows.hi));
    }
    if (item == 0) {
        const float4 rows = bins[PLACE(WIDTH / 2, pair)];
        exchange[WIDTH / 2] = rows.lo + times_minus_i(rows.hi);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint part = 4; part < 8; ++part)
        values[part] = exchange[item + part * (WIDTH / 8)];
    group_fft(values, WIDTH, roots, exchange);
#pragma unroll
    for (uint part = 0; part < 8; ++part) {
        amplitude[part * (WIDTH / 8)] = fabs(values[part].x);
        amplitude[WIDTH + part * (WIDTH / 8)] = fabs(values[part].y);
    }
}
