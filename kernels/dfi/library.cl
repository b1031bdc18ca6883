// The stages before and after the gathering, around a library's two FFTs. `length` is the padded row's length and the
// grid's side.
//
//   sinograms  float   [slice][row][column]
//   rows       float2  [pair][row][length]             slices 2p and 2p + 1 as real and imaginary parts
//   polar      float4                                  see polar.cl
//   plane      float2  [pair][length][length]          in the FFT's order, with frequency 0 first
//   slices     float   [slice][column][column]

#include "common/complex.cl"
#include "dfi/padded.cl"
#include "dfi/polar.cl"

// One work-item writes two neighbouring values of one padded row of one pair.
kernel void pad(global const float* restrict sinograms, global float4* restrict rows, int columns, int row_count,
                int length, int slice_count) {
    const int column = 2 * get_global_id(0);
    const uint line = get_global_id(1);
    if (column >= length)
        return;
    const int pair = line / row_count;
    global const float* real = sinograms + (size_t)(line + pair * row_count) * columns;
    global const float* imaginary = real + (size_t)row_count * columns;
    float4 values = 0;
    if (2 * pair < slice_count)
        values.even = (float2)(padded(real, column, columns, length), padded(real, column + 1, columns, length));
    if (2 * pair + 1 < slice_count)
        values.odd =
            (float2)(padded(imaginary, column, columns, length), padded(imaginary, column + 1, columns, length));
    rows[((size_t)line * length + column) / 2] = values;
}

// One work-item filters and weighs the frequencies +k and -k of one pair, summed over the rows of one spoke.
kernel void filter(global const float2* restrict rows, global const int* restrict first_row,
                   global const int* restrict spoke_rows, global const float* restrict spoke_weights,
                   global const float2* restrict spoke_filter, global float4* restrict polar, int row_count,
                   int spoke_length, int length) {
    const int sample = (uint)get_global_id(0) / PAIRS;
    const int pair = (uint)get_global_id(0) % PAIRS;
    const int spoke = get_global_id(1);
    if (sample >= spoke_length)
        return;
    const int k = sample - MARGIN;
    const float2 factor = spoke_weights[spoke] * spoke_filter[sample];
    float4 sum = 0;
    for (int member = first_row[spoke]; member < first_row[spoke + 1]; ++member) {
        const int code = spoke_rows[member];
        global const float2* row = rows + (size_t)(pair * row_count + (code < 0 ? ~code : code)) * length;
        const float2 ahead = complex_multiply(row[k < 0 ? length + k : k], factor);
        const float2 behind = complex_multiply(row[k > 0 ? length - k : -k], conjugate(factor));
        sum += code < 0 ? (float4)(behind, ahead) : (float4)(ahead, behind);
    }
    polar[POLAR(pair, (size_t)spoke * spoke_length + sample, get_global_size(1) * spoke_length)] = sum;
}

// One work-item takes one pixel of every slice, and divides the gridding window's transform out of it.
kernel void crop(global const float2* restrict plane, global float* restrict slices, int columns, int length,
                 int slice_count) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= columns)
        return;
    const float gain = window_gain(x, y, columns, length);
#pragma unroll
    for (int pair = 0; pair < PAIRS; ++pair) {
        const float2 values = gain * plane[((size_t)pair * length + y) * length + x];
        if (2 * pair < slice_count)
            slices[((size_t)(2 * pair) * columns + y) * columns + x] = values.x;
        if (2 * pair + 1 < slice_count)
            slices[((size_t)(2 * pair + 1) * columns + y) * columns + x] = values.y;
    }
}
