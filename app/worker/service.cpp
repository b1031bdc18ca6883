#include "app/worker/service.h"

#include "app/results/statistics.h"
#include "app/worker/sampler.h"
#include "app/worker/tuner.h"
#include "sdk/base/cache.h"
#include "sdk/compute/discovery.h"
#include "sdk/compute/program.h"

#include <QFileInfo>
#include <QPluginLoader>

#include <thread>

namespace ridgeline {
namespace {

const Benchmark& load_benchmark(const QString& path) {
    QPluginLoader loader(path);
    const auto* benchmark = qobject_cast<Benchmark*>(loader.instance());
    if (benchmark == nullptr)
        throw Error("the plugin cannot be loaded: " + loader.errorString());
    return *benchmark;
}

/// A choice holds for this work, these kernels and these axes.
CacheEntry tuning_entry(const Request& request, const Axes& axes) {
    const Result& row = request.row;
    QStringList key{row.benchmark, QString::number(row.version), row.label, to_text(row.params)};
    for (const Axis& axis : axes)
        for (const Defines::Value& value : axis.values)
            key.append(axis.name + '=' + value.text);
    return {"tuning", request.device, key.join('\n').toUtf8() + embedded_kernels_digest()};
}

void adopt(const Tuning& tuning, Subject& subject, Task& task, Result& row) {
    row.variant = tuning.variant;
    row.trials = tuning.trials;
    if (const QString note = failed_variants_note(tuning); !note.isEmpty())
        task.note(note);
    subject.build(to_variant(tuning.variant));
}

/// Builds the variant that tuning chose, now or in an earlier run.
void build_tuned(const Request& request, Subject& subject, Task& task, Result& row) {
    const Axes axes = subject.axes();
    Tuning tuning{starting_variant(axes), {}};
    if (std::ranges::any_of(axes, [](const Axis& axis) { return axis.values.size() > 1; })) {
        const CacheEntry entry = tuning_entry(request, axes);
        if (const auto stored = entry.load()) {
            tuning = json::read<Tuning>(QJsonDocument::fromJson(*stored).object());
        } else {
            task.progress("tuning", 0);
            tuning = task.timed("tune", [&] { return tune(subject, Unit(row.unit), task); });
            // A fault may pass, so a search that met one is not kept.
            if (failed_variants_note(tuning).isEmpty())
                entry.store(QJsonDocument(json::write(tuning).toObject()).toJson(QJsonDocument::Compact));
        }
    }
    adopt(tuning, subject, task, row);
}

void require_right(Job& job, Result& row) {
    const Check check = job.check();
    row.check_error = check.error;
    row.tolerance = check.tolerance;
    if (!check.passed())
        throw WrongResult(check.verdict());
}

Rounds scaled(Rounds rounds, double factor) {
    for (std::vector<double>& round : rounds)
        for (double& sample : round)
            sample *= factor;
    return rounds;
}

void score(Result& row, const Rounds& rounds, const Work& work, Task& task) {
    const Unit unit(row.unit);
    const std::vector<double> seconds = pooled(rounds);
    for (const double sample : seconds)
        row.sample_values.push_back(unit.score(work.amount, sample));
    const Estimate time = estimate_over(rounds);
    const double slowest = unit.score(work.amount, time.high);
    const double fastest = unit.score(work.amount, time.low);
    row.value = unit.score(work.amount, time.median);
    row.low = std::min(slowest, fastest);
    row.high = std::max(slowest, fastest);
    row.samples = static_cast<int>(seconds.size());
    row.seconds = time.median;
    row.flops = work.flops;
    row.bytes = work.bytes;

    constexpr double noisy = 0.05;
    if (row.spread() > noisy)
        task.note(QString("noisy: the interval is +/-%1%").arg(100 * row.spread(), 0, 'f', 0));
    // What changes between rounds is in the interval already, and is seldom a trend.
    if (const auto change = drift(seconds); change && rounds.size() == 1)
        task.note(QString(*change > 0 ? "drifts: the last samples took %1% longer than the first, as when throttling"
                                      : "drifts: the last samples took %1% less time than the first")
                      .arg(100 * std::abs(*change), 0, 'f', 0));
}

Status status_of(const std::exception& failure) {
    if (dynamic_cast<const WrongResult*>(&failure) != nullptr)
        return Status::wrong;
    return dynamic_cast<const Unsupported*>(&failure) != nullptr ? Status::unsupported : Status::error;
}

} // namespace

Reply Service::serve(const Request& request) {
    Reply reply{request.row, false, {}};
    Result& row = reply.row;
    Task task(
        request.settings(), request.input,
        [&](const QString& phase, double fraction) {
            send_(Frame::of(Frame::Kind::progress, Progress{phase, fraction, task.resolved()}));
        },
        request.chosen);
    Mailbox mailbox(request.rank, send_, receive_);
    task.join(Peers(request.rank, request.ranks, request.kind == Request::Kind::process ? &mailbox : nullptr));
    QStringList messages;
    try {
        switch (request.kind) {
        case Request::Kind::enumerate:
            reply.devices = discover_devices();
            break;
        case Request::Kind::validate:
            load_benchmark(request.plugin).validate(task);
            break;
        case Request::Kind::divide:
            reply.ranks = static_cast<int>(
                std::clamp<std::size_t>(load_benchmark(request.plugin).ranks_for(task), 1, request.ranks));
            break;
        case Request::Kind::measure:
            measure(request, task, reply);
            break;
        case Request::Kind::process:
            process(request, task, row);
            break;
        case Request::Kind::explore:
            explore(request, reply);
            messages = exploration_ ? exploration_->task().notes() : messages;
            break;
        }
        row.status = Status::ok;
    } catch (const std::exception& failure) {
        exploration_.reset();
        row.status = status_of(failure);
        reply.bad_input = dynamic_cast<const InputError*>(&failure) != nullptr;
        const QString description = describe(failure);
        messages.append(description.section('\n', 0, 0));
        row.log = description.section('\n', 1);
    }
    row.params.insert(task.resolved());
    row.stages = task.stages();
    row.message = (reply.bad_input ? messages : messages + task.notes()).join("; ");
    return reply;
}

std::unique_ptr<Subject> Service::set_up(const Request& request, Task& task) {
    task.progress("preparing", 0);
    const Benchmark& benchmark = load_benchmark(request.plugin);
    if (request.device.is_host())
        return host_subject(benchmark, task);
    if (!context_)
        context_.emplace(find_device(request.device));
    return device_subject(benchmark, request.device, *context_, task);
}

void Service::measure(const Request& request, Task& task, Reply& reply) {
    Result& row = reply.row;
    const std::unique_ptr<Subject> subject = set_up(request, task);
    Job& job = subject->job();
    build_tuned(request, *subject, task, row);
    send_animation(request, task, job);

    task.progress("warming up", 0);
    const SamplingRules rules = SamplingRules::of(request.preset, row.point.has_value()).for_one_of(request.rounds);
    const std::size_t batch = warm_up(*subject, rules);
    if (request.earlier.empty())
        row.batch = batch;
    send_preview(request, task, job);

    subject->poison();
    const Unit unit(row.unit);
    const double amount = job.work().amount;
    const std::vector<double> seconds = take_samples(*subject, row.batch, rules, [&](double sample, double fraction) {
        task.progress("measuring", fraction);
        send_(Frame::of(Frame::Kind::sample, Sample{unit.score(amount, sample)}));
    });
    try {
        task.progress("checking", 1);
        require_right(job, row);
    } catch (const WrongResult&) {
        tuning_entry(request, subject->axes()).remove(); // another variant may yet be right
        throw;
    }
    // A size that is cut to fit free memory may differ between rounds, so their times travel for one unit of work.
    Rounds rounds = scaled(request.earlier, amount);
    rounds.push_back(seconds);
    if (rounds.size() < request.rounds) {
        reply.so_far = scaled(rounds, 1 / amount);
        return;
    }
    for (const Stage& stage : profile_stages(*subject, seconds.back()))
        task.add_stage(stage);
    score(row, rounds, job.work(), task);
}

void Service::process(const Request& request, Task& task, Result& row) {
    const std::unique_ptr<Subject> subject = set_up(request, task);
    Job& job = subject->job();
    const auto iterate = [&] {
        subject->poison();
        task.add_stage({"compute", subject->time(1)});
    };
    const auto run_checked = [&](const Tuning& tuning) {
        task.progress("computing", 0);
        adopt(tuning, *subject, task, row);
        iterate();
        task.progress("checking", 0);
        require_right(job, row);
    };
    // Tuning takes longer than it saves on one file, so it is for when the usual variant fails.
    try {
        run_checked({starting_variant(subject->axes()), {}});
    } catch (const std::exception&) {
        if (subject->axes().empty())
            throw;
        run_checked(task.timed("tune", [&] { return tune(*subject, Unit(row.unit), task); }));
    }
    send_preview(request, task, job);
    // The runner made the file, to see that it can. Once truncated, ext4 would hold its closing until all is on disk.
    if (const QFileInfo file(request.output); file.isFile() && file.size() == 0)
        QFile::remove(request.output);
    job.save(request.output, iterate);
}

void Service::explore(const Request& request, Reply& reply) {
    if (!exploration_ || !exploration_->follow(request)) {
        const auto report = [this](const QString& phase, double fraction) {
            send_(Frame::of(Frame::Kind::progress, Progress{phase, fraction}));
        };
        exploration_.emplace(request, report, [&](Task& task) { return set_up(request, task); });
    }
    Exploration& exploration = *exploration_;
    const auto iterate = [&] { exploration.iterate(); };
    if (request.advance)
        exploration.job().advance(iterate);
    if (!request.output.isEmpty()) {
        iterate();
        require_right(exploration.job(), reply.row);
        exploration.job().save(request.output, iterate);
    }
    send_preview(request, exploration.task(), exploration.job());
    reply.row.params.insert(exploration.task().resolved());
    reply.offered = exploration.task().offered();
}

void Service::send_animation(const Request& request, Task& task, Job& job) const {
    if (!request.animations)
        return;
    constexpr std::chrono::milliseconds interval(250);
    std::chrono::steady_clock::time_point due;
    task.untimed([&] {
        job.animate([&](const Preview& preview) {
            task.progress("previewing", 0);
            std::this_thread::sleep_until(due);
            send_({Frame::Kind::preview, encode(preview)});
            due = std::chrono::steady_clock::now() + interval;
        });
    });
    std::this_thread::sleep_until(due);
}

void Service::send_preview(const Request& request, Task& task, Job& job) const {
    if (!request.previews)
        return;
    const int longest_side = request.kind == Request::Kind::explore ? 4096 : 2048;
    Preview preview = task.untimed([&] { return job.preview(); });
    for (Picture& picture : preview)
        picture = reduced(std::move(picture), longest_side);
    if (!preview.empty())
        send_({Frame::Kind::preview, encode(preview)});
}

} // namespace ridgeline
