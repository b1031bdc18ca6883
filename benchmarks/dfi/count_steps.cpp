// The steps from raw samples to attenuation, all but the phase.

#include "correction.h"
#include "sdk/operators/gap_filler.h"
#include "step.h"

namespace ridgeline::dfi {
namespace {

class FlatAndDarkStep final : public Step {
public:
    FlatAndDarkStep(const Workbench& bench, const Upload& upload)
        : Step(bench, upload.samples, bench.recipe.depth(bench.batch), bench.recipe.columns), upload_(upload),
          bands_(divide_up(rows_, survey_band)), surveys_(bench.array<cl_float2>(count_ * bands_ * columns_)),
          sound_gains_(bench.array<float>(count_ * columns_)), survey_(kernel("dfi/counts.cl", "survey_columns")),
          judge_(kernel("dfi/counts.cl", "judge_columns")), normalise_(kernel("dfi/counts.cl", "normalise")) {}

    void enqueue(Queue& queue) override {
        const cl_int counts = bench_.recipe.counts ? 1 : 0;
        queue.stage("flat-dark", survey_, groups_.lines(count_ * bands_), input_, upload_.darks, upload_.gains,
                    surveys_, columns_, rows_, counts);
        queue.stage("flat-dark", judge_, groups_.items(sound_gains_.size()), surveys_, upload_.gains, sound_gains_,
                    static_cast<cl_uint>(sound_gains_.size()), columns_, rows_, counts);
        queue.stage("flat-dark", normalise_, each_row(), input_, upload_.darks, sound_gains_, output_, columns_, rows_,
                    counts);
    }

    Check check(const RawBatch& raw, CheckRoom& room) override {
        const auto reference = [&](std::size_t index, std::vector<float>& sinogram) {
            sinogram = raw.sinogram(bench_.recipe, index);
            normalise(sinogram, std::span(raw.darks).subspan(index * columns_, columns_),
                      std::span(raw.gains).subspan(index * columns_, columns_), bench_.recipe.counts);
        };
        return check_each(room, reference, false);
    }

private:
    const Upload& upload_;
    std::size_t bands_;
    Buffer<cl_float2> surveys_;
    Buffer<float> sound_gains_;
    Kernel survey_;
    Kernel judge_;
    Kernel normalise_;
};

/// A step that replaces some values, and counts them.
class CountingStep : public Step {
public:
    CountingStep(const Workbench& bench, const Buffer<float>& input, Buffer<cl_uint> counts)
        : Step(bench, input, counts.size(), bench.recipe.columns), counts_(std::move(counts)) {}

    Check check(const RawBatch& /*raw*/, CheckRoom& room) final {
        std::vector<std::size_t> wanted(count_);
        const Check values = check_each(
            room, [&](std::size_t index, std::vector<float>& sinogram) { wanted[index] = on_host(sinogram); });
        const std::vector<cl_uint> got = counts_.download();
        return values.passed() ? compare_each(count_, [&](std::size_t index) { return got[index] == wanted[index]; })
                               : values;
    }

protected:
    virtual std::size_t on_host(std::span<float> sinogram) const = 0;

    Buffer<cl_uint> counts_;
};

class ZingerStep final : public CountingStep {
public:
    ZingerStep(const Workbench& bench, const Buffer<float>& input, const ZingerRule& rule,
               const Buffer<cl_uint>& counts)
        : CountingStep(bench, input, counts), rule_(rule), remove_(kernel("dfi/counts.cl", "remove_zingers")) {}

    void enqueue(Queue& queue) override {
        queue.stage("zingers",
                    [&] { queue.handle().enqueueFillBuffer(counts_.handle(), cl_uint{0}, 0, counts_.bytes()); });
        queue.stage("zingers", remove_, each_row(), input_, output_, counts_, columns_, rows_, rule_.sign,
                    rule_.least_share, rule_.least_excess);
    }

private:
    std::size_t on_host(std::span<float> sinogram) const override { return remove_zingers(sinogram, columns_, rule_); }

    ZingerRule rule_;
    Kernel remove_;
};

class RepairStep final : public CountingStep {
public:
    RepairStep(const Workbench& bench, const Buffer<float>& input, const Buffer<cl_uint>& counts)
        : CountingStep(bench, input, counts), air_(bench.recipe.counts ? 1 : 0),
          filler_(bench.device, columns_, rows_, air_) {}

    void enqueue(Queue& queue) override { filler_.enqueue(queue, "repair", input_, output_, counts_); }

private:
    std::size_t on_host(std::span<float> sinogram) const override { return repair(sinogram, columns_, air_); }

    float air_;
    GapFiller filler_;
};

class LogarithmStep final : public Step {
public:
    LogarithmStep(const Workbench& bench, const Buffer<float>& input)
        : Step(bench, input, bench.batch, bench.recipe.columns), take_(kernel("dfi/counts.cl", "take_logarithm")) {}

    void enqueue(Queue& queue) override { queue.stage("logarithm", take_, each_row(), input_, output_, columns_); }

    Check check(const RawBatch& /*raw*/, CheckRoom& room) override {
        return check_each(room, [](std::size_t /*index*/, std::vector<float>& sinogram) { take_logarithm(sinogram); });
    }

private:
    Kernel take_;
};

} // namespace

std::unique_ptr<Step> make_flat_and_dark_step(const Workbench& bench, const Upload& upload) {
    return std::make_unique<FlatAndDarkStep>(bench, upload);
}

std::unique_ptr<Step> make_zinger_step(const Workbench& bench, const Buffer<float>& input, const ZingerRule& rule,
                                       const Buffer<cl_uint>& counts) {
    return std::make_unique<ZingerStep>(bench, input, rule, counts);
}

std::unique_ptr<Step> make_repair_step(const Workbench& bench, const Buffer<float>& input,
                                       const Buffer<cl_uint>& counts) {
    return std::make_unique<RepairStep>(bench, input, counts);
}

std::unique_ptr<Step> make_logarithm_step(const Workbench& bench, const Buffer<float>& input) {
    return std::make_unique<LogarithmStep>(bench, input);
}

} // namespace ridgeline::dfi
