// What the kernels for GPUs share. A work-item's output is a block of four pixels in each of several rows, and a line
// is the stretch of an input row that it needs.

#define RADIUS_X (TAPS_X / 2)
#define RADIUS_Y (TAPS_Y / 2)
#define APRON ((RADIUS_X + 3) / 4) // blocks on either side
#define LINE (2 * APRON + 1)
constant float weights[] = {WEIGHTS}; // in the source, so that unrolled loops hold them in their instructions

#define INLINE static inline __attribute__((always_inline))

// Only a block `at_edge` may have an apron that lies outside the row's `blocks`.
INLINE void fetch_line(float4* fetched, global const float4* row, int block, int blocks, bool at_edge) {
#pragma unroll
    for (int offset = -APRON; offset <= APRON; ++offset)
        fetched[APRON + offset] = row[at_edge ? clamp(block + offset, 0, blocks - 1) : block + offset];
}

// Past its ends, a row repeats its first and its last pixel.
INLINE void unpack_line(float* line, const float4* fetched, int block, int blocks, bool at_edge) {
#pragma unroll
    for (int offset = -APRON; offset <= APRON; ++offset) {
        float4 pixels = fetched[APRON + offset];
        if (at_edge && offset < 0 && block + offset < 0)
            pixels = pixels.xxxx;
        if (at_edge && offset > 0 && block + offset >= blocks)
            pixels = pixels.wwww;
        float* part = line + 4 * (APRON + offset);
        part[0] = pixels.x, part[1] = pixels.y, part[2] = pixels.z, part[3] = pixels.w;
    }
}

INLINE void read_line(float* line, global const float4* row, int block, int blocks, bool at_edge) {
    float4 fetched[LINE];
    fetch_line(fetched, row, block, blocks, at_edge);
    unpack_line(line, fetched, block, blocks, at_edge);
}

INLINE float4 add_line(float4 sums, const float* line, int kernel_row) {
#pragma unroll
    for (int tap = 0; tap < TAPS_X; ++tap) {
        const float* pixels = line + 4 * APRON - RADIUS_X + tap;
        sums += weights[kernel_row * TAPS_X + tap] * (float4)(pixels[0], pixels[1], pixels[2], pixels[3]);
    }
    return sums;
}
