// A forward FFT by one work-group, of a power of two from 8 up: Stockham passes of radix 8, and a last one of radix
// 2, 4 or 8. Work-item i of length / 8 holds the elements i + j length / 8 in `values[j]`, before and after.

#include "common/complex.cl"

// A gap after every 16 elements keeps the strided writes in different banks.
#define SPREAD(index) ((index) + (index) / 16)

// Everything here must be inlined and unrolled, for `values` to stay in registers.
#define INLINE static inline __attribute__((always_inline))

// A work-group that holds several lines may have a barrier for each.
#ifndef LINE_BARRIER
#define LINE_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#endif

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

// The radix of the last pass.
INLINE int last_radix(uint length) {
    return length / (length > 512 ? 512 : length > 64 ? 64 : length > 8 ? 8 : 1);
}

// The roots of unity that one work-item needs: for the second and the third pass, and for the butterflies of the last.
typedef struct {
    float2 inner[2];
    float2 last[4];
} Twiddles;

// `length` is a constant up to 4096, and `roots[k]` is exp(-2 pi i k / length).
INLINE Twiddles twiddles_for(uint length, global const float2* roots) {
    const uint item = get_local_id(0);
    Twiddles twiddles;
    twiddles.inner[0] = roots[item % 8 * (length / 64)];
    twiddles.inner[1] = roots[item % 64 * (length / 512)];
#pragma unroll
    for (int butterfly = 0; butterfly < 4; ++butterfly)
        twiddles.last[butterfly] = roots[item + butterfly * (length / 8)];
    return twiddles;
}

// A pass of radix 8 that joins transforms of the length `span`, and deals the results out for the next pass.
INLINE void inner_pass(float2* values, uint length, uint span, float2 root, local float2* exchange) {
    const uint item = get_local_id(0);
    const uint bin = item % span;
    if (span > 1)
        twiddle(values, 8, root);
    transform_8(values);
    LINE_BARRIER();
#pragma unroll
    for (uint output = 0; output < 8; ++output)
        exchange[SPREAD((item - bin) * 8 + bin + output * span)] = values[output];
    LINE_BARRIER();
#pragma unroll
    for (uint input = 0; input < 8; ++input)
        values[input] = exchange[SPREAD(item + input * (length / 8))];
}

// `exchange` has SPREAD(length) elements.
INLINE void group_fft_with(float2* values, uint length, const Twiddles* twiddles, local float2* exchange) {
    if (length > 8)
        inner_pass(values, length, 1, 0, exchange);
    if (length > 64)
        inner_pass(values, length, 8, twiddles->inner[0], exchange);
    if (length > 512)
        inner_pass(values, length, 64, twiddles->inner[1], exchange);
    const int radix = last_radix(length);
#pragma unroll
    for (int butterfly = 0; butterfly < 4; ++butterfly) {
        if (butterfly >= 8 / radix)
            continue;
        if (length > 8)
            twiddle(values + butterfly, radix, twiddles->last[butterfly]);
        if (radix == 8)
            transform_8(values);
        else if (radix == 4)
            transform_4(values + butterfly);
        else
            transform_2(values + butterfly, values + butterfly + 4);
    }
}

INLINE void group_fft(float2* values, uint length, global const float2* roots, local float2* exchange) {
    const Twiddles twiddles = twiddles_for(length, roots);
    group_fft_with(values, length, &twiddles, exchange);
}
