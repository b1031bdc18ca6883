#include "app/runner/runner.h"

#include "sdk/base/error.h"

namespace ridgeline {
namespace {

Request on_device(Request request, const DeviceInfo& device, const RunRecord& record) {
    request.device = device;
    Result& row = request.row;
    row.run_id = record.run_id;
    row.host = record.machine.host;
    row.platform = device.platform;
    row.device = device.name;
    row.device_id = device.id;
    row.driver = device.driver;
    return request;
}

} // namespace

Runner::Runner(QObject* parent) : QObject(parent) {
    connect(&worker_, &Worker::progressed, this, &Runner::progressed);
    connect(&worker_, &Worker::sampled, this, &Runner::sampled);
    connect(&worker_, &Worker::previewed, this, &Runner::previewed);
    connect(&worker_, &Worker::printed, this, &Runner::printed);
    connect(&worker_, &Worker::answered, this, &Runner::receive);
}

void Runner::start(const std::vector<Request>& cases, const std::vector<DeviceInfo>& devices, double timeout_seconds) {
    record_ = RunRecord::begin(cases.empty() ? Preset::standard : cases.front().preset, devices);
    timeout_seconds_ = timeout_seconds;
    planned_rows_ = cases.size() * devices.size();
    waiting_.assign(cases.begin(), cases.end());
    for (Request& request : waiting_)
        request.kind = Request::Kind::validate;
    for (auto first = cases.begin(); first != cases.end();) {
        const auto last =
            std::find_if(first, cases.end(), [&](const Request& next) { return next.plugin != first->plugin; });
        for (const DeviceInfo& device : devices)
            for (const Request& request : std::span(first, last))
                waiting_.push_back(on_device(request, device, record_));
        first = last;
    }
    running_ = true;
    QTimer::singleShot(0, this, &Runner::advance);
}

void Runner::stop() {
    waiting_.clear();
    worker_.stop();
}

void Runner::advance() {
    if (waiting_.empty()) {
        worker_.stop();
        running_ = false;
        emit finished();
        return;
    }
    current_ = std::move(waiting_.front());
    waiting_.pop_front();
    current_.row.time = timestamp();
    Request request = current_;
    if (request.kind == Request::Kind::process) {
        try {
            request.output = output_.emplace(current_.output).path();
        } catch (const InputError& failure) {
            refuse(failure.message());
            return;
        }
    }
    worker_.ask(request, timeout_seconds_);
    if (request.kind != Request::Kind::validate)
        emit case_started(current_.row);
}

void Runner::receive(Reply reply) {
    if (output_) {
        reply.row.message.replace(output_->path(), current_.output);
        try {
            if (reply.row.status == Status::ok)
                output_->commit();
        } catch (const InputError& failure) {
            reply.bad_input = true;
            reply.row.message = failure.message();
        }
        output_.reset();
    }
    if (reply.bad_input) {
        refuse(reply.row.message);
        return;
    }
    // Any other failure of a validation shows again, as a row, when its case runs.
    if (current_.kind != Request::Kind::validate) {
        record_.results.push_back(reply.row);
        emit case_finished(reply.row);
    }
    QTimer::singleShot(0, this, &Runner::advance);
}

void Runner::refuse(const QString& message) {
    waiting_.clear();
    emit refused(message);
    QTimer::singleShot(0, this, &Runner::advance);
}

} // namespace ridgeline
