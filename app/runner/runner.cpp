#include "app/runner/runner.h"

#include "app/results/preview_folder.h"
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
    // Six are the fewest whose medians give a 95% interval.
    if (request.host_bound && request.kind == Request::Kind::measure && request.preset != Preset::quick &&
        device.type == DeviceInfo::Type::gpu)
        request.rounds = 6;
    return request;
}

} // namespace

Runner::Runner(QObject* parent) : QObject(parent) {
    connect(&worker_, &Worker::progressed, this, [this](const Progress& progress) {
        emit progressed(current_.hidden ? Progress{"measuring the device's roof, once", 0} : progress);
    });
    connect(&worker_, &Worker::sampled, this, [this](double value) {
        if (!current_.hidden)
            emit sampled(value);
    });
    connect(&worker_, &Worker::previewed, this, [this](const Preview& preview) { emit previewed(preview_ = preview); });
    connect(&worker_, &Worker::printed, this, &Runner::printed);
    connect(&worker_, &Worker::answered, this, &Runner::receive);
}

void Runner::start(const std::vector<Request>& cases, const std::vector<DeviceInfo>& devices, double timeout_seconds) {
    record_ = RunRecord::begin(cases.empty() ? Preset::standard : cases.front().preset, devices);
    timeout_seconds_ = timeout_seconds;
    sought_.clear();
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
    queue_missing_roof(waiting_.front());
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
    if (!request.gives_row())
        request.previews = request.animations = false;
    worker_.ask(request, timeout_seconds_);
    if (request.gives_row())
        emit case_started(current_.row);
    else if (request.rounds > 1)
        emit round_started(current_.row, QString("round %1 of %2").arg(request.earlier.size() + 1).arg(request.rounds));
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
    if (!reply.so_far.empty()) {
        queue_next_round(std::move(reply));
    } else if (current_.kind != Request::Kind::validate) { // whose other failures show again when its case runs
        raise_roof(reply.row);
        if (!current_.hidden)
            record_row(reply.row);
        else if (is_failure(reply.row.status))
            std::erase_if(waiting_, [](const Request& request) { return request.hidden; }); // one hang is enough
    }
    QTimer::singleShot(0, this, &Runner::advance);
}

Roof& Runner::roof_of(const DeviceInfo& device) {
    return *std::ranges::find(record_.roofs, device.id, &Roof::device_id);
}

void Runner::queue_missing_roof(const Request& request) {
    // The host's loops are no device's roof, and a simulator would take hours over it.
    const DeviceInfo& device = request.device;
    if (request.kind != Request::Kind::measure || request.precision.isEmpty() || device.is_host() ||
        device.type == DeviceInfo::Type::other)
        return;
    std::vector<Request> missing;
    for (const QString& part : {request.precision, QString("memory")}) {
        if (roof_of(device).rates.contains(part) || sought_.contains(device.id + part))
            continue;
        sought_.append(device.id + part);
        for (const Request& measuring : roof_cases_)
            if (measuring.roof == part)
                missing.push_back(on_device(measuring, device, record_));
    }
    waiting_.insert(waiting_.begin(), missing.begin(), missing.end());
}

void Runner::queue_next_round(Reply reply) {
    Request next = current_;
    next.earlier = std::move(reply.so_far);
    next.row.batch = reply.row.batch;
    const auto place = std::ranges::find_if(waiting_, [&](const Request& other) {
        return other.plugin != next.plugin || other.device.id != next.device.id;
    });
    waiting_.insert(place, std::move(next));
    emit round_finished(current_.row, 1.0 / static_cast<double>(current_.rounds));
}

void Runner::raise_roof(const Result& row) {
    if (current_.roof.isEmpty() || !row.value || current_.device.is_host())
        return;
    Roof& roof = roof_of(current_.device);
    double& rate = roof.rates[current_.roof];
    rate = std::max(rate, *row.value); // a busy machine or a quick preset must not lower it
    roof.remember(current_.device);
}

void Runner::record_row(Result row) {
    if (!current_.gives_row())
        emit case_started(current_.row); // it failed in an early round
    if (!current_.precision.isEmpty())
        place_under_roof(row, roof_of(current_.device), current_.precision);
    compare_with_peak(row, current_.device, current_.peak);
    // A file grows by pictures once for each benchmark: every right result looks the same.
    const auto pictured = [&](const Result& other) {
        return other.benchmark == row.benchmark && !other.thumbnails.empty();
    };
    if (const Preview preview = std::exchange(preview_, {});
        row.status == Status::ok && std::ranges::none_of(record_.results, pictured))
        row.thumbnails = thumbnails_of(preview);
    record_.results.push_back(row);
    if (row.point && row.point->levels)
        record_.levels = find_levels(record_.results, record_.devices);
    emit case_finished(row);
}

void Runner::refuse(const QString& message) {
    waiting_.clear();
    emit refused(message);
    QTimer::singleShot(0, this, &Runner::advance);
}

} // namespace ridgeline
