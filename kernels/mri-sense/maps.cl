// ESPIRiT's sensitivities. At each pixel they are the first eigenvector of a Hermitian matrix of coils by coils, whose
// elements are Fourier series of TERMS x TERMS terms. The series is summed down the rows first, and then along each.
//   COILS, TERMS
//   WIDTH    the neighbouring pixels that a work-item takes, one to a lane: 1 or 8
//   ROUNDS   of the power method
//   SHIFT    is added to the eigenvalues, so that a pixel without signal keeps the starting vector

#include "common/complex.cl"

#define PAIRS (COILS * (COILS + 1) / 2) // the lower triangle, row by row

// `roots` are exp(2 pi i k / length).
static inline float2 wave(global const float2* roots, uint length, uint place, uint term) {
    return roots[(term + length - TERMS / 2) % length * place % length];
}

// A work-item sums one term of one element for one row.
kernel void sum_rows(global const float2* restrict series, global const float2* restrict roots,
                     global float2* restrict of_rows, uint height) {
    const uint index = get_global_id(0);
    if (index >= height * PAIRS * TERMS)
        return;
    const uint row = index / (PAIRS * TERMS);
    global const float2* own = series + index % (PAIRS * TERMS) * TERMS;
    float2 sum = 0;
    for (uint term = 0; term < TERMS; ++term)
        sum += complex_multiply(own[term], wave(roots, height, row, term));
    of_rows[index] = sum;
}

// The real parts of the lanes, then their imaginary parts. Mesa miscompiles a struct of two vectors.
#if WIDTH == 1
typedef float Lanes;
typedef float2 ComplexLanes;
#define LOAD_LANES vload2
#define STORE_LANES vstore2
#else
typedef float8 Lanes;
typedef float16 ComplexLanes;
#define LOAD_LANES vload16
#define STORE_LANES vstore16
#endif

static inline ComplexLanes product(Lanes real, Lanes imaginary, ComplexLanes factor) {
    return (ComplexLanes)(real * factor.lo - imaginary * factor.hi, real * factor.hi + imaginary * factor.lo);
}

// A work-item finds the vectors of WIDTH pixels of a row. All start from the same one, which makes the phase smooth.
kernel void find_maps(global const float2* restrict of_rows, global const float2* restrict roots,
                      global const float2* restrict start, global float2* restrict maps, uint width, uint pixels) {
    const uint runs = (width + WIDTH - 1) / WIDTH;
    const uint row = get_global_id(0) / runs;
    const uint left = get_global_id(0) % runs * WIDTH;
    if (row * width >= pixels)
        return;
    float parts[2 * WIDTH];
    ComplexLanes waves[TERMS];
    for (uint term = 0; term < TERMS; ++term) {
        for (uint lane = 0; lane < WIDTH; ++lane) {
            const float2 value = wave(roots, width, left + lane, term);
            parts[lane] = value.x;
            parts[WIDTH + lane] = value.y;
        }
        waves[term] = LOAD_LANES(0, parts);
    }
    global const float2* own = of_rows + row * PAIRS * TERMS;
    ComplexLanes matrix[PAIRS];
    for (uint pair = 0; pair < PAIRS; ++pair) {
        ComplexLanes sum = 0;
        for (uint term = 0; term < TERMS; ++term)
            sum += product(own[pair * TERMS + term].x, own[pair * TERMS + term].y, waves[term]);
        matrix[pair] = sum;
    }

    ComplexLanes vector[COILS];
    for (uint coil = 0; coil < COILS; ++coil)
        vector[coil] = (ComplexLanes)((Lanes)(start[coil].x), (Lanes)(start[coil].y));
    for (uint round = 0; round < ROUNDS; ++round) {
        ComplexLanes next[COILS];
        for (uint coil = 0, pair = 0; coil < COILS; ++coil, ++pair) {
            const Lanes diagonal = matrix[pair + coil].lo + SHIFT;
            ComplexLanes sum = (ComplexLanes)(diagonal, diagonal) * vector[coil];
            for (uint other = 0; other < coil; ++other, ++pair) {
                sum += product(matrix[pair].lo, matrix[pair].hi, vector[other]);
                next[other] += product(matrix[pair].lo, -matrix[pair].hi, vector[coil]);
            }
            next[coil] = sum;
        }
        ComplexLanes squares = 0;
        for (uint coil = 0; coil < COILS; ++coil)
            squares += next[coil] * next[coil];
        const Lanes scale = rsqrt(squares.lo + squares.hi);
        for (uint coil = 0; coil < COILS; ++coil)
            vector[coil] = next[coil] * (ComplexLanes)(scale, scale);
    }
    for (uint coil = 0; coil < COILS; ++coil) {
        STORE_LANES(vector[coil], 0, parts);
        for (uint lane = 0; lane < WIDTH && left + lane < width; ++lane)
            maps[(size_t)coil * pixels + row * width + left + lane] = (float2)(parts[lane], parts[WIDTH + lane]);
    }
}
