// Gridding in three launches for a processor, with a slice in each lane; spare lanes repeat the last slice. Slices are
// real, so only the right half of the Fourier plane is kept: the columns u = -1 to length / 2 - 1, numbered from 0.
//
//   polar    [spoke][k]                     the frequencies 0 to length / 2 - 2 along each spoke
//   tile     [column][length / 2 + v]       TILE columns; with a line after it, a work-item's part of `scratch`
//   plane    [y / BAND][column][y % BAND]   the columns after their inverse transform
//
// `places[k]` is where a transform holds the frequency k. Each cell is summed by one work-item, in the order of the
// spokes, so results repeat exactly.

#include "common/lane_fft.cl"

typedef struct {
    float u, v; // the direction; u is not negative
    float weight;
    int row; // of the sinogram, or its complement if the spoke runs against the row
} Spoke;

INLINE int samples_of(int length) {
    return length / 2 - 1;
}

INLINE int columns_of(int length) {
    return length / 2 + 1;
}

// Past its end a row holds its last value; before its start, which is the far half of the padding, its first.
INLINE void pad_line(global float16* line, int width, int length) {
    const float16 first = line[0];
    const float16 last = line[width - 1];
    for (int x = width; x < length; ++x)
        line[x] = x < (length + width) / 2 ? last : first;
}

INLINE float16 filtered(float16 value, float2 factor, Spoke spoke) {
    const float16 product = lanes_times(value, factor * spoke.weight);
    return (float16)(product.lo, spoke.row < 0 ? -product.hi : product.hi);
}

// One work-item pads, transforms and filters its share of the rows. Two make one complex line, and their symmetry
// tells them apart afterwards.
kernel void transform_rows(global const float* sinograms, global const Spoke* spokes, global const float2* filter,
                           global const float2* roots, global const uint* places, global float16* polar,
                           global float16* scratch, global uint* next_tile, int width, int row_count, int length,
                           int slice_count) {
    if (get_global_id(0) == 0)
        *next_tile = 0;
    global float16* line = scratch + get_global_id(0) * length;
    const int samples = samples_of(length);
    const int end = share_start((row_count + 1) / 2, get_global_id(0) + 1);
    for (int pair = share_start((row_count + 1) / 2, get_global_id(0)); pair < end; ++pair) {
        const size_t members[2] = {2 * pair, min(2 * pair + 1, row_count - 1)};
        const Spoke both[2] = {spokes[members[0]], spokes[members[1]]};
        for (int part = 0; part < 2; ++part) {
            size_t rows[8];
            for (int lane = 0; lane < 8; ++lane)
                rows[lane] =
                    ((size_t)min(lane, slice_count - 1) * row_count + max(both[part].row, ~both[part].row)) * width;
            load_lanes(sinograms, rows, line, part, width);
        }
        pad_line(line, width, length);
        lane_fft(line, length, roots);
        for (int k = 0; k < samples; ++k) {
            const float16 value = line[places[k]];
            const float16 mirror = line[places[k > 0 ? length - k : 0]];
            // The rows come out doubled. `invert_rows` adds each sample's conjugate, which counts frequency 0 twice.
            const float2 factor = filter[MARGIN + k] * (k > 0 ? 0.5f : 0.25f);
            polar[members[1] * samples + k] =
                filtered((float16)(value.hi + mirror.hi, mirror.lo - value.lo), factor, both[1]);
            polar[members[0] * samples + k] =
                filtered((float16)(value.lo + mirror.lo, value.hi - mirror.hi), factor, both[0]);
        }
    }
}

// The last sample that does not lie right of `u`.
INLINE int sample_at(Spoke spoke, int u, int length) {
    return (int)clamp(u / max(spoke.u, 1e-9f), 0.0f, (float)samples_of(length) - 1);
}

// Adds to a tile what a spoke's samples give the 4 x 4 cells around them.
INLINE void spread(global const float16* samples, Spoke spoke, global float16* tile, int first_column, int length) {
    const float16 across = (float16)((float4)1, (float4)0, (float4)-1, (float4)-2);
    const float16 down = (float16)(1, 0, -1, -2, 1, 0, -1, -2, 1, 0, -1, -2, 1, 0, -1, -2);
    const int last = sample_at(spoke, first_column + TILE, length);
    for (int k = sample_at(spoke, first_column - 3, length); k <= last; ++k) {
        const float u = k * spoke.u;
        const float v = k * spoke.v;
        // Neither is negative, so a cast rounds down; PoCL's floor() is slow.
        const int left = (int)u;
        const int above = (int)(v + length / 2);
        const float16 du = (u - left) + across;
        const float16 dv = (v - (above - length / 2)) + down;
        const float16 inside = 1 - (du * du + dv * dv) / 4;
        const float16 q = inside > 0 ? inside : 0;
        float weights[16];
        vstore16(WINDOW(q), 0, weights);
        const float16 sample = samples[k];
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            const uint column = left - first_column + i;
            if (column >= TILE)
                continue;
            global float16* cells = tile + column * (length + LINE_MARGIN) + above - 1;
#pragma unroll
            for (int j = 0; j < 4; ++j)
                cells[j] += weights[4 * i + j] * sample;
        }
    }
}

// Each work-item takes tile after tile, as those near the origin take far longer. It grids one, moves the slice's
// first pixel to the corner, and transforms the columns back.
kernel void grid_columns(global const float16* polar, global const Spoke* spokes, global const float2* phases,
                         global const float2* roots, global const uint* places, global float16* plane,
                         global float16* scratch, global uint* next_tile, int width, int spoke_count, int length) {
    const int pitch = length + LINE_MARGIN;
    const int columns = columns_of(length);
    global float16* tile = scratch + get_global_id(0) * (TILE + 1) * pitch;
    global float16* line = tile + TILE * pitch;
    for (int index = 0; index < TILE * pitch; ++index)
        tile[index] = 0;
    for (uint first = atomic_add(next_tile, TILE); first < columns; first = atomic_add(next_tile, TILE)) {
        for (int spoke = 0; spoke < spoke_count; ++spoke)
            spread(polar + (size_t)spoke * samples_of(length), spokes[spoke], tile, first, length);
        for (int column = first; column < min((int)first + TILE, columns); ++column) {
            global float16* cells = tile + (column - first) * pitch;
            line[places[length / 2]] = 0;
            for (int index = 1; index < length; ++index) {
                line[places[index + (index < length / 2 ? length / 2 : -length / 2)]] =
                    lanes_times(cells[index], phases[column - 1 + index]);
                cells[index] = 0;
            }
            inverse_lane_fft(line, line, length, roots);
            for (int y = 0; y < width; ++y)
                plane[((size_t)(y / BAND) * columns + column) * BAND + y % BAND] = line[y];
        }
    }
}

// The spectrum of a line whose real parts are one row of the slices, and whose imaginary parts are another.
INLINE void complete_spectrum(global const float16* real, global const float16* imaginary, global const uint* places,
                              global float16* line, int length) {
    line[places[length / 2]] = line[places[0]] = 0;
    // From the right, so that the columns -1 and 0 are added to what their mirror images have put there.
    for (int u = length / 2 - 1; u >= -1; --u) {
        const float16 one = real[(u + 1) * BAND];
        const float16 other = imaginary[(u + 1) * BAND];
        const float16 value = (float16)(one.lo - other.hi, one.hi + other.lo);
        const float16 mirror = (float16)(one.lo + other.hi, other.lo - one.hi);
        if (u > 0) {
            line[places[u]] = value;
            line[places[length - u]] = mirror;
        } else {
            line[places[u < 0 ? length - 1 : 0]] += value;
            line[places[-u]] += mirror;
        }
    }
}

// Divides the window's transform out of the real or the imaginary parts of a line, and writes them as row y.
INLINE void store_row(global const float16* line, int part, global float* slices, int y, int width, int length,
                      int slice_count) {
    const float middle = 0.5f * (width - 1);
    const float down = (y - middle) / length;
    for (int x = 0; x < width; x += 8) {
        const float8 across = ((float8)(0, 1, 2, 3, 4, 5, 6, 7) + (x - middle)) / length;
        const float8 squared = across * across + down * down;
        const float8 gain = 1 / WINDOW_TRANSFORM(squared);
        float8 values[8];
#pragma unroll
        for (int place = 0; place < 8; ++place)
            values[place] = ((global const float8*)(line + x + place))[part];
        transpose_8(values);
#pragma unroll
        for (int lane = 0; lane < 8; ++lane) {
            if (lane >= slice_count)
                continue;
            global float* target = slices + ((size_t)lane * width + y) * width + x;
            if (x + 8 <= width) {
                vstore8(values[lane] * gain, 0, target);
            } else {
                float rest[8];
                vstore8(values[lane] * gain, 0, rest);
                for (int place = 0; x + place < width; ++place)
                    target[place] = rest[place];
            }
        }
    }
}

// One work-item transforms its share of the slices' rows back, two at a time.
kernel void invert_rows(global const float16* plane, global const float2* roots, global const uint* places,
                        global float* slices, global float16* scratch, int width, int length, int slice_count) {
    global float16* line = scratch + get_global_id(0) * length;
    const int end = share_start((width + 1) / 2, get_global_id(0) + 1);
    for (int y = 2 * share_start((width + 1) / 2, get_global_id(0)); y < 2 * end; y += 2) {
        const int rows = min(width - y, 2);
        global const float16* source = plane + (size_t)(y / BAND) * columns_of(length) * BAND + y % BAND;
        complete_spectrum(source, source + rows - 1, places, line, length);
        inverse_lane_fft(line, line, length, roots);
        for (int part = 0; part < rows; ++part)
            store_row(line, part, slices, y + part, width, length, slice_count);
    }
}
