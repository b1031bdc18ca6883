#pragma once

#include "pipeline.h"
#include "sdk/fft/fft.h"
#include "step.h"

namespace ridgeline::dfi {

/// Paganin's filter. A slice takes in the detector rows of a window, which come as several batches of raw sinograms
/// and leave only their sum here. So memory does not grow with the window.
///
/// For a batch, call `begin`; then `add` for each other part of its window, once that is the input; then `enqueue`.
class PhaseStep final : public Step {
public:
    PhaseStep(const Workbench& bench, const Buffer<float>& input);

    /// The bytes that it takes on the device, besides its input and output.
    static Workspace workspace(const DeviceInfo& info, const Recipe& recipe, std::size_t batch);

    /// And those on the host, for its table and its check.
    static std::size_t host_bytes(const Recipe& recipe, std::size_t batch);

    /// With `checked`, it keeps what `check` needs of each part.
    void begin(const RawBatch& raw, bool checked);
    void add(Queue& queue, const RowRange& part);

    /// Adds the batch's own sinograms, and gives the result. It may be repeated only if nothing else was added.
    void enqueue(Queue& queue) override;
    Check check(const RawBatch& raw, CheckRoom& room) override;

private:
    std::vector<float> weights_of(const RowRange& part) const;
    void gather(Queue& queue, const Buffer<float>& weights);
    void witness(const RowRange& part);

    Phase phase_;
    std::size_t depth_;
    std::size_t pairs_;  ///< of angles
    std::size_t height_; ///< of the filter, which wraps round
    FftShape shape_;
    std::vector<float> response_;
    Buffer<Complex> lines_;
    Buffer<Complex> sums_;
    Buffer<float> own_weights_;
    Buffer<float> other_weights_;
    Fft fft_;
    Kernel pad_ = kernel("dfi/phase.cl", "pad_projections");
    Kernel filter_ = kernel("dfi/phase.cl", "filter_projections");
    Kernel conjugate_ = kernel("dfi/phase.cl", "conjugate_projections");
    Kernel crop_ = kernel("dfi/phase.cl", "crop_projections");

    RowRange window_;
    std::size_t first_slice_ = 0;                         ///< its detector row
    bool begun_ = false;                                  ///< the sums hold a part
    std::map<std::size_t, std::vector<float>> witnessed_; ///< the window's lines, for a few angles
};

} // namespace ridgeline::dfi
