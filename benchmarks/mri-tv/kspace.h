#pragma once

#include "sdk/fft/fft.h"
#include "sdk/formats/stack.h"

namespace ridgeline::mri_tv {

/// Centred k-space as it was acquired, a page for each coil.
struct Kspace {
    StackShape shape;
    std::vector<Complex> samples;
    std::vector<cl_uchar> mask; ///< one page for all coils; empty where the non-zero samples are the mask
    std::vector<float> truth;   ///< the image, where it is known
};

/// The user's file or the phantom, with the user's mask. All of it is finite, and the shapes agree.
Kspace load_kspace(Task& task);

/// Where an element of a page lies once the origin is moved from index 0 to the middle, as by NumPy's fftshift.
inline std::size_t centred(const StackShape& shape, std::size_t index) {
    return (index / shape.width + shape.height / 2) % shape.height * shape.width +
           (index % shape.width + shape.width / 2) % shape.width;
}

} // namespace ridgeline::mri_tv
