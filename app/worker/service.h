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
    // Each fills in the reply, and throws what goes wrong.
    static void carry_out(const EnumerateRequest& request, Task& task, Reply& reply);
    static void carry_out(const ValidateRequest& request, Task& task, Reply& reply);
    static void carry_out(const DivideRequest& request, Task& task, Reply& reply);
    void carry_out(const MeasureRequest& request, Task& task, Reply& reply);
    void carry_out(const BuildRequest& request, Task& task, Reply& reply);
    void carry_out(const ProcessRequest& request, Task& task, Reply& reply);
    void carry_out(const ExploreRequest& request, Task& task, Reply& reply);
    void carry_out(const MemoryTestRequest& request, Task& task, Reply& reply);
    void carry_out(const BurnRequest& request, Task& task, Reply& reply);

    const cl::Context& context_of(const DeviceInfo& device);
    std::unique_ptr<Subject> set_up(const CaseRequest& request, Task& task);

    Send send_;
    Receive receive_;
    std::optional<cl::Context> context_;
    std::optional<Exploration> exploration_;
};

} // namespace ridgeline
