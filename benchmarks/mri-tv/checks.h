#pragma once

#include "solver.h"

namespace ridgeline::mri_tv {

/// The threads on which a check takes the coils' steps, each with work arrays of its own.
std::size_t checking_threads(std::size_t coils);

/// Checks a device's reconstruction.
class DeviceCheck {
public:
    /// `affordable` is the most elements times steps for which the host does a whole reconstruction too.
    DeviceCheck(const Problem& problem, std::size_t affordable) : problem_(problem), affordable_(affordable) {}

    /// The device goes through the steps again and must end on the very same bits. That shows a step that the timed
    /// run left out, which a converging iteration would hide within any tolerance. On the way, the first step, the last
    /// of the first round and the last of all are each held against the host's step from the same state.
    ///
    /// Where that is affordable, the magnitude must also match a whole reconstruction on the host.
    ///
    /// A rank that does not see the results only takes the same steps, and leaves the verdict to the one that does.
    Check operator()(std::span<const float> magnitude, Solver& solver);

    /// For when the problem's settings have changed.
    void forget() { wanted_.clear(); }

private:
    Check whole(std::span<const float> magnitude);
    Check by_replaying(std::span<const float> magnitude, Solver& solver) const;

    const Problem& problem_;
    std::size_t affordable_;
    std::vector<float> wanted_;
    double rounding_ = 0; ///< by which single precision may miss it
};

/// Checks the host's own step, with no FFT and no eigenvalues: at a few frequencies, found by summing, the new image
/// must solve the step's linear system.
Check check_by_summing(const Problem& problem, std::size_t coil, const State& before, const State& after);

} // namespace ridgeline::mri_tv
