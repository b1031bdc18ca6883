#include "app/runner/explorer.h"

#include "app/runner/runner.h"

namespace ridgeline {

Explorer::Explorer(QObject* parent) : QObject(parent) {
    connect(&worker_, &Worker::progressed, this, &Explorer::progressed);
    connect(&worker_, &Worker::previewed, this, [this](const Preview& preview) { preview_ = preview; });
    connect(&worker_, &Worker::answered, this, [this](const Reply& reply) {
        if (!std::exchange(current_, std::nullopt))
            return;
        const Preview preview = std::exchange(preview_, {});
        const double seconds = stopwatch_.seconds();
        send_next();
        emit shown(preview, reply, seconds);
    });
}

void Explorer::show(const Request& request) {
    std::erase_if(waiting_, [](const Request& one) { return one.output.isEmpty(); });
    if (current_ && current_->output.isEmpty() && waiting_.empty() &&
        (current_->plugin != request.plugin || current_->input != request.input ||
         current_->device.id != request.device.id))
        stop();
    waiting_.push_back(request);
    if (!current_)
        send_next();
}

void Explorer::stop() {
    current_.reset();
    waiting_.clear();
    preview_.clear();
    worker_.stop();
}

void Explorer::send_next() {
    if (waiting_.empty())
        return;
    current_ = waiting_.front();
    waiting_.pop_front();
    stopwatch_ = {};
    worker_.ask(*current_, current_->output.isEmpty() ? Runner::default_timeout : 0);
}

} // namespace ridgeline
