// A forward FFT of one line by the work-items along a group's first dimension, in up to five Stockham passes of any
// radix that small_dft.cl has. Work-item i of `items` holds the elements i + j items in `values[j]`, before and after.
// So the first and the last radix divide the count that it holds. A pass between them may leave some work-items idle.
//
// LineFft (sdk/fft/line_fft.h) gives the macros of a plan, such as ROW_LENGTH, ROW_ITEMS and ROW_HELD. Then
// LINE_FFT(row_fft, ROW) defines these, where `roots[k]` is exp(-2 pi i k / length):
//   void row_fft(float2* values, global const float2* roots, local float2* exchange)
//   void row_fft_twiddles(Twiddles* twiddles, global const float2* roots), for a kernel that transforms in a loop, with
//   void row_fft_with(float2* values, const Twiddles* twiddles, local float2* exchange)

#include "common/small_dft.cl"
#include "common/vendor_hopper.cl"

// A gap after every 16 elements keeps the strided writes in different banks.
#define SPREAD(index) ((index) + (index) / 16)

// Declares `exchange`, the local memory through which a line of that length passes.
#if SM_90A
#define LINE_EXCHANGE(length)                                                                                          \
    LARGE_POOL(SPREAD(length) / 2 + 1);                                                                                \
    local float2* const exchange = (local float2*)pool
#else
#define LINE_EXCHANGE(length) local float2 exchange[SPREAD(length)]
#endif

// A work-group that holds several lines may have a barrier for each, and spare work-items that repeat another's work.
#ifndef LINE_BARRIER
#define LINE_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#endif
#ifndef LINE_ITEM
#define LINE_ITEM get_local_id(0)
#endif

// For a kernel whose work-group is one line of the plan.
#define ONE_LINE(plan) __attribute__((reqd_work_group_size(plan##_ITEMS, 1, 1)))

// Whether `item + part items` is below a constant `limit`. Only the part that the limit cuts needs a test.
INLINE bool lies_below(uint item, uint part, uint items, uint limit) {
    return (part + 1) * items <= limit || (part * items < limit && item < limit - part * items);
}

// The `index`th of an array that has a bit for each of a work-item's `held` elements, in as few bytes as hold them.
INLINE uint held_bits(global const uchar* bits, size_t index, uint held) {
    return held > 8 ? bits[2 * index] | bits[2 * index + 1] << 8 : bits[index];
}

// The root of unity for each of a work-item's butterflies, in each pass. Those that a plan does not use take no room.
typedef struct {
    float2 roots[5][16];
} Twiddles;

// Where an element lies after a pass that joins `radix` transforms of the length `span`. Only a short, even stride
// needs gaps, but where the length is a round one, they cost nothing.
INLINE uint exchanged_place(uint index, uint length, uint span, uint radix) {
    return span * radix % 4 == 0 && (span < 16 || length % 512 == 0) ? SPREAD(index) : index;
}

// The butterflies of a pass that one work-item takes.
#define LINE_ROUNDS(held, radix) (((held) + (radix)-1) / (radix))

#define LINE_TWIDDLES(length, held, pass, radix, span, earlier_radix)                                                  \
    UNROLLED(round, LINE_ROUNDS(held, radix)) {                                                                        \
        const uint bin = (item + round * (length / held)) % (span);                                                    \
        twiddles->roots[pass][round] =                                                                                 \
            roots[(span)*radix < length ? bin * (length / (span) / radix) : item + round * (length / held)];           \
    }

// Without a first value, the inputs of an idle round would take up registers from the start of the kernel.
#define LINE_PASS(length, held, pass, radix, span, earlier_radix)                                                      \
    float2 inputs[LINE_ROUNDS(held, radix)][radix] = {0};                                                              \
    UNROLLED(round, LINE_ROUNDS(held, radix)) {                                                                        \
        if (!lies_below(item, round, length / held, length / radix))                                                   \
            continue;                                                                                                  \
        const float2 root = twiddles->roots[pass][round];                                                              \
        float2 power = root;                                                                                           \
        UNROLLED(input, radix) {                                                                                       \
            const uint index = item + round * (length / held) + input * (length / radix);                              \
            inputs[round][input] =                                                                                     \
                pass == 0 ? values[round + input * (held / radix)]                                                     \
                          : exchange[exchanged_place(index, length, (span) / earlier_radix, earlier_radix)];           \
            if (input > 0 && (span) > 1) {                                                                             \
                inputs[round][input] = complex_multiply(inputs[round][input], power);                                  \
                power = complex_multiply(power, root);                                                                 \
            }                                                                                                          \
        }                                                                                                              \
        dft_##radix(inputs[round]);                                                                                    \
    }                                                                                                                  \
    if (pass + 1 < passes)                                                                                             \
        LINE_BARRIER();                                                                                                \
    UNROLLED(round, LINE_ROUNDS(held, radix)) {                                                                        \
        if (!lies_below(item, round, length / held, length / radix))                                                   \
            continue;                                                                                                  \
        const uint butterfly = item + round * (length / held);                                                         \
        const uint first = butterfly / (span) * (span)*radix + butterfly % (span);                                     \
        UNROLLED(output, radix) {                                                                                      \
            if (pass + 1 < passes)                                                                                     \
                exchange[exchanged_place(first + output * (span), length, span, radix)] = inputs[round][output];       \
            else                                                                                                       \
                values[round + output * (held / radix)] = inputs[round][output];                                       \
        }                                                                                                              \
    }                                                                                                                  \
    if (pass + 1 < passes)                                                                                             \
        LINE_BARRIER();

#define EACH_LINE_PASS(STEP, length, held, count, a, b, c, d, e)                                                       \
    enum { passes = count };                                                                                           \
    const uint item = LINE_ITEM;                                                                                       \
    { STEP(length, held, 0, a, 1, 1) }                                                                                 \
    if (passes > 1) {                                                                                                  \
        STEP(length, held, 1, b, a, a)                                                                                 \
    }                                                                                                                  \
    if (passes > 2) {                                                                                                  \
        STEP(length, held, 2, c, (a) * (b), b)                                                                         \
    }                                                                                                                  \
    if (passes > 3) {                                                                                                  \
        STEP(length, held, 3, d, (a) * (b) * (c), c)                                                                   \
    }                                                                                                                  \
    if (passes > 4) {                                                                                                  \
        STEP(length, held, 4, e, (a) * (b) * (c) * (d), d)                                                             \
    }

// For a plan of `count` passes, whose radices are the first of `a` to `e`.
#define LINE_FFT_OF(name, length, held, count, a, b, c, d, e)                                                          \
    INLINE void name##_twiddles(Twiddles* twiddles, global const float2* roots){                                       \
        EACH_LINE_PASS(LINE_TWIDDLES, length, held, count, a, b, c, d,                                                 \
                       e)} INLINE void name##_with(float2* values, const Twiddles* twiddles, local float2* exchange){  \
        EACH_LINE_PASS(LINE_PASS, length, held, count, a, b, c, d, e)} INLINE void                                     \
    name(float2* values, global const float2* roots, local float2* exchange) {                                         \
        Twiddles twiddles;                                                                                             \
        name##_twiddles(&twiddles, roots);                                                                             \
        name##_with(values, &twiddles, exchange);                                                                      \
    }

#define LINE_FFT(name, plan)                                                                                           \
    LINE_FFT_OF(name, plan##_LENGTH, plan##_HELD, plan##_PASSES, plan##_RADIX_0, plan##_RADIX_1, plan##_RADIX_2,       \
                plan##_RADIX_3, plan##_RADIX_4)
