#include "app/worker/sampler.h"

#include "app/results/statistics.h"

namespace ridgeline {

SamplingRules SamplingRules::of(Preset preset, bool curve_point) {
    SamplingRules rules;
    if (preset == Preset::quick)
        rules = {6, 0.01, 0.03, 0.08, 0.15}; // six are the fewest samples that give a 95% interval
    if (preset == Preset::full)
        rules = {20, 0.05, 0.5, 3, 6};
    if (curve_point) {
        rules.sample_seconds /= 4;
        rules.warm_up_seconds /= 10;
        rules.least_seconds = 0;
        rules.budget_seconds /= 10;
    }
    return rules;
}

SamplingRules SamplingRules::for_one_of(std::size_t rounds) const {
    SamplingRules share = *this;
    if (rounds > 1) {
        share.least_samples = (least_samples + rounds - 1) / rounds;
        share.warm_up_seconds /= static_cast<double>(rounds);
        share.budget_seconds /= static_cast<double>(rounds);
        share.least_seconds = share.budget_seconds;
    }
    return share;
}

std::size_t warm_up(Subject& subject, const SamplingRules& rules) {
    constexpr std::size_t largest_batch = 1U << 16U; // a driver that runs nothing would have it grow without end
    constexpr double timer_costs_per_sample = 200;

    subject.time(1); // drivers finish compiling, and map memory, at the first launch
    std::array<double, 5> costs{};
    for (double& cost : costs)
        cost = subject.timer_cost();
    const double wanted = std::max(rules.sample_seconds, timer_costs_per_sample * std::ranges::min(costs));

    std::size_t batch = 1;
    for (double spent = 0;;) {
        const double seconds = subject.time(batch);
        spent += seconds;
        if (seconds < wanted && batch < largest_batch) {
            const double growth = std::min(1.1 * wanted / std::max(seconds, 1e-9), 16.0);
            batch = std::min(static_cast<std::size_t>(std::ceil(static_cast<double>(batch) * growth)), largest_batch);
        } else if (spent >= rules.warm_up_seconds || batch == largest_batch) {
            return batch;
        }
    }
}

std::vector<double> take_samples(Subject& subject, std::size_t batch, const SamplingRules& rules,
                                 const std::function<void(double seconds, double fraction)>& taken) {
    constexpr std::size_t most_samples = 1000;
    std::vector<double> samples;
    for (double spent = 0; samples.size() < most_samples;) {
        const double seconds = subject.time(batch);
        spent += seconds;
        samples.push_back(seconds / static_cast<double>(batch));
        const double counted = static_cast<double>(samples.size()) / static_cast<double>(rules.least_samples);
        taken(samples.back(), std::min({counted, spent / rules.budget_seconds, 1.0}));
        const bool precise = spent >= rules.least_seconds && estimate(samples).reach() <= rules.precision;
        if (counted >= 1 && (precise || spent >= rules.budget_seconds))
            break;
    }
    return samples;
}

std::vector<Stage> profile_stages(Subject& subject, double iteration_seconds) {
    std::vector<Stage> stages = subject.profile();
    std::vector<std::vector<double>> times;
    times.reserve(stages.size());
    for (const Stage& stage : stages)
        times.push_back({stage.seconds});
    for (int repeat = 0; repeat < (iteration_seconds < 0.01 ? 4 : 0); ++repeat) {
        const std::vector<Stage> again = subject.profile();
        for (std::size_t index = 0; index < std::min(again.size(), times.size()); ++index)
            times[index].push_back(again[index].seconds);
    }
    for (std::size_t index = 0; index < stages.size(); ++index)
        stages[index].seconds = estimate(times[index]).median;
    return stages;
}

} // namespace ridgeline
