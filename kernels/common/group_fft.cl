// A forward FFT by one work-group, of a power of two from 8 up: Stockham passes of radix 8, and a last one of radix
// 2, 4 or 8. Work-item i of length / 8 holds the elements i + j length / 8 in `values[j]`, before and after.

#include "common/complex.cl"

// A gap after every 16 elements keeps the strided writes in different banks.
#define SPREAD(index) ((index) + (index) / 16)

// Everything here must be inlined and unrolled, for `values` to stay in registers.
#define INLINE static inline __attribute__((always_inline))

INLINE float2 times_minus_i(float2 value) {
    return (float2)(value.y, -value.x);
}

INLINE void transform_2(float2* first, float2* second) {
    const float2 difference = *first - *second;
    *first += *second;
    *second = difference;
}

// On every other element.
INLINE void transform_4(float2* values) {
    transform_2(values, values + 4);
    transform_2(values + 2, values + 6);
    const float2 even = values[4];
    const float2 odd = times_minus_i(values[6]);
    values[4] = values[0] - values[2];
    values[0] += values[2];
    values[2] = even + odd;
    values[6] = even - odd;
}

INLINE void transform_8(float2* values) {
    transform_4(values);
    transform_4(values + 1);
    const float2 even[4] = {values[0], values[2], values[4], values[6]};
    const float2 odd[4] = {values[1], M_SQRT1_2_F * (times_minus_i(values[3]) + values[3]), times_minus_i(values[5]),
                           M_SQRT1_2_F * (times_minus_i(values[7]) - values[7])};
#pragma unroll
    for (int bin = 0; bin < 4; ++bin) {
        values[bin] = even[bin] + odd[bin];
        values[bin + 4] = even[bin] - odd[bin];
    }
}

// Multiplies the inputs of one butterfly, which lie 8 / radix apart, by the powers of `root`.
INLINE void twiddle(float2* values, int radix, float2 root) {
    float2 power = root;
#pragma unroll
    for (int input = 1; input < 8; ++input) {
        if (input < radix)
            values[input * (8 / radix)] = complex_multiply(values[input * (8 / radix)], power);
        power = complex_multiply(power, root);
    }
}

// A pass of radix 8 that joins transforms of the length `span`, and deals the results out for the next pass.
INLINE void inner_pass(float2* values, uint length, uint span, global const float2* roots, local float2* exchange) {
    const uint item = get_local_id(0);
    const uint bin = item % span;
    if (span > 1)
        twiddle(values, 8, roots[bin * (length / 8 / span)]);
    transform_8(values);
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint output = 0; output < 8; ++output)
        exchange[SPREAD((item - bin) * 8 + bin + output * span)] = values[output];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint input = 0; input < 8; ++input)
        values[input] = exchange[SPREAD(item + input * (length / 8))];
}

// `length` is a constant up to 4096, `roots[k]` is exp(-2 pi i k / length), and `exchange` has SPREAD(length) elements.
INLINE void group_fft(float2* values, uint length, global const float2* roots, local float2* exchange) {
    if (length > 8)
        inner_pass(values, length, 1, roots, exchange);
    if (length > 64)
        inner_pass(values, length, 8, roots, exchange);
    if (length > 512)
        inner_pass(values, length, 64, roots, exchange);
    const int radix = length / (length > 512 ? 512 : length > 64 ? 64 : length > 8 ? 8 : 1);
#pragma unroll
    for (int butterfly = 0; butterfly < 4; ++butterfly) {
        if (butterfly >= 8 / radix)
            continue;
        if (length > 8)
            twiddle(values + butterfly, radix, roots[get_local_id(0) + butterfly * (length / 8)]);
        if (radix == 8)
            transform_8(values);
        else if (radix == 4)
            transform_4(values + butterfly);
        else
            transform_2(values + butterfly, values + butterfly + 4);
    }
}
