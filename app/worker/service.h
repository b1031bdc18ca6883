#pragma once

#include "app/protocol/frame.h"
#include "app/protocol/messages.h"
#include "app/worker/exploration.h"

namespace ridgeline {

/// Carries out the requests of one worker process, all of which name the same device.
class Service {
public:
    using Send = std::function<void(const Frame&)>;

    explicit Service(Send send) : send_(std::move(send)) {}

    /// Sends events as they happen. Every failure ends up in the reply.
    Reply serve(const Request& request);

private:
    std::unique_ptr<Subject> set_up(const Request& request, Task& task);
    void measure(const Request& request, Task& task, Result& row);
    void process(const Request& request, Task& task, Result& row);
    void explore(const Request& request, Reply& reply);
    void send_animation(const Request& request, Task& task, Job& job) const;
    void send_preview(const Request& request, Task& task, Job& job) const;

    Send send_;
    std::optional<cl::Context> context_;
    std::optional<Exploration> exploration_;
};

} // namespace ridgeline
