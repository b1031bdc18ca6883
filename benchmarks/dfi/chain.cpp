#include "chain.h"

#include "large_vector.h"

#include <cstring>

namespace ridgeline::dfi {
namespace {

bool has_steps(const Recipe& recipe) {
    return !recipe.flawless || !recipe.rings.empty() || recipe.field.weighted();
}

/// The values in each of the two arrays that the steps write.
std::size_t array_size(const Recipe& recipe, std::size_t batch) {
    return recipe.rows * std::max(recipe.depth(batch) * recipe.columns, batch * recipe.field.side);
}

} // namespace

Chain::Chain(Device& device, const Recipe& recipe, std::size_t batch, bool timed)
    : bench_{device, recipe, batch, timed}, upload_{device.input<float>(recipe.storage(batch))} {
    if (!recipe.flawless) {
        upload_.darks = device.input<float>(recipe.depth(batch) * recipe.columns);
        upload_.gains = device.input<float>(recipe.depth(batch) * recipe.columns);
    }
    make_steps();
}

void Chain::follow(const Recipe& recipe) {
    const Recipe& before = bench_.recipe;
    if (recipe.zingers.has_value() == before.zingers.has_value() && recipe.rings == before.rings &&
        recipe.field == before.field)
        return;
    phase_ = nullptr;
    steps_.clear();
    bench_.steps = 0;
    zingers_ = {};
    bench_.recipe = recipe;
    make_steps();
}

void Chain::make_steps() {
    const Recipe& recipe = bench_.recipe;
    const std::size_t batch = bench_.batch;
    const auto add = [this](std::unique_ptr<Step> step) {
        steps_.push_back(std::move(step));
        ++bench_.steps;
    };
    for (Buffer<float>& array : bench_.arrays)
        if (has_steps(recipe) && array.size() == 0)
            array = bench_.array<float>(array_size(recipe, batch));
    if (!recipe.flawless) {
        add(make_flat_and_dark_step(bench_, upload_));
        if (recipe.zingers) {
            zingers_ = bench_.array<cl_uint>(recipe.depth(batch));
            add(make_zinger_step(bench_, sinograms(), *recipe.zingers, zingers_));
        }
        unusable_ = bench_.array<cl_uint>(recipe.depth(batch));
        add(make_repair_step(bench_, sinograms(), unusable_));
    }
    if (recipe.phase) {
        auto step = std::make_unique<PhaseStep>(bench_, sinograms());
        phase_ = step.get();
        add(std::move(step));
    }
    if (recipe.counts)
        add(make_logarithm_step(bench_, sinograms()));
    for (const RingPass& pass : recipe.rings)
        add(make_ring_step(bench_, sinograms(), pass));
    if (recipe.field.weighted())
        add(make_overlap_step(bench_, sinograms()));
}

Workspace Chain::workspace(const DeviceInfo& info, const Recipe& recipe, std::size_t batch) {
    const std::size_t array = array_size(recipe, batch) * sizeof(float);
    const std::size_t sinograms = batch * recipe.rows * recipe.field.side * sizeof(float);
    const Workspace phase = recipe.phase ? PhaseStep::workspace(info, recipe, batch) : Workspace();
    return {recipe.storage(batch) * sizeof(float) + (has_steps(recipe) ? 2 * array : 0) + phase.total - sinograms,
            std::max(array, phase.largest)};
}

void Chain::upload(const RawBatch& raw) {
    upload_.samples.write(raw.storage);
    if (upload_.gains.size() > 0) {
        upload_.darks.write(raw.darks);
        upload_.gains.write(raw.gains);
    }
}

void Chain::feed(const RawBatch& raw, bool checked) {
    if (phase_ != nullptr) {
        Queue& queue = bench_.device.queue();
        phase_->begin(raw, checked);
        bench_.device.task().timed("correct", [&] {
            raw.for_other_parts(bench_.recipe.depth(bench_.batch), [&](const RawBatch& part) {
                upload(part);
                for (auto step = steps_.begin(); step->get() != phase_; ++step)
                    (*step)->enqueue(queue);
                phase_->add(queue, part.rows);
            });
            queue.finish();
        });
    }
    upload(raw);
}

Repairs Chain::load(const RawBatch& raw) {
    feed(raw, false);
    if (steps_.empty())
        return {};
    return bench_.device.task().timed("correct", [&] {
        enqueue(bench_.device.queue());
        bench_.device.queue().finish();
        const auto total = [&](const Buffer<cl_uint>& buffer) {
            const std::vector<cl_uint> counts = buffer.size() > 0 ? buffer.download() : std::vector<cl_uint>();
            std::size_t sum = 0;
            for (std::size_t index = raw.lead; index < std::min(raw.lead + raw.slices, counts.size()); ++index)
                sum += counts[index];
            return sum;
        };
        return Repairs{total(unusable_), total(zingers_)};
    });
}

void Chain::enqueue(Queue& queue) {
    for (const auto& step : steps_)
        step->enqueue(queue);
}

std::vector<float> Chain::download() const {
    std::vector<float> values = large_vector<float>(bench_.batch * bench_.recipe.rows * bench_.recipe.field.side);
    sinograms().read(values);
    return values;
}

Check Chain::check(const RawBatch& raw, std::span<const float> given) {
    if (phase_ != nullptr)
        feed(raw, true);
    CheckRoom room{std::vector<std::vector<float>>(std::min<std::size_t>(host_threads(), 8))};
    for (const auto& step : steps_) {
        step->enqueue(bench_.device.queue());
        if (const Check check = step->check(raw, room); !check.passed())
            return check;
    }
    if (steps_.empty())
        return {0, 0};
    std::vector<float>& again = room.fetched;
    again.resize(given.size() / bench_.batch);
    return compare_each(bench_.batch, [&](std::size_t index) {
        sinograms().read(again, index * again.size());
        return std::memcmp(again.data(), &given[index * again.size()], again.size() * sizeof(float)) == 0;
    });
}

} // namespace ridgeline::dfi
