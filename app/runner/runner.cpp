#include "app/runner/runner.h"

#include "sdk/base/host_memory.h"

namespace ridgeline {

Runner::Runner(QObject* parent) : QObject(parent) {
    connect(&validator_, &Worker::progressed, this,
            [this](const Progress& progress) { emit progressed(progress, {}); });
    connect(&validator_, &Worker::printed, this, &Runner::printed);
    connect(&validator_, &Worker::answered, this, &Runner::take_validation);
    connect(&builder_, &EarlyBuilder::progressed, this,
            [this](const Progress& progress) { emit progressed(progress, {}); });
    connect(&builder_, &EarlyBuilder::finished, this, &Runner::build_next);
}

void Runner::start(const Plan& plan, const std::vector<DeviceInfo>& devices, double timeout_seconds,
                   Schedule schedule) {
    queues_.clear();
    ledger_ = RunLedger(plan.empty() ? Preset::standard : plan.front().request.preset, devices, run_name_);
    timeout_seconds_ = timeout_seconds;
    schedule_ = schedule;
    turn_ = built_devices_ = 0;
    planned_rows_ = plan.size() * devices.size();
    plan_ = plan;
    unvalidated_.assign(plan.begin(), plan.end());
    refusals_.clear();
    given_up_.clear();
    running_ = preparing_ = true;
    QTimer::singleShot(0, this, &Runner::validate_next);
}

void Runner::add_queue(const DeviceInfo& device, const Plan& plan) {
    const DeviceQueue* queue = &queues_.emplace_back(device, plan, roof_cases_, ledger_, timeout_seconds_);
    connect(queue, &DeviceQueue::case_started, this, &Runner::case_started);
    connect(queue, &DeviceQueue::progressed, this, &Runner::progressed);
    connect(queue, &DeviceQueue::sampled, this, &Runner::sampled);
    connect(queue, &DeviceQueue::previewed, this, &Runner::previewed);
    connect(queue, &DeviceQueue::printed, this, &Runner::printed);
    connect(queue, &DeviceQueue::case_finished, this, &Runner::case_finished);
    connect(queue, &DeviceQueue::round_started, this, &Runner::round_started);
    connect(queue, &DeviceQueue::round_finished, this, &Runner::round_finished);
    connect(queue, &DeviceQueue::refused, this, &Runner::refuse);
    // Queued, since a listener to `finished` may start the next run, which ends these queues.
    connect(queue, &DeviceQueue::rested, this, &Runner::dispatch, Qt::QueuedConnection);
}

void Runner::stop() {
    plan_.clear();
    unvalidated_.clear();
    validator_.stop();
    builder_.stop();
    for (DeviceQueue& queue : queues_)
        queue.stop();
}

void Runner::give_up(const QString& device_id) {
    given_up_.append(device_id);
    for (DeviceQueue& queue : queues_)
        if (queue.device().id == device_id)
            queue.stop();
}

void Runner::validate_next() {
    if (unvalidated_.empty()) {
        validator_.stop();
        build_next();
        return;
    }
    validator_.ask(ValidateRequest{unvalidated_.front().request}, timeout_seconds_);
}

// A failure that is not the input's shows again when the case runs.
void Runner::take_validation(const Reply& reply) {
    QTimer::singleShot(0, this, &Runner::validate_next);
    if (unvalidated_.empty()) // it was stopped
        return;
    const PlannedCase asked = std::move(unvalidated_.front());
    unvalidated_.pop_front();
    if (!reply.bad_input)
        return;
    const auto of_its_plugin = [&](const PlannedCase& other) { return other.request.plugin == asked.request.plugin; };
    if (!asked.guessed || (refusals_.isEmpty() && std::ranges::all_of(plan_, of_its_plugin)))
        return refuse(reply.row.message());
    refusals_.append(asked.request.row.benchmark + ": " + reply.row.message());
    std::erase_if(plan_, of_its_plugin);
    std::erase_if(unvalidated_, of_its_plugin);
    planned_rows_ = plan_.size() * record().devices.size();
    if (plan_.empty())
        refuse("no benchmark can read it:\n" + refusals_.join('\n'));
    else
        emit left_out(refusals_.back());
}

void Runner::build_next() {
    const std::vector<DeviceInfo>& devices = record().devices;
    if (built_devices_ < devices.size()) {
        const DeviceInfo& device = devices[built_devices_++];
        builder_.start(early_builds(plan_, device), early_build_lanes(device, building_cores_, available_host_memory()),
                       timeout_seconds_);
        return;
    }
    for (const DeviceInfo& device : devices)
        if (!plan_.empty() && !given_up_.contains(device.id))
            add_queue(device, plan_);
    preparing_ = false;
    dispatch();
}

void Runner::dispatch() {
    if (preparing_) // a queue of the run before has rested
        return;
    const auto any_busy = [this] { return std::ranges::any_of(queues_, &DeviceQueue::busy); };
    for (std::size_t tried = 0; tried < queues_.size() && (schedule_ == Schedule::at_once || !any_busy()); ++tried)
        if (DeviceQueue& queue = queues_[turn_++ % queues_.size()]; !queue.empty() && !queue.busy())
            queue.run_benchmark();
    if (!any_busy() && std::exchange(running_, false))
        emit finished();
}

void Runner::refuse(const QString& message) {
    stop();
    emit refused(message);
}

} // namespace ridgeline
