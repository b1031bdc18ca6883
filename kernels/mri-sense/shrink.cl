// FISTA's shrinking of Haar wavelets. A work-item takes a run of neighbouring pixels in a row, which wraps around.
//   WIDTH    the pixels of a run: 1 or 8

#define INLINE static inline __attribute__((always_inline))

#if WIDTH == 1
typedef float2 Run;
#define OTHER_PARTS(run) (run).yx
#define LOAD_RUN vload2
#define STORE_RUN vstore2
#else
typedef float16 Run;
#define OTHER_PARTS(run) (run).s1032547698badcfe
#define LOAD_RUN vload16
#define STORE_RUN vstore16
#endif

INLINE Run run_at(global const float2* row, uint x, uint width) {
    if (WIDTH == 1)
        return *(global const Run*)(row + x);
    if (x + WIDTH <= width)
        return LOAD_RUN(0, (global const float*)(row + x));
    float parts[2 * WIDTH];
    for (uint place = 0; place < WIDTH; ++place)
        vstore2(row[(x + place) % width], place, parts);
    return LOAD_RUN(0, parts);
}

INLINE void store_run(Run run, global float2* row, uint x, uint width) {
    if (WIDTH > 1 && x + WIDTH <= width) {
        STORE_RUN(run, 0, (global float*)(row + x));
        return;
    }
    float parts[2 * WIDTH];
    STORE_RUN(run, 0, parts);
    for (uint place = 0; place < WIDTH && x + place < width; ++place)
        row[x + place] = vload2(place, parts);
}

// What shrinking a block's three details together takes from its pixel `own`. The details are the pixels less their
// mean.
INLINE Run shrinkage(Run own, Run beside, Run across, Run below, float threshold) {
    const Run mean = 0.25f * (own + beside + across + below);
    const Run squares = (own - mean) * (own - mean) + (beside - mean) * (beside - mean) +
                        (across - mean) * (across - mean) + (below - mean) * (below - mean);
    const Run square = squares + OTHER_PARTS(squares);
    return (own - mean) * (square > threshold * threshold ? threshold * rsqrt(square) : 1);
}

// Shrinks in each of the four blocks of 2 x 2 that hold a pixel, takes the mean, and looks ahead by the momentum.
kernel void shrink(global const float2* restrict stepped, global float2* restrict image, global float2* restrict ahead,
                   uint width, uint pixels, float threshold, float momentum) {
    const uint runs = (width + WIDTH - 1) / WIDTH;
    const uint row = get_global_id(0) / runs * width;
    const uint x = get_global_id(0) % runs * WIDTH;
    if (row >= pixels)
        return;
    const uint columns[2] = {(x == 0 ? width : x) - 1, x + 1 == width ? 0 : x + 1};
    const uint rows[2] = {(row == 0 ? pixels : row) - width, row + width == pixels ? 0 : row + width};
    const Run own = run_at(stepped + row, x, width);
    Run taken = 0;
#pragma unroll
    for (uint block = 0; block < 4; ++block) {
        global const float2* other = stepped + rows[block / 2];
        taken += shrinkage(own, run_at(stepped + row, columns[block % 2], width),
                           run_at(other, columns[block % 2], width), run_at(other, x, width), threshold);
    }
    const Run next = own - 0.25f * taken;
    store_run(next + momentum * (next - run_at(image + row, x, width)), ahead + row, x, width);
    store_run(next, image + row, x, width);
}
