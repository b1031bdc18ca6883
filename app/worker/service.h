#pragma once

#include "app/protocol/frame.h"
#include "app/protocol/messages.h"
#include "app/worker/exploration.h"
#include "app/worker/mailbox.h"

namespace ridgeline {

/// Carries out the requests of one worker process, all of which name the same device.
class Service {
public:
    using Send = Mailbox::Send;
    using Receive = Mailbox::Receive;

    /// Only a job with peers receives anything while it runs.
    explicit Service(Send send, Receive receive = {}) : send_(std::move(send)), receive_(std::move(receive)) {}

    /// Sends events as they happen. Every failure ends up in the reply.
    Reply serve(const Request& request);

private:
    std::unique_ptr<Subject> set_up(const Request& request, Task& task);
    void measure(const Request& request, Task& task, Reply& reply);
    void process(const Request& request, Task& task, Result& row);
    void explore(const Request& request, Reply& reply);
    void send_animation(const Request& request, Task& task, Job& job) const;
    void send_preview(const Request& request, Task& task, Job& job) const;

    Send send_;
    Receive receive_;
    std::optional<cl::Context> context_;
    std::optional<Exploration> exploration_;
};

} // namespace ridgeline
