#pragma once

#include "encounter.h"
#include "sdk/check.h"

namespace ridgeline::galaxy {

/// One step is: x += v step / 2; a_i = sum over j of m_j d / (|d|^2 + softening^2)^(3/2), with d = x_j - x_i;
/// v += a step; x += v step / 2.
struct Leapfrog {
    float step = 0;
    float softening = 0;
};

/// What one step gives.
struct Outcome {
    Bodies bodies;
    std::vector<Triple> accelerations;
};

/// In double precision.
Outcome step_on_host(const Bodies& bodies, Leapfrog leapfrog);

/// Whether the forces add up to nothing, as Newton's third law has it: a second opinion, for checking the host itself.
Check check_balance(const Outcome& outcome);

/// The accelerations of bodies that are spread over the list, each with a bound on what single precision can lose.
class Reference {
public:
    Reference(Bodies bodies, Leapfrog leapfrog);

    /// Those must agree, and every body must have moved as its own acceleration demands. The error is the largest share
    /// of its bound that any value uses.
    Check check(const Outcome& outcome) const;

private:
    struct Sample {
        std::size_t body = 0;
        std::array<double, 3> acceleration{};
        double allowed = 0;
    };

    Bodies bodies_;
    Leapfrog leapfrog_;
    std::vector<Sample> samples_;
};

} // namespace ridgeline::galaxy
