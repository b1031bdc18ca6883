#include "correction.h"
#include "step.h"

namespace ridgeline::dfi {
namespace {

class OverlapStep final : public Step {
public:
    OverlapStep(const Workbench& bench, const Buffer<float>& input)
        : Step(bench, input, bench.batch, bench.recipe.field.side), field_(bench.recipe.field),
          column_weights_(bench.device.upload(field_.column_weights)),
          row_weights_(bench.device.upload(field_.row_weights)), weigh_(kernel("dfi/overlap.cl", "weigh_overlap")) {}

    void enqueue(Queue& queue) override {
        queue.stage("overlap", weigh_, each_row(), input_, column_weights_, row_weights_, output_, columns_, rows_,
                    static_cast<cl_int>(field_.side), static_cast<cl_int>(field_.shift));
    }

    Check check(const RawBatch& /*raw*/, CheckRoom& room) override {
        return check_each(room, [&](std::size_t /*index*/, std::vector<float>& sinogram) {
            sinogram = weigh_overlap(sinogram, columns_, field_);
        });
    }

private:
    const Field& field_;
    Buffer<float> column_weights_;
    Buffer<float> row_weights_;
    Kernel weigh_;
};

} // namespace

std::unique_ptr<Step> make_overlap_step(const Workbench& bench, const Buffer<float>& input) {
    return std::make_unique<OverlapStep>(bench, input);
}

} // namespace ridgeline::dfi
