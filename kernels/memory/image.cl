// One work-item writes the sum of the words of RUN pixels in a column; those past the image's edge count as 0.

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void read_image(read_only image2d_t image, global uint* restrict sums) {
    const int2 first = (int2)(get_global_id(0), get_global_id(1) * RUN);
    uint4 sum = 0;
#pragma unroll 8
    for (int step = 0; step < RUN; ++step)
        sum += read_imageui(image, nearest, first + (int2)(0, step));
    sums[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum.x + sum.y + sum.z + sum.w;
}
