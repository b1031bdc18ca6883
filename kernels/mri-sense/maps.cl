// ESPIRiT's sensitivities. At each pixel they are the first eigenvector of a Hermitian matrix of coils by coils, whose
// elements are Fourier series of TERMS x TERMS terms. The series is summed down the rows first, and then along each.
//   COILS, TERMS
//   WIDTH    the neighbouring pixels that a work-item takes, one to a lane
//   ROUNDS   of the power method
//   SHIFT    is added to the eigenvalues, so that a pixel without signal keeps the starting vector

#include "common/complex.cl"
#include "common/vector.cl"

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

typedef VECTOR(float, WIDTH) Lanes;

typedef struct {
    Lanes real;
    Lanes imaginary;
} ComplexLanes;

static inline ComplexLanes spread(float2 value) {
    return (ComplexLanes){(Lanes)(value.x), (Lanes)(value.y)};
}

static inline void add_product(ComplexLanes* sum, Lanes real, Lanes imaginary, ComplexLanes factor) {
    sum->real += real * factor.real - imaginary * factor.imaginary;
    sum->imaginary += real * factor.imaginary + imaginary * factor.real;
}

// A work-item finds the vectors of WIDTH pixels of a row. All start from the same one, which makes the phase smooth.
kernel void find_maps(global const float2* restrict of_rows, global const float2* restrict roots,
                      global const float2* restrict start, global float2* restrict maps, uint width, uint pixels) {
    const uint runs = (width + WIDTH - 1) / WIDTH;
    const uint row = get_global_id(0) / runs;
    const uint left = get_global_id(0) % runs * WIDTH;
    if (row * width >= pixels)
        return;
    ComplexLanes waves[TERMS];
    for (uint term = 0; term < TERMS; ++term) {
        for (uint lane = 0; lane < WIDTH; ++lane) {
            const float2 value = wave(roots, width, left + lane, term);
            ((float*)&waves[term].real)[lane] = value.x;
            ((float*)&waves[term].imaginary)[lane] = value.y;
        }
    }
    global const float2* own = of_rows + row * PAIRS * TERMS;
    ComplexLanes matrix[PAIRS];
    for (uint pair = 0; pair < PAIRS; ++pair) {
        ComplexLanes sum = spread(0);
        for (uint term = 0; term < TERMS; ++term)
            add_product(&sum, own[pair * TERMS + term].x, own[pair * TERMS + term].y, waves[term]);
        matrix[pair] = sum;
    }

    ComplexLanes vector[COILS];
    for (uint coil = 0; coil < COILS; ++coil)
        vector[coil] = spread(start[coil]);
    for (uint round = 0; round < ROUNDS; ++round) {
        ComplexLanes next[COILS];
        for (uint coil = 0, pair = 0; coil < COILS; ++coil, ++pair) {
            const Lanes diagonal = matrix[pair + coil].real + SHIFT;
            ComplexLanes sum = {diagonal * vector[coil].real, diagonal * vector[coil].imaginary};
            for (uint other = 0; other < coil; ++other, ++pair) {
                add_product(&sum, matrix[pair].real, matrix[pair].imaginary, vector[other]);
                add_product(next + other, matrix[pair].real, -matrix[pair].imaginary, vector[coil]);
            }
            next[coil] = sum;
        }
        Lanes square = 0;
        for (uint coil = 0; coil < COILS; ++coil)
            square += next[coil].real * next[coil].real + next[coil].imaginary * next[coil].imaginary;
        const Lanes scale = rsqrt(square);
        for (uint coil = 0; coil < COILS; ++coil)
            vector[coil] = (ComplexLanes){next[coil].real * scale, next[coil].imaginary * scale};
    }
    for (uint coil = 0; coil < COILS; ++coil)
        for (uint lane = 0; lane < WIDTH && left + lane < width; ++lane)
            maps[(size_t)coil * pixels + row * width + left + lane] =
                (float2)(((float*)&vector[coil].real)[lane], ((float*)&vector[coil].imaginary)[lane]);
}
