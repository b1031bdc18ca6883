#pragma once

#include "reference.h"

namespace ridgeline::mri_tv {

/// The iteration on devices, as the check sees it.
class Solver {
public:
    Solver() = default;
    virtual ~Solver() = default;
    Q_DISABLE_COPY_MOVE(Solver)

    /// Takes the steps from `first` up to `end`. Step 0 starts afresh; any other goes on from where the last call
    /// ended.
    virtual void run(std::size_t first, std::size_t end) = 0;

    /// Centred, and on the data's own scale.
    virtual std::vector<float> magnitude() const = 0;
    virtual State state(std::size_t coil) const = 0;

    /// False on a rank that helps to solve, but whose `magnitude` and `state` go to another.
    virtual bool sees_results() const { return true; }
};

} // namespace ridgeline::mri_tv
