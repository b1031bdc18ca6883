#include "sdk/operators/running_median.h"
#include "step.h"
#include "stripes.h"

namespace ridgeline::dfi {
namespace {

class RingStep final : public Step {
public:
    RingStep(const Workbench& bench, const Buffer<float>& input, const RingPass& pass)
        : Step(bench, input, bench.batch, bench.recipe.columns), pass_(pass), bands_(static_cast<cl_int>(pass.bands)),
          lines_(static_cast<cl_uint>(count_ * pass.bands)), values_(lines_ * columns_),
          median_(bench.device, columns_, pass.reach) {
        for (Buffer<float>* array : {&steps_, &profiles_, &medians_, &excesses_, &sure_})
            *array = bench.array<float>(values_);
        stripes_ = pass.sifting ? bench.array<float>(values_) : excesses_;
        if (pass.sifting) {
            coarse_stripes_ = bench.array<float>(values_);
            usual_ = bench.array<float>(lines_);
        }
    }

    void enqueue(Queue& queue) override {
        const Range each = groups_.items(values_);
        queue.stage("rings", find_steps_, each, input_, steps_, values_, columns_, rows_, bands_);
        queue.stage("rings", sum_steps_, groups_.items(lines_), steps_, profiles_, lines_, columns_);
        median_.enqueue(queue, "rings", profiles_, medians_);
        const bool parts_axis = pass_.sifting && bands_ == 1;
        const cl_int first = parts_axis ? (pass_.sifting->mirror + 1) / 2 - 1 : columns_;
        queue.stage("rings", over_median_, each, profiles_, medians_, excesses_, sure_, values_, columns_, first,
                    first + 2);
        if (const std::optional<Sifting>& sifting = pass_.sifting) {
            const auto sift = [&](const Buffer<float>& sure, const Buffer<float>& all, float chance, float largest) {
                queue.stage("rings", find_usual_, groups_.items(lines_), excesses_, usual_, lines_, columns_);
                queue.stage("rings", sift_, each, excesses_, usual_, sure, all, values_, columns_, bands_,
                            sifting->mirror, chance, largest);
            };
            sift(sure_, coarse_stripes_, Sifting::coarse_chance, 0);
            queue.stage("rings", over_parabola_, each, profiles_, coarse_stripes_, excesses_, values_, columns_,
                        sifting->fine_reach);
            sift(coarse_stripes_, stripes_, sifting->fine_chance, sifting->fine_limit);
        }
        queue.stage("rings", subtract_, each_row(), input_, stripes_, output_, columns_, rows_, bands_);
    }

    Check check(const RawBatch& /*raw*/, CheckRoom& room) override {
        return check_each(room, [&](std::size_t /*index*/, std::vector<float>& sinogram) {
            suppress_rings(sinogram, columns_, pass_);
        });
    }

private:
    RingPass pass_;
    cl_int bands_;
    cl_uint lines_;  ///< the profiles of all slices
    cl_uint values_; ///< in those
    Buffer<float> steps_;
    Buffer<float> profiles_;
    Buffer<float> medians_;
    Buffer<float> excesses_;
    Buffer<float> usual_;
    Buffer<float> sure_;
    Buffer<float> coarse_stripes_;
    Buffer<float> stripes_;
    RunningMedian median_;
    Kernel find_steps_ = kernel("dfi/rings.cl", "median_steps");
    Kernel sum_steps_ = kernel("dfi/rings.cl", "sum_steps");
    Kernel over_median_ = kernel("dfi/rings.cl", "excess_over_median");
    Kernel over_parabola_ = kernel("dfi/rings.cl", "excess_over_parabola");
    Kernel find_usual_ = kernel("dfi/rings.cl", "usual_excess");
    Kernel sift_ = kernel("dfi/rings.cl", "sift_excesses");
    Kernel subtract_ = kernel("dfi/rings.cl", "subtract_stripes");
};

} // namespace

std::unique_ptr<Step> make_ring_step(const Workbench& bench, const Buffer<float>& input, const RingPass& pass) {
    return std::make_unique<RingStep>(bench, input, pass);
}

} // namespace ridgeline::dfi
