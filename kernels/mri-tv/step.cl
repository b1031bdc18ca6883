// Split Bregman for total variation. A step is shrink, FFT, solve, inverse FFT, and takes (u, b, target) to the next:
//   s = grad u + b,  b' = s * min(1, threshold / |s|),  t = s - 2 b'
//   U' = (weight * mask * target + F(gamma2 u - div t)) / (weight * mask + laplacian + gamma2)
// and at the end of a round,  target' = target + measured - mask * U'.  `unitary` makes up for FFTs that do not scale.
// Arrays are coils x height x width, with the origin of both domains at index 0. A float4 is the complex x and y
// parts of a gradient.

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

// Writes b' for one pixel, whose row counts through all coils, and gives gamma2 u - div t. It works out t at the left
// and above for itself, so that t never goes to memory.
float2 shrink_pixel(global const float2* restrict image, global const float4* restrict bregman,
                    global float4* restrict next_bregman, uint x, uint row, uint width, uint height, float threshold,
                    float gamma2) {
    const uint y = row % height;
    const size_t line = (size_t)row * width;
    const size_t above = (size_t)(y == 0 ? row + height - 1 : row - 1) * width;
    const size_t below = (size_t)(y + 1 == height ? row - y : row + 1) * width;
    const uint left = (x == 0 ? width : x) - 1;
    const uint right = x + 1 == width ? 0 : x + 1;
    const float2 here = image[line + x];
    const float4 s = shifted_gradient(here, image[line + right], image[below + x], bregman[line + x]);
    const float4 s_left = shifted_gradient(image[line + left], here, image[below + left], bregman[line + left]);
    const float4 s_above = shifted_gradient(image[above + x], image[above + right], here, bregman[above + x]);
    const float4 t = reflected(s, threshold);
    next_bregman[line + x] = s * shrunk_share(s, threshold);
    return gamma2 * here - ((t.lo - reflected(s_left, threshold).lo) + (t.hi - reflected(s_above, threshold).hi));
}

// U' at one frequency, where `target` is 0 unless it is sampled. `damping` is the Laplacian's eigenvalue plus gamma2.
float2 solve_frequency(float2 source, bool sampled, float2 target, float damping, float weight) {
    return (source + weight * target) * (1 / (sampled ? damping + weight : damping));
}
