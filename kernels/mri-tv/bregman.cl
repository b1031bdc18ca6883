// Split Bregman for total variation. A step is shrink, FFT, solve, inverse FFT, and takes (u, b, target) to the next:
//   s = grad u + b,  b' = s * min(1, threshold / |s|),  t = s - 2 b'
//   U' = (weight * mask * target + F(gamma2 u - div t)) / (weight * mask + laplacian + gamma2)
// Arrays are coils x height x width, with the origin of both domains at index 0. A float4 is the complex x and y
// parts of a gradient. ROWS is the number of rows that one work-item of `shrink` walks down.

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

// s, from u at a pixel, at its right and below it.
float4 shifted_gradient(float2 here, float2 right, float2 below, float4 bregman) {
    return (float4)(right - here, below - here) + bregman;
}

// The share of s that shrinking takes away, which is the next b.
float shrunk_share(float4 s, float threshold) {
    const float share = threshold * rsqrt(s.x * s.x + s.y * s.y + s.z * s.z + s.w * s.w);
    return share < 1 ? share : 1;
}

float4 reflected(float4 s, float threshold) {
    return s * (1 - 2 * shrunk_share(s, threshold));
}

// One work-item gives b' and gamma2 u - div t for ROWS pixels of a column. It works out t at the left and above for
// itself, so that t never goes to memory.
kernel void shrink(global const float2* restrict image, global const float4* restrict bregman,
                   global float4* restrict next_bregman, global float2* restrict source, uint width, uint height,
                   uint coils, float threshold, float gamma2) {
    const uint strips = (height + ROWS - 1) / ROWS;
    const uint x = get_global_id(0);
    const uint coil = (uint)get_global_id(1) / strips;
    const uint top = ((uint)get_global_id(1) - coil * strips) * ROWS;
    if (x >= width || coil >= coils)
        return;
    const size_t first = (size_t)coil * height * width;
    image += first;
    bregman += first;
    next_bregman += first;
    source += first;

    const uint left = (x == 0 ? width : x) - 1;
    const uint right = x + 1 == width ? 0 : x + 1;
    const uint above = ((top == 0 ? height : top) - 1) * width;
    float2 here = image[top * width + x];
    float2 at_left = image[top * width + left];
    float2 t_above =
        reflected(shifted_gradient(image[above + x], image[above + right], here, bregman[above + x]), threshold).hi;
#pragma unroll
    for (uint y = top; y < top + ROWS; ++y) {
        if (y >= height)
            return;
        const uint row = y * width;
        const uint next_row = y + 1 == height ? 0 : row + width;
        const float2 below = image[next_row + x];
        const float2 below_left = image[next_row + left];
        const float4 s = shifted_gradient(here, image[row + right], below, bregman[row + x]);
        const float2 t_left = reflected(shifted_gradient(at_left, here, below_left, bregman[row + left]), threshold).lo;
        const float4 t = reflected(s, threshold);
        next_bregman[row + x] = s * shrunk_share(s, threshold);
        source[row + x] = gamma2 * here - ((t.lo - t_left) + (t.hi - t_above));
        here = below;
        at_left = below_left;
        t_above = t.hi;
    }
}

// One work-item solves for one frequency, and at the end of a round adds its misfit back to the target. `laplacian`
// holds each column's share of the eigenvalue and then each row's; `unitary` makes up for an FFT that does not scale.
kernel void solve(global const float2* restrict source, global const uchar* restrict mask,
                  global const float* restrict laplacian, global const float2* restrict measured,
                  global float2* restrict target, global float2* restrict spectrum, uint width, uint height, uint coils,
                  float weight, float gamma2, float unitary, uint ends_round) {
    const uint x = get_global_id(0);
    const uint row = get_global_id(1);
    if (x >= width || row >= height * coils)
        return;
    const size_t index = (size_t)row * width + x;
    const bool sampled = mask[index];
    float2 value = source[index] * unitary;
    float divisor = laplacian[x] + laplacian[width + row % height] + gamma2;
    if (sampled) {
        value += weight * target[index];
        divisor += weight;
    }
    value *= 1 / divisor;
    if (sampled && ends_round)
        target[index] += measured[index] - value;
    spectrum[index] = value * unitary;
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
