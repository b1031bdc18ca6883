#pragma once

#include "recipe.h"
#include "sdk/compute/check.h"
#include "sdk/operators/lines.h"

namespace ridgeline::dfi {

/// A step is a few operations in single precision, or two transforms.
constexpr double step_tolerance = 1e-4;

/// What the steps of one chain share.
struct Workbench {
    Device& device;
    Recipe recipe;
    std::size_t batch = 0;
    bool timed = false;
    std::array<Buffer<float>, 2> arrays{}; ///< the steps write them in turn
    std::size_t steps = 0;                 ///< that have been made

    template <class T>
    Buffer<T> array(std::size_t count) const {
        return timed ? device.output<T>(count) : device.input<T>(count);
    }
};

/// A RawBatch on the device.
struct Upload {
    Buffer<float> samples;
    Buffer<float> darks{};
    Buffer<float> gains{};
};

/// The host's arrays while the steps are checked, a few sinograms at a time. They go from step to step, since fresh
/// memory costs more than most references do.
struct CheckRoom {
    std::vector<std::vector<float>> wanted; ///< one for each thread
    std::vector<float> fetched{};
};

/// One correction: it reads the sinograms of the step before, and writes the other array. The workbench must outlive
/// it.
class Step {
public:
    /// It writes `count` sinograms of `width` columns.
    Step(const Workbench& bench, Buffer<float> input, std::size_t count, std::size_t width);
    virtual ~Step() = default;
    Q_DISABLE_COPY_MOVE(Step)

    virtual void enqueue(Queue& queue) = 0;

    /// Holds the output against what the host makes of the input, before a later step overwrites either.
    virtual Check check(const RawBatch& raw, CheckRoom& room) = 0;

    const Buffer<float>& output() const { return output_; }

protected:
    using Reference = std::function<void(std::size_t index, std::vector<float>& sinogram)>;

    /// Gives `reference` each sinogram of the input to turn into the output, on several threads. Where the input
    /// is no array of floats, `fetch` is false and it starts from nothing.
    Check check_each(CheckRoom& room, const Reference& reference, bool fetch = true) const;

    Kernel kernel(const QString& file, const char* name) const;

    /// A work-group for each row of the output.
    Range each_row() const { return groups_.lines(count_ * rows_); }

    const Workbench& bench_;
    LineGroups groups_;
    cl_int columns_;
    cl_int rows_;
    std::size_t count_;
    std::size_t width_;
    Buffer<float> input_;
    Buffer<float> output_;
};

/// The rows that one work-group surveys for faulty columns.
constexpr std::size_t survey_band = 64;

// correction.h and stripes.h say what each does. `counts` gets the number of values that were replaced in each
// sinogram.
std::unique_ptr<Step> make_flat_and_dark_step(const Workbench& bench, const Upload& upload);
std::unique_ptr<Step> make_zinger_step(const Workbench& bench, const Buffer<float>& input, const ZingerRule& rule,
                                       const Buffer<cl_uint>& counts);
std::unique_ptr<Step> make_repair_step(const Workbench& bench, const Buffer<float>& input,
                                       const Buffer<cl_uint>& counts);
std::unique_ptr<Step> make_logarithm_step(const Workbench& bench, const Buffer<float>& input);
std::unique_ptr<Step> make_ring_step(const Workbench& bench, const Buffer<float>& input, const RingPass& pass);
std::unique_ptr<Step> make_overlap_step(const Workbench& bench, const Buffer<float>& input);

} // namespace ridgeline::dfi
