// FFTs by one work-item, of eight lines at once, for processors with vectors. A length has no prime factor above
// LARGEST_RADIX. An element is a float16: the real parts of the eight lines, then their imaginary parts.
// UNROLLED_RADICES(DO) is DO(p) for each odd prime that gets code of its own, and HAS_OTHER_RADICES says whether a
// length may have another. `roots[k]` is exp(-2 pi i k / length).
//
// Nothing is ever sorted, and neither direction scales. The forward transform takes the prime factors in turn, the odd
// ones from the smallest and then the twos; a factor p puts the bins p n + j in the j-th of p equal parts. The inverse
// takes the bins in that order.

#ifndef UNROLLED_RADICES
#define UNROLLED_RADICES(DO) DO(3) DO(5)
#define HAS_OTHER_RADICES 1
#endif

#define INLINE static inline __attribute__((always_inline))

// Where the equal share of `count` things starts, for a work-item.
INLINE uint share_start(uint count, uint item) {
    return (ulong)count * item / get_global_size(0);
}

// Whole elements are shuffled and multiplied, never their halves: that is one instruction with vectors of 512 bits.
#define SIGNS_OF_I ((float16)((float8)(-1), (float8)(1)))

// first + i second, and first - i second.
INLINE float16 plus_i(float16 first, float16 second) {
    return first + second.s89abcdef01234567 * SIGNS_OF_I;
}

INLINE float16 minus_i(float16 first, float16 second) {
    return first - second.s89abcdef01234567 * SIGNS_OF_I;
}

INLINE float16 lanes_times(float16 value, float2 factor) {
    return plus_i(value * factor.x, value * factor.y);
}

INLINE float16 lanes_times_conjugate(float16 value, float2 factor) {
    return minus_i(value * factor.x, value * factor.y);
}

// Splits the transforms of four `quarter`s into transforms of one.
INLINE void split_four(global float16* line, uint length, uint quarter, global const float2* roots, bool turned) {
    const uint step = length / 4 / quarter;
    for (global float16* block = line; block < line + length; block += 4 * quarter) {
        for (uint index = 0; index < quarter; ++index) {
            global float16* at = block + index;
            const float16 even = at[0] + at[2 * quarter];
            const float16 near = at[0] - at[2 * quarter];
            const float16 odd = at[quarter] + at[3 * quarter];
            const float16 far = at[quarter] - at[3 * quarter];
            const float16 first = minus_i(near, far);
            const float16 third = plus_i(near, far);
            at[0] = even + odd;
            at[quarter] = turned ? lanes_times(even - odd, roots[2 * index * step]) : even - odd;
            at[2 * quarter] = turned ? lanes_times(first, roots[index * step]) : first;
            at[3 * quarter] = turned ? lanes_times(third, roots[3 * index * step]) : third;
        }
    }
}

// The way back, from `from` to `line`, which may be the same.
INLINE void join_four(global const float16* from, global float16* line, uint length, uint quarter,
                      global const float2* roots, bool turned) {
    const uint step = length / 4 / quarter;
    for (uint block = 0; block < length; block += 4 * quarter) {
        for (uint index = 0; index < quarter; ++index) {
            global const float16* in = from + block + index;
            global float16* out = line + block + index;
            const float16 second = turned ? lanes_times_conjugate(in[quarter], roots[2 * index * step]) : in[quarter];
            const float16 first =
                turned ? lanes_times_conjugate(in[2 * quarter], roots[index * step]) : in[2 * quarter];
            const float16 third =
                turned ? lanes_times_conjugate(in[3 * quarter], roots[3 * index * step]) : in[3 * quarter];
            const float16 even = in[0] + second;
            const float16 odd = in[0] - second;
            const float16 near = first + third;
            const float16 far = first - third;
            out[0] = even + near;
            out[quarter] = plus_i(odd, far);
            out[2 * quarter] = even - near;
            out[3 * quarter] = minus_i(odd, far);
        }
    }
}

INLINE void transform_pairs(global const float16* from, global float16* line, uint length) {
    for (uint index = 0; index < length; index += 2) {
        const float16 first = from[index];
        const float16 second = from[index + 1];
        line[index] = first + second;
        line[index + 1] = first - second;
    }
}

// Splits the transforms of an odd `radix` of `part`s into transforms of one, or joins them. Elements j and radix - j
// share their cosines and sines. A plain `#pragma unroll` would be spent on part of a loop before the radix is known.
INLINE void pass_odd(global float16* line, uint length, uint radix, uint part, global const float2* roots, bool join) {
    const uint turn = length / radix;
    const uint step = turn / part;
    float cosines[LARGEST_RADIX];
    float sines[LARGEST_RADIX];
#pragma clang loop unroll(full)
    for (uint angle = 0; angle < radix; ++angle) {
        cosines[angle] = roots[angle * turn].x;
        sines[angle] = roots[angle * turn].y;
    }
    for (global float16* block = line; block < line + length; block += radix * part) {
        for (uint index = 0; index < part; ++index) {
            global float16* at = block + index;
            float16 sums[LARGEST_RADIX / 2];
            float16 differences[LARGEST_RADIX / 2];
            const float16 first = at[0];
            float16 total = first;
#pragma clang loop unroll(full)
            for (uint k = 1; k <= radix / 2; ++k) {
                float16 near = at[k * part];
                float16 far = at[(radix - k) * part];
                if (join && index > 0) {
                    near = lanes_times_conjugate(near, roots[k * index * step]);
                    far = lanes_times_conjugate(far, roots[(radix - k) * index * step]);
                }
                sums[k - 1] = near + far;
                differences[k - 1] = join ? far - near : near - far;
                total += near + far;
            }
            at[0] = total;
#pragma clang loop unroll(full)
            for (uint j = 1; j <= radix / 2; ++j) {
                float16 even = first + sums[0] * cosines[j];
                float16 odd = differences[0] * sines[j];
                uint angle = j;
#pragma clang loop unroll(full)
                for (uint k = 1; k < radix / 2; ++k) {
                    angle += angle + j < radix ? j : j - radix;
                    even += sums[k] * cosines[angle];
                    odd += differences[k] * sines[angle];
                }
                float16 near = plus_i(even, odd);
                float16 far = minus_i(even, odd);
                if (!join && index > 0) {
                    near = lanes_times(near, roots[j * index * step]);
                    far = lanes_times(far, roots[(radix - j) * index * step]);
                }
                at[j * part] = near;
                at[(radix - j) * part] = far;
            }
        }
    }
}

// With a constant radix, the butterfly stays in registers.
INLINE void pass_any_odd(global float16* line, uint length, uint radix, uint part, global const float2* roots,
                         bool join) {
#define PASS_IF(prime)                                                                                                 \
    if (radix == prime) {                                                                                              \
        pass_odd(line, length, prime, part, roots, join);                                                              \
        return;                                                                                                        \
    }
    UNROLLED_RADICES(PASS_IF)
#if HAS_OTHER_RADICES
    pass_odd(line, length, radix, part, roots, join);
#endif
}

INLINE uint smallest_factor(uint odd) {
    for (uint factor = 3; factor * factor <= odd; factor += 2)
        if (odd % factor == 0)
            return factor;
    return odd;
}

INLINE uint largest_factor(uint odd) {
    for (uint factor = smallest_factor(odd); factor < odd; factor = smallest_factor(odd))
        odd /= factor;
    return odd;
}

void lane_fft(global float16* line, uint length, global const float2* roots) {
    const uint twos = length & -length;
    uint part = length;
    while (part > twos) {
        const uint radix = smallest_factor(part / twos);
        part /= radix;
        pass_any_odd(line, length, radix, part, roots, false);
    }
    for (; part > 4; part /= 4)
        split_four(line, length, part / 4, roots, true);
    if (part == 4)
        split_four(line, length, 1, roots, false);
    else if (part == 2)
        transform_pairs(line, line, length);
}

// `bins` and `line` may be the same.
void inverse_lane_fft(global const float16* bins, global float16* line, uint length, global const float2* roots) {
    const uint twos = length & -length;
    uint part = min(twos, (twos & 0x55555555) != 0 ? 4U : 2U);
    if (part == 4)
        join_four(bins, line, length, 1, roots, false);
    else if (part == 2)
        transform_pairs(bins, line, length);
    for (uint index = 0; part == 1 && index < length; ++index)
        line[index] = bins[index];
    for (; part < twos; part *= 4)
        join_four(line, line, length, part, roots, true);
    while (part < length) {
        const uint radix = largest_factor(length / part);
        pass_any_odd(line, length, radix, part, roots, true);
        part *= radix;
    }
}

// Exchanges the lanes and the places of eight floats' vectors. Each round is one instruction a vector with AVX.
INLINE void transpose_8(float8* values) {
    float8 pairs[8];
    float8 quads[8];
#pragma unroll
    for (int index = 0; index < 8; index += 2) {
        const float8 a = values[index];
        const float8 b = values[index + 1];
        pairs[index] = (float8)(a.s0, b.s0, a.s1, b.s1, a.s4, b.s4, a.s5, b.s5);
        pairs[index + 1] = (float8)(a.s2, b.s2, a.s3, b.s3, a.s6, b.s6, a.s7, b.s7);
    }
#pragma unroll
    for (int index = 0; index < 8; index += 2) {
        const float8 a = pairs[index / 4 * 4 + index % 4 / 2];
        const float8 b = pairs[index / 4 * 4 + index % 4 / 2 + 2];
        quads[index] = (float8)(a.s01, b.s01, a.s45, b.s45);
        quads[index + 1] = (float8)(a.s23, b.s23, a.s67, b.s67);
    }
#pragma unroll
    for (int index = 0; index < 4; ++index) {
        values[index] = (float8)(quads[index].lo, quads[index + 4].lo);
        values[index + 4] = (float8)(quads[index].hi, quads[index + 4].hi);
    }
}

// The same for eight elements, which lie `from_stride` apart and go `to_stride` apart.
INLINE void transpose_elements(global const float16* from, uint from_stride, global float16* to, uint to_stride) {
#pragma unroll
    for (int part = 0; part < 2; ++part) {
        float8 values[8];
#pragma unroll
        for (int index = 0; index < 8; ++index)
            values[index] = ((global const float8*)(from + index * from_stride))[part];
        transpose_8(values);
#pragma unroll
        for (int index = 0; index < 8; ++index)
            ((global float8*)(to + index * to_stride))[part] = values[index];
    }
}

// Makes eight `rows` of `source` the real parts of a line, or with `part` 1 its imaginary parts.
INLINE void load_lanes(global const float* source, const size_t* rows, global float16* line, uint part, uint width) {
    uint x = 0;
    for (; x + 8 <= width; x += 8) {
        float8 values[8];
#pragma unroll
        for (uint lane = 0; lane < 8; ++lane)
            values[lane] = vload8(0, source + rows[lane] + x);
        transpose_8(values);
#pragma unroll
        for (uint place = 0; place < 8; ++place)
            ((global float8*)(line + x + place))[part] = values[place];
    }
    for (; x < width; ++x)
        for (uint lane = 0; lane < 8; ++lane)
            ((global float*)(line + x))[8 * part + lane] = source[rows[lane] + x];
}
