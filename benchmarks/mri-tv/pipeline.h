#pragma once

#include "solver.h"
#include "steps.h"

namespace ridgeline::mri_tv {

/// The iteration on the device, for all coils at once.
class Pipeline final : public Solver {
public:
    Pipeline(Device& device, const Problem& problem);

    Axes axes() const { return stepper_->axes(); }
    void build(const Variant& variant) { stepper_->build(variant); }

    /// Takes up the problem's new weights.
    void reweigh() { stepper_->reweigh(problem_); }

    /// Enqueues the steps from `first` up to `end`, then the magnitude. Step 0 starts afresh; any other goes on from
    /// where the last call ended.
    void enqueue(Queue& queue, std::size_t first, std::size_t end);

    /// The same on the device's own queue, for looking at the steps between.
    void run(std::size_t first, std::size_t end) override { enqueue(device_.queue(), first, end); }

    std::vector<float> magnitude() const override { return magnitude_.download(); }
    std::vector<Plane> images() const;
    State state(std::size_t coil) const override;

private:
    Plane download(const Buffer<Complex>& planes, std::size_t coil) const;

    Device& device_;
    const Problem& problem_;
    Buffer<float> shares_;
    Buffer<float> magnitude_;
    std::unique_ptr<Stepper> stepper_;
    const Arrays& arrays_;
    Kernel start_;
    Kernel combine_;
};

} // namespace ridgeline::mri_tv
