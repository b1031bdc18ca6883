#include "app/runner/early_builder.h"

#include "app/runner/found_best.h"

namespace ridgeline {

std::size_t early_build_lanes(const DeviceInfo& device, std::size_t cores, std::size_t host_bytes) {
    constexpr std::size_t bytes_of_a_case = std::size_t{2} << 30U;
    constexpr std::size_t fewest = 3; // each case is set up once more, which two lanes would not win back
    constexpr std::size_t most = 16;
    const std::size_t lanes =
        std::min({cores, most, std::min<std::size_t>(device.global_memory, host_bytes / 2) / bytes_of_a_case});
    return device.type == DeviceInfo::Type::gpu && device.obstacle.isEmpty() && lanes >= fewest ? lanes : 0;
}

std::deque<BuildRequest> early_builds(const Plan& plan, const DeviceInfo& device) {
    constexpr std::size_t shares_of_a_search = 3;
    std::deque<BuildRequest> requests;
    QStringList seen;
    for (PlannedCase planned : plan) {
        MeasureRequest& request = planned.request;
        const QString name =
            request.row.benchmark + '/' + (request.row.point ? request.row.point->curve : request.row.label);
        if (!request.input.isEmpty() || !request.chosen.isEmpty() || seen.contains(name))
            continue;
        seen.append(name);
        request.device = device;
        take_found_best(planned, device);
        const std::size_t shares = request.known || planned.precision.isEmpty() ? 1 : shares_of_a_search;
        for (std::size_t share = 0; share < shares; ++share)
            requests.push_front({request, share, shares}); // the last cases take longest
    }
    return requests;
}

void EarlyBuilder::start(std::deque<BuildRequest> requests, std::size_t lanes, double timeout_seconds) {
    constexpr double longest_wait = 60;
    timeout_seconds_ = timeout_seconds > 0 ? std::min(timeout_seconds, longest_wait) : longest_wait;
    waiting_ = std::move(requests);
    busy_ = waiting_.size() > 1 ? std::min(lanes, waiting_.size()) : 0;
    if (busy_ == 0)
        QTimer::singleShot(0, this, &EarlyBuilder::finished);
    while (workers_.size() < busy_) {
        Worker& worker = workers_.emplace_back();
        connect(
            &worker, &Worker::answered, this, [this, &worker] { feed(worker); }, Qt::QueuedConnection);
    }
    for (std::size_t lane = 0; lane < busy_; ++lane)
        feed(workers_[lane]);
}

void EarlyBuilder::stop() {
    waiting_.clear();
    for (Worker& worker : workers_)
        worker.stop();
}

void EarlyBuilder::feed(Worker& worker) {
    if (waiting_.empty()) {
        worker.stop();
        if (--busy_ == 0)
            emit finished();
        return;
    }
    worker.ask(waiting_.front(), timeout_seconds_);
    waiting_.pop_front();
    emit progressed({"building kernels", 0});
}

} // namespace ridgeline
