// The steps of FISTA around a library's forward transform. A work-item takes one pixel, of all coils. Images and
// spectra have their origin at index 0. The inverse transform is the forward one between two conjugations.

#include "common/complex.cl"

#define EACH_COIL(index) for (size_t index = pixel; index < (size_t)coils * pixels; index += pixels)

kernel void start(global float2* restrict image, global float2* restrict ahead, uint pixels) {
    const uint pixel = get_global_id(0);
    if (pixel < pixels)
        image[pixel] = ahead[pixel] = 0;
}

// What each coil sees of the image.
kernel void expand(global const float2* restrict ahead, global const float2* restrict maps,
                   global float2* restrict views, uint pixels, uint coils) {
    const uint pixel = get_global_id(0);
    if (pixel >= pixels)
        return;
    const float2 value = ahead[pixel];
    EACH_COIL(index)
    views[index] = complex_multiply(maps[index], value);
}

// Leaves the conjugate of the misfit where k-space was sampled, and zero elsewhere.
kernel void misfit(global float2* restrict views, global const uchar* restrict mask,
                   global const float2* restrict measured, uint pixels, uint coils, float unitary) {
    const uint pixel = get_global_id(0);
    if (pixel >= pixels)
        return;
    const bool sampled = mask[pixel] != 0;
    EACH_COIL(index)
    views[index] = sampled ? conjugate(unitary * views[index] - measured[index]) : (float2)(0);
}

// A step down the gradient of the misfit. The maps are no longer than 1, so the step can be 1.
kernel void descend(global const float2* restrict views, global const float2* restrict maps,
                    global const float2* restrict ahead, global float2* restrict stepped, uint pixels, uint coils,
                    float unitary) {
    const uint pixel = get_global_id(0);
    if (pixel >= pixels)
        return;
    float2 sum = 0;
    EACH_COIL(index)
    sum += complex_multiply(maps[index], views[index]);
    stepped[pixel] = ahead[pixel] - unitary * conjugate(sum);
}

// The magnitude on the data's own scale, with the origin in the middle.
kernel void finish(global const float2* restrict image, global float* restrict magnitude, uint width, uint height,
                   float scale) {
    const uint pixel = get_global_id(0);
    if (pixel < width * height)
        magnitude[(pixel / width + height / 2) % height * width + (pixel % width + width / 2) % width] =
            scale * sqrt(dot(image[pixel], image[pixel]));
}
