// The two ends of a reconstruction, and the kernels that go between a library's transforms.

#include "mri-tv/step.cl"

// One work-item resets one element.
kernel void start(global const float2* measured, global float2* target, global float2* image, global float4* bregman,
                  ulong count) {
    const size_t index = get_global_id(0);
    if (index >= count)
        return;
    target[index] = measured[index];
    image[index] = 0;
    bregman[index] = 0;
}

// One work-item shrinks at one pixel.
kernel void shrink(global const float2* restrict image, global const float4* restrict bregman,
                   global float4* restrict next_bregman, global float2* restrict source, uint width, uint height,
                   uint rows, float threshold, float gamma2) {
    const uint x = get_global_id(0);
    const uint row = get_global_id(1);
    if (x < width && row < rows)
        source[(size_t)row * width + x] =
            shrink_pixel(image, bregman, next_bregman, x, row, width, height, threshold, gamma2);
}

// One work-item solves for one frequency. `laplacian` holds each column's share of the eigenvalue, then each row's.
kernel void solve(global const float2* restrict source, global const uchar* restrict mask,
                  global const float* restrict laplacian, global const float2* restrict measured,
                  global float2* restrict target, global float2* restrict spectrum, uint width, uint height, uint rows,
                  float weight, float gamma2, float unitary, uint ends_round) {
    const uint x = get_global_id(0);
    const uint row = get_global_id(1);
    if (x >= width || row >= rows)
        return;
    const size_t index = (size_t)row * width + x;
    const float damping = laplacian[x] + laplacian[width + row % height] + gamma2;
    const bool sampled = mask[index];
    const float2 wanted = sampled ? target[index] : (float2)0;
    const float2 value = solve_frequency(unitary * source[index], sampled, wanted, damping, weight);
    if (sampled && ends_round)
        target[index] = wanted + (measured[index] - value);
    spectrum[index] = unitary * value;
}

// One work-item gives one pixel of the centred result: the root sum of squares, on the data's own scale. That scale
// is split into a common part and each coil's share, so that no square overflows.
kernel void combine(global const float2* image, global const float* shares, global float* magnitude, uint width,
                    uint height, uint coils, float scale) {
    const uint x = get_global_id(0);
    const uint y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float sum = 0;
    for (uint coil = 0; coil < coils; ++coil) {
        const float2 value = shares[coil] * image[((size_t)coil * height + y) * width + x];
        sum += value.x * value.x + value.y * value.y;
    }
    magnitude[(y + height / 2) % height * width + (x + width / 2) % width] = scale * sqrt(sum);
}
