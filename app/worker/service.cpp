#include "app/worker/service.h"

#include "app/worker/burn.h"
#include "app/worker/early_build.h"
#include "app/worker/kept_variant.h"
#include "app/worker/measurement.h"
#include "app/worker/memory_test.h"
#include "app/worker/output_proof.h"
#include "app/worker/same_inputs.h"
#include "app/worker/tuner.h"
#include "sdk/base/input_files.h"
#include "sdk/base/slip.h"
#include "sdk/compute/discovery.h"
#include "sdk/file_libraries.h"

#include <QFile>
#include <QPluginLoader>

#include <dlfcn.h>

namespace ridgeline {
namespace {

const Benchmark& load_benchmark(const QString& path) {
    // A plugin that was built for release 0.1.0 takes the file formats for granted, without linking them.
    if (dlopen(QFile::encodeName(path).constData(), RTLD_NOW) == nullptr)
        load_file_libraries();
    QPluginLoader loader(path);
    loader.setLoadHints(loader.loadHints() | QLibrary::ResolveAllSymbolsHint);
    const auto* benchmark = qobject_cast<Benchmark*>(loader.instance());
    if (benchmark == nullptr)
        throw Error("the plugin cannot be loaded: " + loader.errorString());
    return *benchmark;
}

Status status_of(const std::exception& failure) {
    if (dynamic_cast<const WrongResult*>(&failure) != nullptr)
        return Status::wrong;
    return dynamic_cast<const Unsupported*>(&failure) != nullptr ? Status::unsupported : Status::error;
}

/// A row may have notes from earlier rounds.
void add_notes(Result& row, const Task& task) {
    for (const Note& note : task.graded_notes())
        if (std::ranges::count(row.notes, note) == 0)
            row.notes.push_back(note);
}

} // namespace

Reply Service::serve(const Request& request) {
    const CaseRequest asked = case_of(request);
    tolerate_slips(!asked.strict);
    Reply reply{asked.row};
    Result& row = reply.row;
    Task task(
        asked.settings(), asked.input,
        [&](const QString& phase, double fraction) {
            send_(Frame::of(Frame::Kind::progress, Progress{phase, fraction, task.resolved()}));
        },
        asked.chosen);
    try {
        watch_inputs(asked.outputs);
        std::ranges::for_each(asked.files, note_input);
        std::visit([&](const auto& kind) { this->carry_out(kind, task, reply); }, request);
        row.status = Status::ok;
    } catch (const std::exception& failure) {
        exploration_.reset();
        reply.bad_input = dynamic_cast<const InputError*>(&failure) != nullptr;
        const QString description = describe(failure);
        row.fail(status_of(failure), description.section('\n', 0, 0));
        row.log = description.section('\n', 1);
    }
    row.params.insert(task.resolved());
    if (row.stages.empty())
        row.stages = task.stages();
    if (!reply.bad_input)
        add_notes(row, task);
    return reply;
}

const cl::Context& Service::context_of(const DeviceInfo& device) {
    return context_ ? *context_ : context_.emplace(find_device(device));
}

std::unique_ptr<Subject> Service::set_up(const CaseRequest& request, Task& task) {
    task.progress("preparing", 0);
    const Benchmark& benchmark = load_benchmark(request.plugin);
    if (request.device.is_host())
        return host_subject(benchmark, task);
    return device_subject(benchmark, request.device, context_of(request.device), task);
}

void Service::carry_out(const EnumerateRequest& /*request*/, Task& /*task*/, Reply& reply) {
    reply.answer = Enumeration{discover_devices()};
}

void Service::carry_out(const ValidateRequest& request, Task& task, Reply& /*reply*/) {
    load_benchmark(request.plugin).validate(task);
}

void Service::carry_out(const DivideRequest& request, Task& task, Reply& reply) {
    task.join(Peers(0, request.ranks, nullptr));
    const std::size_t wanted = load_benchmark(request.plugin).ranks_for(task);
    reply.answer = Division{static_cast<int>(std::clamp<std::size_t>(wanted, 1, request.ranks))};
}

void Service::carry_out(const MeasureRequest& request, Task& task, Reply& reply) {
    const DeviceClaim claim(request.device);
    if (auto round = measure(request, *set_up(request, task), task, claim, send_, reply.row))
        reply.answer = *std::move(round);
}

void Service::carry_out(const BuildRequest& request, Task& task, Reply& /*reply*/) {
    load_benchmark(request.plugin);
    build_early(request, [&] { return set_up(request, task); });
}

void Service::carry_out(const ProcessRequest& request, Task& task, Reply& reply) {
    const DeviceClaim claim(request.device);
    Mailbox mailbox(request.rank, send_, receive_);
    task.join(Peers(request.rank, request.ranks, &mailbox));
    Result& row = reply.row;
    const std::unique_ptr<Subject> subject = set_up(request, task);
    require_same_inputs(task, noted_inputs());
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
        row.check_error.reset();
        require_right(job, row);
    };
    // Tuning takes longer than it saves on one file, so it is for when the variant at hand fails.
    try {
        run_checked({kept_variant(request, *subject), {}});
    } catch (const LostWork&) {
        throw;
    } catch (const std::exception&) {
        if (subject->axes().empty())
            throw;
        run_checked(task.timed("tune", [&] { return tune(*subject, Unit(row.unit), task); }));
    }
    job.save(request.output, iterate);
}

void Service::carry_out(const ExploreRequest& request, Task& /*task*/, Reply& reply) {
    constexpr int longest_side = 4096;
    const DeviceClaim claim(request.device);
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
    if (request.output.isEmpty()) {
        send_preview(exploration.job(), exploration.task(), longest_side, send_);
    } else {
        iterate();
        require_right(exploration.job(), reply.row);
        exploration.job().save(request.output, iterate);
    }
    reply.row.params.insert(exploration.task().resolved());
    add_notes(reply.row, exploration.task());
    reply.answer = Offer{exploration.task().offered()};
}

void Service::carry_out(const MemoryTestRequest& request, Task& task, Reply& /*reply*/) {
    const DeviceClaim claim(request.device);
    Device device(request.device, context_of(request.device), task);
    test_memory(request, device, [this](const Observation& seen) { send_(Frame::of(Frame::Kind::observation, seen)); });
}

void Service::carry_out(const BurnRequest& request, Task& task, Reply& /*reply*/) {
    const DeviceClaim claim(request.device);
    Device device(request.device, context_of(request.device), task);
    burn(request, device, [this](const Observation& seen) { send_(Frame::of(Frame::Kind::observation, seen)); });
}

} // namespace ridgeline
