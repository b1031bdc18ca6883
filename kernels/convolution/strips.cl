// For GPUs. One work-item walks down a strip that is four pixels wide and `run` rows long, reading each input row
// once. It holds the sums of the TAPS_Y output rows that this input row adds to, and finishes the oldest of them.
// A row takes `pitch` floats, a plane has `runs` strips from top to bottom, and the launch starts at strip `first`.

#define RADIUS_X (TAPS_X / 2)
#define RADIUS_Y (TAPS_Y / 2)
#define APRON ((RADIUS_X + 3) / 4) // blocks of four on either side
#define LINE (4 * (2 * APRON + 1))
constant float weights[] = {WEIGHTS}; // in the source, so that unrolled loops hold them in their instructions

#define INLINE static inline __attribute__((always_inline))

INLINE void read_line(float* line, global const float4* row, int block, int blocks) {
#pragma unroll
    for (int offset = -APRON; offset <= APRON; ++offset) {
        float4 pixels = row[clamp(block + offset, 0, blocks - 1)];
        if (offset < 0 && block + offset < 0)
            pixels = pixels.xxxx;
        if (offset > 0 && block + offset >= blocks)
            pixels = pixels.wwww;
        float* part = line + 4 * (APRON + offset);
        part[0] = pixels.x, part[1] = pixels.y, part[2] = pixels.z, part[3] = pixels.w;
    }
}

INLINE float4 add_line(float4 sums, const float* line, int first_weight) {
#pragma unroll
    for (int tap = 0; tap < TAPS_X; ++tap) {
        const float* pixels = line + 4 * APRON - RADIUS_X + tap;
        sums += weights[first_weight + tap] * (float4)(pixels[0], pixels[1], pixels[2], pixels[3]);
    }
    return sums;
}

// Sum j has met the kernel's rows up to j; adding a line moves each one place on.
INLINE void advance(float4* sums, const float* line) {
#pragma unroll
    for (int tap = TAPS_Y - 1; tap >= 0; --tap)
        sums[tap] = add_line(tap > 0 ? sums[tap - 1] : (float4)0, line, tap * TAPS_X);
}

kernel void convolve_strip(global const float4* restrict input, global float4* restrict output, int pitch, int height,
                           int run, int runs, int first) {
    const int blocks = pitch / 4;
    const int block = get_global_id(0);
    if (block >= blocks)
        return;
    const int strip = first + get_global_id(1);
    const int top = strip % runs * run;
    const int bottom = min(top + run, height);
    const size_t plane = (size_t)(strip / runs) * height * blocks;
    input += plane;
    output += plane + block;
    float line[LINE];

#if TAPS_Y <= 21 && TAPS_X * TAPS_Y <= 441
    float4 sums[TAPS_Y];
#pragma unroll
    for (int tap = 0; tap < TAPS_Y; ++tap)
        sums[tap] = 0;
    float next[LINE];
    if (AHEAD)
        read_line(next, input + max(top - RADIUS_Y, 0) * blocks, block, blocks);
#pragma unroll UNROLL
    for (int y = top - 2 * RADIUS_Y; y < bottom; ++y) {
        // With AHEAD, the next row is on its way while this one is summed.
#pragma unroll
        for (int x = 0; AHEAD && x < LINE; ++x)
            line[x] = next[x];
        read_line(AHEAD ? next : line, input + clamp(y + RADIUS_Y + AHEAD, 0, height - 1) * blocks, block, blocks);
        advance(sums, line);
        if (y >= top)
            output[y * blocks] = sums[TAPS_Y - 1];
    }
#else
    // The sums of so large a kernel do not fit in registers, so each output row reads its input rows again.
    for (int y = top; y < bottom; ++y) {
        float4 sums = 0;
#pragma unroll UNROLL
        for (int tap = 0; tap < TAPS_Y; ++tap) {
            read_line(line, input + clamp(y + tap - RADIUS_Y, 0, height - 1) * blocks, block, blocks);
            sums = add_line(sums, line, tap * TAPS_X);
        }
        output[y * blocks] = sums;
    }
#endif
}
