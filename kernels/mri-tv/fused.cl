// A step in three launches, with the transforms inside them, where WIDTH and HEIGHT are powers of two. The inverse
// transform is the forward one between two conjugations. `roots` holds the roots of unity of a row, then of a column.

#include "common/group_fft.cl"
#include "common/vector.cl"
#include "mri-tv/step.cl"

#define ONE_LINE(length) __attribute__((reqd_work_group_size((length) / 8, 1, 1)))

// One work-group shrinks along one row, and transforms it.
kernel ONE_LINE(WIDTH) void shrink_rows(global const float2* restrict image, global const float4* restrict bregman,
                                        global const float2* restrict roots, global float4* restrict next_bregman,
                                        global float2* restrict source, float threshold, float gamma2) {
    local float2 exchange[SPREAD(WIDTH)];
    const uint item = get_local_id(0);
    const uint row = get_num_groups(0) - 1 - get_group_id(0); // the rows last written are still in the cache
    float2 values[8];
#pragma unroll
    for (uint part = 0; part < 8; ++part)
        values[part] = shrink_pixel(image, bregman, next_bregman, item + part * (WIDTH / 8), row, WIDTH, HEIGHT,
                                    threshold, gamma2);
    group_fft(values, WIDTH, roots, exchange);
#pragma unroll
    for (uint part = 0; part < 8; ++part)
        source[(size_t)row * WIDTH + item + part * (WIDTH / 8)] = values[part];
}

// A row of a strip of COLUMNS columns, which is read and written at once.
typedef union {
    VECTOR(float, STRIP_FLOATS) whole;
    float2 columns[COLUMNS];
} Strip;

typedef union {
    VECTOR(uchar, COLUMNS) whole;
    uchar columns[COLUMNS];
} MaskStrip;

// One work-group transforms the columns of one strip, solves, and transforms them back, still conjugated.
kernel ONE_LINE(HEIGHT) void solve_columns(global VECTOR(float, STRIP_FLOATS) * restrict source,
                                           global const VECTOR(uchar, COLUMNS) * restrict mask,
                                           global const float* restrict laplacian, global const float2* restrict roots,
                                           global const float2* restrict measured, global float2* restrict target,
                                           float weight, float gamma2, float unitary, uint ends_round) {
    local float2 exchange[SPREAD(HEIGHT)];
    const uint strips = WIDTH / COLUMNS;
    const uint item = get_local_id(0);
    const uint strip = get_group_id(0) % strips;
    const size_t first = (get_group_id(0) / strips * HEIGHT + item) * strips + strip;
    const size_t stride = HEIGHT / 8 * strips;
    Strip rows[8];
    uint sampled = 0; // a byte for each column, with a bit for each part
#pragma unroll
    for (uint part = 0; part < 8; ++part) {
        rows[part].whole = source[first + part * stride];
        const MaskStrip flags = {mask[first + part * stride]};
#pragma unroll
        for (uint column = 0; column < COLUMNS; ++column)
            sampled |= (uint)flags.columns[column] << (8 * column + part);
    }
#pragma unroll
    for (uint column = 0; column < COLUMNS; ++column, sampled >>= 8) {
        const size_t top = first * COLUMNS + column;
        float2 values[8];
        float2 wanted[8]; // asked for before the transform, which hides the wait
#pragma unroll
        for (uint part = 0; part < 8; ++part) {
            values[part] = rows[part].columns[column];
            wanted[part] = sampled >> part & 1 ? target[top + part * stride * COLUMNS] : (float2)0;
        }
        group_fft(values, HEIGHT, roots + WIDTH, exchange);
#pragma unroll
        for (uint part = 0; part < 8; ++part) {
            const float damping =
                laplacian[strip * COLUMNS + column] + laplacian[WIDTH + item + part * (HEIGHT / 8)] + gamma2;
            values[part] = solve_frequency(unitary * values[part], sampled >> part & 1, wanted[part], damping, weight);
        }
        if (ends_round) {
#pragma unroll
            for (uint part = 0; part < 8; ++part) {
                const size_t index = top + part * stride * COLUMNS;
                if (sampled >> part & 1)
                    target[index] = wanted[part] + (measured[index] - values[part]);
            }
        }
#pragma unroll
        for (uint part = 0; part < 8; ++part)
            values[part] = unitary * conjugate(values[part]);
        group_fft(values, HEIGHT, roots + WIDTH, exchange);
#pragma unroll
        for (uint part = 0; part < 8; ++part)
            rows[part].columns[column] = values[part];
    }
#pragma unroll
    for (uint part = 0; part < 8; ++part)
        source[first + part * stride] = rows[part].whole;
}

// One work-group finishes the inverse transform of one row.
kernel ONE_LINE(WIDTH) void invert_rows(global const float2* restrict source, global const float2* restrict roots,
                                        global float2* restrict image) {
    local float2 exchange[SPREAD(WIDTH)];
    const size_t first = get_group_id(0) * WIDTH + get_local_id(0);
    float2 values[8];
#pragma unroll
    for (uint part = 0; part < 8; ++part)
        values[part] = source[first + part * (WIDTH / 8)];
    group_fft(values, WIDTH, roots, exchange);
#pragma unroll
    for (uint part = 0; part < 8; ++part)
        image[first + part * (WIDTH / 8)] = conjugate(values[part]);
}
