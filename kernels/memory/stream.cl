// Kernels that pass once through large buffers. A work-group takes one tile: STREAMS stretches of RUN x GROUP vectors.
// A work-item takes RUN vectors from each stretch, GROUP apart, so that neighbours touch neighbouring vectors and
// STREAMS accesses are in flight at once. `count` is in vectors, and the last tile may be cut short.

#include "common/noise.cl"
#include "common/vector.cl"

typedef VECTOR(uint, WIDTH) Words;
typedef VECTOR(float, WIDTH) Floats;
#define as_words JOIN(as_, VECTOR(uint, WIDTH))
#define as_floats JOIN(as_, VECTOR(float, WIDTH))

#define TILE (STREAMS * RUN * GROUP)
#define FIRST ((uint)get_group_id(0) * TILE + (uint)get_local_id(0))
#define TILE_IS_WHOLE (((uint)get_group_id(0) + 1) * TILE <= count)
#define AT(stream, step) (FIRST + ((stream)*RUN + (step)) * GROUP)
#define EACH_STREAM _Pragma("unroll") for (int stream = 0; stream < STREAMS; ++stream)

// A processor's ordinary store first reads the line that it overwrites; one that bypasses the cache does not.
#if BYPASS && defined(__has_builtin)
#if __has_builtin(__builtin_nontemporal_store)
#define STORE(place, value) __builtin_nontemporal_store(value, &(place))
#endif
#endif
#ifndef STORE
#define STORE(place, value) (place) = (value)
#endif

/// Stores VALUE(index) at each of this work-item's indices.
#define PRODUCE(target, VALUE)                                                                                         \
    if (TILE_IS_WHOLE) {                                                                                               \
        for (int step = 0; step < RUN; ++step) {                                                                       \
            Words values[STREAMS];                                                                                     \
            EACH_STREAM values[stream] = VALUE(AT(stream, step));                                                      \
            EACH_STREAM STORE(target[AT(stream, step)], values[stream]);                                               \
        }                                                                                                              \
    } else {                                                                                                           \
        for (uint index = FIRST; index < count; index += GROUP)                                                        \
            target[index] = VALUE(index);                                                                              \
    }

#if defined(WRITE)
kernel void write(global Words* restrict target, uint count){
#define WRITTEN(index) NOISE((index)*WIDTH + JOIN(LANES_, WIDTH))
    PRODUCE(target, WRITTEN)}
#elif defined(COPY)
kernel void copy(global Words* restrict target, uint count, global const Words* restrict source){
#define COPIED(index) source[index]
    PRODUCE(target, COPIED)}
#elif defined(TRIAD)
kernel void triad(global Words* restrict target, uint count, global const Floats* restrict b,
                  global const Floats* restrict c, float scale) {
#define SUMMED(index) as_words(b[index] + scale * c[index])
    PRODUCE(target, SUMMED)
}
#else
// With WRAP, indices wrap round at `mask`, so that a small buffer is read many times over.
#if WRAP
#define LOAD(index) source[(index)&mask]
#else
#define LOAD(index) source[index]
#endif
#if WRAP && GROUP == 1
// A lone work-item takes neighbouring vectors, and wraps once for all: a first cache outruns any more arithmetic.
#define LOAD_AT(stream, step) (&LOAD(FIRST + (step)*STREAMS))[stream]
#else
#define LOAD_AT(stream, step) LOAD(AT(stream, step))
#endif

// With ARITHMETIC, each word goes through `steps` multiply-adds as a float before it is added.
#if ARITHMETIC
#define EACH_STEP _Pragma("unroll 8") for (int done = 0; done < steps; ++done)
#else
#define EACH_STEP if (false)
#endif

// One work-item adds the words that it reads to its group's sum. Even one word written for each work-item would cost
// a GPU's memory several percent, in turning from reading to writing.
kernel void read(global const Words* restrict source, global uint* restrict sums, uint count, uint mask, int steps,
                 float a, float b) {
#if GROUP > 1
    local uint total;
    if (get_local_id(0) == 0)
        total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    Words sum = 0;
    if (TILE_IS_WHOLE) {
        for (int step = 0; step < RUN; ++step) {
            Words values[STREAMS];
            EACH_STREAM values[stream] = LOAD_AT(stream, step);
            EACH_STEP EACH_STREAM values[stream] = as_words(a * as_floats(values[stream]) + b);
            EACH_STREAM sum += values[stream];
        }
    } else {
        for (uint index = FIRST; index < count; index += GROUP) {
            Words value = LOAD(index);
            EACH_STEP value = as_words(a * as_floats(value) + b);
            sum += value;
        }
    }
#if GROUP > 1
    atomic_add(&total, JOIN(LANE_SUM_, WIDTH)(sum));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        sums[get_group_id(0)] = total;
#else
    sums[get_group_id(0)] = JOIN(LANE_SUM_, WIDTH)(sum);
#endif
}
#endif
