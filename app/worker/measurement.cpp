#include "app/worker/measurement.h"

#include "app/results/affinity.h"
#include "app/worker/kept_variant.h"
#include "app/worker/sampler.h"
#include "app/worker/scoring.h"
#include "app/worker/tuner.h"
#include "sdk/base/cache.h"
#include "sdk/compute/program.h"

#include <thread>

#include <unistd.h>

namespace ridgeline {
namespace {

/// A choice holds for this work, these kernels and these axes.
CacheEntry tuning_entry(const CaseRequest& request, const Axes& axes) {
    const Result& row = request.row;
    QStringList key{row.benchmark, QString::number(row.version), row.label, to_text(row.params)};
    if (request.device.portable)
        key.append("portable");
    for (const Axis& axis : axes)
        for (const Defines::Value& value : axis.values)
            key.append(axis.name + '=' + value.text);
    return {"tuning", request.device, key.join('\n').toUtf8() + embedded_kernels_digest()};
}

Tuning choose_variant(const MeasureRequest& request, Subject& subject, Task& task) {
    const Axes axes = subject.axes();
    if (std::ranges::all_of(axes, [](const Axis& axis) { return axis.values.size() <= 1; }))
        return {starting_variant(axes), {}};
    const CacheEntry entry = tuning_entry(request, axes);
    if (const auto stored = request.retune ? std::nullopt : entry.load())
        return json::read<Tuning>(QJsonDocument::fromJson(*stored).object());
    task.progress("tuning", 0);
    const Unit unit(request.row.unit);
    return task.timed("tune", [&] {
        const auto confirmed = request.known ? confirm(*request.known, subject, unit) : std::nullopt;
        Tuning tuning = confirmed ? *confirmed : tune(subject, unit, task, request.search_from);
        // A fault may pass, so a search that met one is not kept. Nor is a variant that was taken at any speed.
        if (failed_variants_note(tuning).isEmpty() && (!confirmed || request.known->value)) {
            entry.store(QJsonDocument(json::write(tuning).toObject()).toJson(QJsonDocument::Compact));
            keep_variant(request, subject, tuning.variant);
        }
        return tuning;
    });
}

void send_animation(Job& job, Task& task, const Send& send) {
    constexpr std::chrono::milliseconds interval(250);
    std::chrono::steady_clock::time_point due;
    task.untimed([&] {
        job.animate([&](const Preview& preview) {
            task.progress("previewing", 0);
            std::this_thread::sleep_until(due);
            send({Frame::Kind::preview, encode(preview)});
            due = std::chrono::steady_clock::now() + interval;
        });
    });
    std::this_thread::sleep_until(due);
}

/// Runs one iteration and checks it, before any time is spent on sampling. Drivers finish compiling, and map memory,
/// at this first launch.
void run_pilot(const MeasureRequest& request, Subject& subject, Task& task, OutputProof& proof, const Send& send) {
    constexpr int longest_side = 2048;
    task.progress("checking", 0);
    subject.poison();
    subject.time(1);
    if (request.previews)
        send_preview(subject.job(), task, longest_side, send);
    try {
        proof.require_right(1);
    } catch (const WrongResult&) {
        tuning_entry(request, subject.axes()).remove(); // another variant may yet be right
        throw;
    }
}

void note_conditions(const DeviceInfo& device, const Subject& subject, Task& task) {
    if (!subject.proves_every_launch())
        task.note(
            "the launches of some kernel cannot be counted, so each sample is one checked iteration, and includes "
            "the wait for it");
    const std::vector<int> cores = usable_cores();
    if (const long online = sysconf(_SC_NPROCESSORS_ONLN); device.is_cpu() && std::ssize(cores) < online)
        task.note(QString("the run may use only %1 of the %2 cores (%3)")
                      .arg(cores.size())
                      .arg(online)
                      .arg(core_list(cores)));
}

/// All that the task has timed so far was done once.
void add_stages(Subject& subject, Task& task, double iteration_seconds, Result& row) {
    const std::vector<Stage> repeated = profile_stages(subject, iteration_seconds);
    for (const Stage& stage : repeated)
        task.add_stage(stage);
    row.stages = task.stages();
    for (Stage& stage : row.stages)
        stage.set_up = std::ranges::count(repeated, stage.name, &Stage::name) == 0;
}

} // namespace

std::optional<Round> measure(const MeasureRequest& request, Subject& subject, Task& task, const DeviceClaim& claim,
                             const Send& send, Result& row) {
    Job& job = subject.job();
    adopt(choose_variant(request, subject, task), subject, task, row);
    if (request.animations)
        send_animation(job, task, send);
    OutputProof proof(subject, task, row, request.exact);
    run_pilot(request, subject, task, proof, send);
    row.kernels = subject.ran_native() ? "native" : "portable";

    task.progress("warming up", 0);
    const Pace usual = Pace::of(request.preset, row.point.has_value());
    const Pace pace = request.energy ? usual.for_energy() : usual.for_one_of(request.rounds);
    const std::size_t batch = warm_up(subject, pace);
    if (request.earlier.empty())
        row.batch = batch;
    note_conditions(request.device, subject, task);

    const Unit unit(row.unit);
    Round round{{}, job.work().amount};
    take_samples(subject, row.batch, *pace.stopping_rule(), proof, [&](const SampleTime& sample, double fraction) {
        round.samples.push_back(sample);
        if (claim.is_shared())
            task.note(shared_device_note);
        task.progress("measuring", fraction);
        send(Frame::of(Frame::Kind::sample, Sample{unit.score(round.amount, sample.seconds_each()), sample}));
    });
    if (!request.is_last_round())
        return round;
    add_stages(subject, task, round.samples.back().seconds_each(), row);
    std::vector<Round> rounds = request.earlier;
    rounds.push_back(round);
    score(row, rounds, job.work(), task);
    return std::nullopt;
}

void send_preview(Job& job, Task& task, int longest_side, const Send& send) {
    Preview preview = task.untimed([&] { return job.preview(); });
    for (Picture& picture : preview)
        picture = reduced(std::move(picture), longest_side);
    if (!preview.empty())
        send({Frame::Kind::preview, encode(preview)});
}

} // namespace ridgeline
