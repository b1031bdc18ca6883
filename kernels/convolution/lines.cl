// What the kernels for GPUs share. A work-item's output is a block of BLOCK pixels, 4 or 8, in each of several rows,
// and a line is the stretch of an input row that it needs.

#define RADIUS_X (TAPS_X / 2)
#define RADIUS_Y (TAPS_Y / 2)
#define APRON ((RADIUS_X + BLOCK - 1) / BLOCK) // blocks on either side
#define LINE (2 * APRON + 1)
constant float weights[] = {WEIGHTS}; // in the source, so that unrolled loops hold them in their instructions

#define INLINE static inline __attribute__((always_inline))

#if BLOCK == 8
typedef float8 Block;
#define LAST s7
#else
typedef float4 Block;
#define LAST s3
#endif

// These go pixel by pixel, which leaves a line in registers.
INLINE Block load_block(const float* from) {
#if BLOCK == 8
    return (Block)(from[0], from[1], from[2], from[3], from[4], from[5], from[6], from[7]);
#else
    return (Block)(from[0], from[1], from[2], from[3]);
#endif
}

INLINE void store_block(Block pixels, float* to) {
    to[0] = pixels.s0, to[1] = pixels.s1, to[2] = pixels.s2, to[3] = pixels.s3;
#if BLOCK == 8
    to[4] = pixels.s4, to[5] = pixels.s5, to[6] = pixels.s6, to[7] = pixels.s7;
#endif
}

// Only a block `at_edge` may have an apron that lies outside the row's `blocks`.
INLINE void fetch_line(Block* fetched, global const Block* row, int block, int blocks, bool at_edge) {
#pragma unroll
    for (int offset = -APRON; offset <= APRON; ++offset)
        fetched[APRON + offset] = row[at_edge ? clamp(block + offset, 0, blocks - 1) : block + offset];
}

// Past its ends, a row repeats its first and its last pixel.
INLINE void unpack_line(float* line, const Block* fetched, int block, int blocks, bool at_edge) {
#pragma unroll
    for (int offset = -APRON; offset <= APRON; ++offset) {
        Block pixels = fetched[APRON + offset];
        if (at_edge && offset < 0 && block + offset < 0)
            pixels = pixels.s0;
        if (at_edge && offset > 0 && block + offset >= blocks)
            pixels = pixels.LAST;
        store_block(pixels, line + BLOCK * (APRON + offset));
    }
}

INLINE void read_line(float* line, global const Block* row, int block, int blocks, bool at_edge) {
    Block fetched[LINE];
    fetch_line(fetched, row, block, blocks, at_edge);
    unpack_line(line, fetched, block, blocks, at_edge);
}

INLINE Block add_line(Block sums, const float* line, int kernel_row) {
#pragma unroll
    for (int tap = TAPS_X - 1; tap >= 0; --tap)
        sums += weights[kernel_row * TAPS_X + tap] * load_block(line + BLOCK * APRON - RADIUS_X + tap);
    return sums;
}
