// The steps around a library's complex transforms; one work-item takes one complex element. With PAIRED, an element
// is two neighbouring pixels, and otherwise one pixel and a zero.

#include "common/complex.cl"

#if PAIRED
typedef float2 Pixels;
#else
typedef float Pixels;
#endif

kernel void pack(global const Pixels* restrict pixels, global float2* restrict elements, uint count) {
    const uint index = get_global_id(0);
    if (index < count)
#if PAIRED
        elements[index] = pixels[index];
#else
        elements[index] = (float2)(pixels[index], 0);
#endif
}

// `kept[|kx|]` is the first |ky| that is kept, and how many are.
float gain(global const uint2* kept, uint kx, uint ky) {
    return ky - kept[kx].x < kept[kx].y ? 1 : 0;
}

// A bin Z(k) of paired pixels mixes the image's bins kx and kx + columns, whose gains have the mean s and differ from
// it by d. With t = 2 pi kx / width, masking both gives (s - d sin t) Z(k) + i d cos t conj(Z(-k)).
kernel void mask(global const float2* restrict spectrum, global const uint2* restrict kept,
                 global const float2* restrict roots, global float2* restrict masked, uint count, uint columns,
                 uint height, float scale) {
    const uint index = get_global_id(0);
    if (index >= count)
        return;
    const uint kx = index % columns;
    const uint row = index / columns;
    const uint ky = row % height;
    const uint down = min(ky, height - ky);
#if PAIRED
    const float near = gain(kept, kx, down);
    const float s = (near + gain(kept, columns - kx, down)) / 2;
    const float d = near - s;
    const float2 mirror = spectrum[(row - ky + (ky > 0 ? height - ky : 0)) * columns + (kx > 0 ? columns - kx : 0)];
    masked[index] = scale * ((s + d * roots[kx].y) * spectrum[index] + d * roots[kx].x * mirror.yx);
#else
    masked[index] = scale * gain(kept, min(kx, columns - kx), down) * spectrum[index];
#endif
}

// The mask is even, so the filtered image is real, and its amplitude is its absolute value.
kernel void unpack(global const float2* restrict elements, global Pixels* restrict amplitude, uint count) {
    const uint index = get_global_id(0);
    if (index < count)
#if PAIRED
        amplitude[index] = fabs(elements[index]);
#else
        amplitude[index] = fabs(elements[index].x);
#endif
}
