// A step in three launches, or with a SWEEP in two, with the transforms inside them, where WIDTH and HEIGHT are powers
// of two. The inverse transform is the forward one between two conjugations. `roots` holds the roots of unity of a row,
// then of a column.
//
// `mask`, `measured` and `target` run down the columns. A byte of `mask` has a bit for each of a work-item's elements.

#include "common/group_fft.cl"
#include "common/vector.cl"
#include "mri-tv/step.cl"

#define ONE_LINE(length) __attribute__((reqd_work_group_size((length) / 8, 1, 1)))

// Between the launches, a coil is cut into bands of TILE columns, so that a column does not lie all over memory.
// `row` counts through all coils.
#define TILE 8
#define TILED(x, row)                                                                                                  \
    ((size_t)((row) / HEIGHT) * (WIDTH * HEIGHT) + ((x) / TILE * HEIGHT + (row) % HEIGHT) * TILE + (x) % TILE)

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
        source[TILED(item + part * (WIDTH / 8), row)] = values[part];
}

// A row of a strip of COLUMNS columns, which is read and written at once.
typedef union {
    VECTOR(float, STRIP_FLOATS) whole;
    float2 columns[COLUMNS];
} Strip;

// One work-group transforms the columns of one strip, solves, and transforms them back, still conjugated.
kernel ONE_LINE(HEIGHT) void solve_columns(global VECTOR(float, STRIP_FLOATS) * restrict source,
                                           global const uchar* restrict mask, global const float* restrict laplacian,
                                           global const float2* restrict roots, global const float2* restrict measured,
                                           global float2* restrict target, float weight, float gamma2, float unitary,
                                           uint ends_round) {
    local float2 exchange[SPREAD(HEIGHT)];
    const uint item = get_local_id(0);
    const uint left = get_group_id(0) * COLUMNS % WIDTH;
    const size_t first = TILED(left, (uint)get_group_id(0) / (WIDTH / COLUMNS) * HEIGHT + item) / COLUMNS;
    const size_t stride = HEIGHT / 8 * (TILE / COLUMNS);
    uint sampled = 0;
#pragma unroll
    for (uint column = 0; column < COLUMNS; ++column)
        sampled |= (uint)mask[(get_group_id(0) * COLUMNS + column) * (HEIGHT / 8) + item] << 8 * column;
    Strip rows[8];
#pragma unroll
    for (uint part = 0; part < 8; ++part)
        rows[part].whole = source[first + part * stride];
#pragma unroll
    for (uint column = 0; column < COLUMNS; ++column, sampled >>= 8) {
        const size_t top = (get_group_id(0) * COLUMNS + column) * HEIGHT + item;
        float2 values[8];
        float2 wanted[8]; // asked for before the transform, which hides the wait
#pragma unroll
        for (uint part = 0; part < 8; ++part) {
            values[part] = rows[part].columns[column];
            wanted[part] = sampled >> part & 1 ? target[top + part * (HEIGHT / 8)] : (float2)0;
        }
        group_fft(values, HEIGHT, roots + WIDTH, exchange);
#pragma unroll
        for (uint part = 0; part < 8; ++part) {
            const float damping = laplacian[left + column] + laplacian[WIDTH + item + part * (HEIGHT / 8)] + gamma2;
            values[part] = solve_frequency(unitary * values[part], sampled >> part & 1, wanted[part], damping, weight);
        }
        if (ends_round) {
#pragma unroll
            for (uint part = 0; part < 8; ++part) {
                const size_t index = top + part * (HEIGHT / 8);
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
        values[part] = source[TILED((uint)get_local_id(0) + part * (WIDTH / 8), (uint)get_group_id(0))];
    group_fft(values, WIDTH, roots, exchange);
#pragma unroll
    for (uint part = 0; part < 8; ++part)
        image[first + part * (WIDTH / 8)] = conjugate(values[part]);
}

#if SWEEP > 0
// Gives each work-item the elements that lie `offset` from its own in the row.
INLINE void shift_row(const float2* values, float2* shifted, uint offset, local float2* exchange) {
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint part = 0; part < 8; ++part)
        exchange[get_local_id(0) + part * (WIDTH / 8)] = values[part];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint part = 0; part < 8; ++part)
        shifted[part] = exchange[(get_local_id(0) + part * (WIDTH / 8) + offset) % WIDTH];
}

// `invert_rows` and the next step's `shrink_rows` in one. A work-group walks down SWEEP rows, from the one above them,
// and the image never leaves its registers.
kernel ONE_LINE(WIDTH) void sweep_rows(global const float2* restrict solved, global const float4* restrict bregman,
                                       global const float2* restrict roots, global float4* restrict next_bregman,
                                       global float2* restrict source, float threshold, float gamma2) {
    local float2 exchange[SPREAD(WIDTH)];
    const uint top = (get_num_groups(0) - 1 - get_group_id(0)) * SWEEP;
    const uint item = get_local_id(0);
#define ROW(step) (top / HEIGHT * HEIGHT + (top + (step)) % HEIGHT)
    float2 here[8];
    float2 below[8];
    float2 t_above[8];
#pragma unroll
    for (uint part = 0; part < 8; ++part) {
        here[part] = solved[TILED(item + part * (WIDTH / 8), ROW(-1))];
        below[part] = solved[TILED(item + part * (WIDTH / 8), ROW(0))];
    }
    group_fft(here, WIDTH, roots, exchange);
#pragma unroll 1
    for (int step = -1; step < SWEEP; ++step) {
        // These are asked for before the transform, which hides the wait.
        float4 s[8];
        float2 ahead[8];
#pragma unroll
        for (uint part = 0; part < 8; ++part) {
            s[part] = bregman[(size_t)ROW(step) * WIDTH + item + part * (WIDTH / 8)];
            ahead[part] = step + 1 < SWEEP ? solved[TILED(item + part * (WIDTH / 8), ROW(step + 2))] : (float2)0;
        }
        group_fft(below, WIDTH, roots, exchange);
        float2 beside[8];
        shift_row(here, beside, 1, exchange);
        float2 t_across[8];
        float2 values[8];
#pragma unroll
        for (uint part = 0; part < 8; ++part) {
            s[part] = shifted_gradient(conjugate(here[part]), conjugate(beside[part]), conjugate(below[part]), s[part]);
            const float4 t = reflected(s[part], threshold);
            if (step >= 0) {
                next_bregman[(size_t)ROW(step) * WIDTH + item + part * (WIDTH / 8)] =
                    s[part] * shrunk_share(s[part], threshold);
                values[part] = gamma2 * conjugate(here[part]) - (t.hi - t_above[part]);
            }
            t_across[part] = t.lo;
            t_above[part] = t.hi;
            here[part] = below[part];
            below[part] = ahead[part];
        }
        if (step < 0)
            continue;
        shift_row(t_across, beside, WIDTH - 1, exchange);
#pragma unroll
        for (uint part = 0; part < 8; ++part)
            values[part] -= t_across[part] - beside[part];
        group_fft(values, WIDTH, roots, exchange);
#pragma unroll
        for (uint part = 0; part < 8; ++part)
            source[TILED(item + part * (WIDTH / 8), ROW(step))] = values[part];
    }
}
#endif
