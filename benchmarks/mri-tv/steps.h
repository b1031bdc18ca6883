#pragma once

#include "reference.h"

namespace ridgeline::mri_tv {

/// The eigenvalues of the periodic second difference along a row, then down a column.
std::vector<float> second_differences(const StackShape& shape);

/// With the Bregman variable as the kernels keep it.
State state_of(Plane image, std::span<const cl_float4> bregman, Plane target);

/// What a step reads and writes on the device, for all coils.
struct Arrays {
    Arrays(Device& device, const Problem& problem);

    Buffer<Complex> measured;
    Buffer<cl_uchar> mask;
    Buffer<float> laplacian;

    Buffer<Complex> target;
    Buffer<Complex> image;
    Buffer<Complex> source;
    Buffer<cl_float4> bregman;
    Buffer<cl_float4> next_bregman; ///< neighbours read the old values, so the two are swapped after each step
};

/// Where a step lies in the iteration.
struct StepPlace {
    bool first = false;
    bool ends_round = false;
    bool shown = false; ///< the image is read after it; after any other step it may be left out of date
};

/// One way to take a step.
class Stepper {
public:
    Stepper() = default;
    virtual ~Stepper() = default;
    Q_DISABLE_COPY_MOVE(Stepper)

    virtual Axes axes() const = 0;
    virtual void build(const Variant& variant) = 0;
    virtual void enqueue(Queue& queue, const Arrays& arrays, StepPlace place) = 0;
};

/// By the task's `fft`: kernels with the transforms inside them, or two kernels and a library's transforms.
std::unique_ptr<Stepper> make_stepper(Device& device, const Problem& problem, const Arrays& arrays);

} // namespace ridgeline::mri_tv
