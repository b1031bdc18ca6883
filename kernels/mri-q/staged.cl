// `sum_q` for a GPU, whose sine units run beside its multiply-adds. A work-item has WIDTH voxels, GROUP apart. The
// first POLYNOMIAL of them take polynomials, and the others those units.

#define TILE 512 // samples in local memory
#define PERIOD 8 // their count is padded to a multiple of this

// With s and c the sine and cosine of half the angle, times sqrt(2), the sine is s c and the cosine 1 - s^2. The caller
// adds the 1. The sine's error is 1e-5, and the cosine's 2.4e-6.
static inline __attribute__((always_inline)) void add_by_polynomials(float phase, float weight, float* real,
                                                                     float* imaginary) {
    const float shifted = phase + 0x1.8p23f;
    const float turns = phase - (shifted - 0x1.8p23f);
    const float square = turns * turns;
    const float s = fma(fma(fma(-0.784373782f, square, 3.59478799f), square, -7.30744341f), square, 4.4428679f) * turns;
    const float c = fma(fma(fma(-1.71329849f, square, 5.7086237f), square, -6.97680983f), square, 1.41417782f);
    const float weighted = weight * s;
    *real = fma(-weighted, s, *real);
    *imaginary = fma(weighted, c, *imaginary);
}

// The arguments are those of `sum_q`, with single voxels for vectors.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
sum_staged(global const float4* restrict samples, global const float* restrict positions, global float* restrict q,
           uint voxels, uint first_voxel, uint first_sample, uint end_sample) {
    local float4 tile[TILE];
    const uint own = first_voxel + get_group_id(0) * GROUP * WIDTH + get_local_id(0);
    float x[WIDTH];
    float y[WIDTH];
    float z[WIDTH];
    float real[WIDTH];
    float imaginary[WIDTH];
#pragma unroll
    for (int voxel = 0; voxel < WIDTH; ++voxel) {
        const size_t index = min(own + voxel * GROUP, voxels - 1);
        const float unit = voxel < POLYNOMIAL ? 1 : 2 * M_PI_F;
        x[voxel] = unit * positions[index];
        y[voxel] = unit * positions[index + voxels];
        z[voxel] = unit * positions[index + voxels + voxels];
        real[voxel] = imaginary[voxel] = 0;
    }
    for (uint first = first_sample; first < end_sample; first += TILE) {
        const uint count = min(end_sample - first, (uint)TILE);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint index = get_local_id(0); index < count; index += GROUP)
            tile[index] = samples[first + index];
        barrier(CLK_LOCAL_MEM_FENCE);
        float weights = 0;
#pragma unroll 1
        for (uint next = 0; next < count; next += PERIOD) {
#pragma unroll
            for (int place = 0; place < PERIOD; ++place) {
                const float4 sample = tile[next + place];
                weights += sample.w;
#pragma unroll
                for (int voxel = 0; voxel < WIDTH; ++voxel) {
                    const float phase = fma(sample.x, x[voxel], fma(sample.y, y[voxel], sample.z * z[voxel]));
                    if (voxel < POLYNOMIAL) {
                        add_by_polynomials(phase, sample.w, real + voxel, imaginary + voxel);
                    } else {
                        real[voxel] = fma(sample.w, native_cos(phase), real[voxel]);
                        imaginary[voxel] = fma(sample.w, native_sin(phase), imaginary[voxel]);
                    }
                }
            }
        }
#pragma unroll
        for (int voxel = 0; voxel < POLYNOMIAL; ++voxel)
            real[voxel] += weights;
    }
#pragma unroll
    for (int voxel = 0; voxel < WIDTH; ++voxel) {
        const size_t index = own + voxel * GROUP;
        if (index < voxels) {
            q[index] = real[voxel] + (first_sample > 0 ? q[index] : 0);
            q[index + voxels] = imaginary[voxel] + (first_sample > 0 ? q[index + voxels] : 0);
        }
    }
}
