#pragma once

#include "reference.h"

namespace ridgeline::mri_tv {

/// The roots of unity of a row, then those of a column.
std::vector<Complex> roots_of(const StackShape& shape);

/// The eigenvalues of the periodic second difference along a row, then down a column.
std::vector<float> second_differences(const StackShape& shape);

/// With the Bregman variable as the kernels keep it.
State state_of(Plane image, std::span<const cl_float4> bregman, Plane target);

/// What a step reads and writes on the device, for all coils.
struct Arrays {
    Arrays(Device& device, const std::vector<Complex>& samples, const std::vector<cl_uchar>& sampled,
           const std::vector<float>& eigenvalues);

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

/// A problem's numbers, as the kernels take them.
struct Constants {
    explicit Constants(const Problem& problem);

    cl_uint width;
    cl_uint height;
    cl_uint rows; ///< of all coils
    float weight;
    float threshold;
    float gamma2;
    float unitary;
};

/// One way to take a step.
class Stepper : protected Constants {
public:
    explicit Stepper(const Problem& problem) : Constants(problem) {}
    virtual ~Stepper() = default;
    Q_DISABLE_COPY_MOVE(Stepper)

    virtual Axes axes() const = 0;
    virtual void build(const Variant& variant) = 0;
    virtual void enqueue(Queue& queue, const Arrays& arrays, StepPlace place) = 0;

    /// Puts one coil's arrays in the plain order, if the kernels keep them in another.
    virtual void restore_order(std::vector<cl_float4>& /*bregman*/, std::vector<Complex>& /*target*/) const {}

    /// Takes up the problem's new weights.
    void reweigh(const Problem& problem) { Constants::operator=(Constants(problem)); }
};

/// Laid out for the stepper that make_stepper chooses.
Arrays make_arrays(Device& device, const Problem& problem);

/// By the task's `fft`: kernels with the transforms inside them, or two kernels and a library's transforms.
std::unique_ptr<Stepper> make_stepper(Device& device, const Problem& problem, const Arrays& arrays);

} // namespace ridgeline::mri_tv
