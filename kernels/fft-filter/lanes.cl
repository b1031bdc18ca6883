// The filter in three launches for a processor. A "band" is 16 rows of a plane: eight are the real parts of one
// transform's lanes, and eight its imaginary parts. The last band repeats the plane's last row.
//
// Between the launches a plane holds the bins 0 to width / 2 of each row, in "strips" of eight, one to a lane. A strip
// has an element for each row of each band. `roots` is for a row, then for a column. `order` gives the place of each
// bin of a row, then the |ky| at each place of a column. Each work-item has `width` + 16 elements of `scratch`.

#include "common/lane_fft.cl"

#define BAND 16

INLINE uint bands_of(uint height) {
    return (height + BAND - 1) / BAND;
}

INLINE uint strips_of(uint width) {
    return width / 2 / 8 + 1;
}

// Where a band's elements lie in its plane's first strip.
INLINE size_t band_start(uint band, uint width, uint height) {
    const uint bands = bands_of(height);
    return ((size_t)(band / bands) * strips_of(width) * bands + band % bands) * BAND;
}

INLINE size_t row_start(uint band, uint row, uint width, uint height) {
    const uint bands = bands_of(height);
    return ((size_t)(band / bands) * height + min(band % bands * BAND + row, height - 1)) * width;
}

INLINE void gather_band(global const float* pixels, global float16* line, uint band, uint width, uint height) {
    for (uint part = 0; part < 2; ++part) {
        size_t rows[8];
        for (uint lane = 0; lane < 8; ++lane)
            rows[lane] = row_start(band, 8 * part + lane, width, height);
        load_lanes(pixels, rows, line, part, width);
    }
}

// From the last row up, so that a plane's true last row is written after its repeats.
INLINE void scatter_amplitudes(global const float16* line, global float* amplitude, uint band, uint width,
                               uint height) {
    for (int part = 1; part >= 0; --part) {
        size_t rows[8];
        for (uint lane = 0; lane < 8; ++lane)
            rows[lane] = row_start(band, 8 * part + lane, width, height);
        uint x = 0;
        for (; x + 8 <= width; x += 8) {
            float8 values[8];
#pragma unroll
            for (uint place = 0; place < 8; ++place)
                values[place] = fabs(((global const float8*)(line + x + place))[part]);
            transpose_8(values);
#pragma unroll
            for (int lane = 7; lane >= 0; --lane)
                vstore8(values[lane], 0, amplitude + rows[lane] + x);
        }
        for (; x < width; ++x)
            for (int lane = 7; lane >= 0; --lane)
                amplitude[rows[lane] + x] = fabs(((global const float*)(line + x))[8 * part + lane]);
    }
}

// One work-item transforms its share of the bands, and tells the real rows' spectra from the imaginary rows' by their
// symmetry. It leaves them doubled.
kernel void transform_bands(global const float* pixels, global const float2* roots, global const uint* order,
                            global float16* bins, global float16* scratch, uint width, uint height, uint all_bands) {
    global float16* line = scratch + get_global_id(0) * (width + BAND);
    global float16* tile = line + width;
    const uint end = share_start(all_bands, get_global_id(0) + 1);
    for (uint band = share_start(all_bands, get_global_id(0)); band < end; ++band) {
        gather_band(pixels, line, band, width, height);
        lane_fft(line, width, roots);
        global float16* target = bins + band_start(band, width, height);
        for (uint strip = 0; strip < strips_of(width); ++strip, target += bands_of(height) * BAND) {
            for (uint place = 0; place < 8; ++place) {
                const uint kx = min(8 * strip + place, width / 2);
                const float16 value = line[order[kx]];
                const float16 mirror = line[order[kx > 0 ? width - kx : 0]];
                tile[place] = (float16)(value.lo + mirror.lo, value.hi - mirror.hi);
                tile[8 + place] = (float16)(value.hi + mirror.hi, mirror.lo - value.lo);
            }
            transpose_elements(tile, 1, target, 1);
            transpose_elements(tile + 8, 1, target + 8, 1);
        }
    }
}

// One work-item transforms its share of the strips, masks them, and transforms them back. `kept[kx]` is the first |ky|
// that is kept, and how many are.
kernel void filter_strips(global float16* bins, global const float2* roots, global const uint* order,
                          global const uint2* kept, uint width, uint height, uint all_strips, float gain) {
    const uint end = share_start(all_strips, get_global_id(0) + 1);
    for (uint strip = share_start(all_strips, get_global_id(0)); strip < end; ++strip) {
        uint ranges[16];
        for (uint lane = 0; lane < 8; ++lane)
            vstore2(kept[min(strip % strips_of(width) * 8 + lane, width / 2)], lane, ranges);
        const uint16 range = vload16(0, ranges);
        global float16* column = bins + (size_t)strip * bands_of(height) * BAND;
        lane_fft(column, height, roots + width);
        for (uint y = 0; y < height; ++y) {
            const float8 mask = order[width + y] - range.even < range.odd ? (float8)gain : (float8)0;
            column[y] *= (float16)(mask, mask);
        }
        inverse_lane_fft(column, column, height, roots + width);
        // The repeats are unscaled, and their rounding errors would drown the rows that share their transform.
        for (uint y = height; y % BAND != 0; ++y)
            column[y] = 0;
    }
}

// One work-item completes the spectra of its share of the bands, transforms them back, and takes their amplitudes.
kernel void invert_bands(global const float16* bins, global const float2* roots, global const uint* order,
                         global float* amplitude, global float16* scratch, uint width, uint height, uint all_bands) {
    global float16* line = scratch + get_global_id(0) * (width + BAND);
    global float16* tile = line + width;
    const uint end = share_start(all_bands, get_global_id(0) + 1);
    for (uint band = share_start(all_bands, get_global_id(0)); band < end; ++band) {
        global const float16* source = bins + band_start(band, width, height);
        for (uint strip = 0; strip < strips_of(width); ++strip, source += bands_of(height) * BAND) {
            transpose_elements(source, 1, tile, 1);
            transpose_elements(source + 8, 1, tile + 8, 1);
            for (uint place = 0, kx = 8 * strip; place < 8 && kx <= width / 2; ++place, ++kx) {
                const float16 real = tile[place];
                const float16 imaginary = tile[8 + place];
                line[order[kx > 0 ? width - kx : 0]] = (float16)(real.lo + imaginary.hi, imaginary.lo - real.hi);
                line[order[kx]] = (float16)(real.lo - imaginary.hi, real.hi + imaginary.lo);
            }
        }
        inverse_lane_fft(line, line, width, roots);
        scatter_amplitudes(line, amplitude, band, width, height);
    }
}
