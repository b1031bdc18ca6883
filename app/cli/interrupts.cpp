#include "app/cli/interrupts.h"

#include <csignal>

#include <sys/eventfd.h>

namespace ridgeline {
namespace {

/// A signal handler may do little more than write to a descriptor.
const int wake_up = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);

void handle_with(void (*handler)(int)) {
    std::signal(SIGINT, handler);
    std::signal(SIGTERM, handler);
    if (std::signal(SIGHUP, handler) == SIG_IGN)
        std::signal(SIGHUP, SIG_IGN); // under nohup
}

} // namespace

Interrupts::Interrupts() {
    notifier_.setSocket(wake_up);
    notifier_.setEnabled(true);
    connect(&notifier_, &QSocketNotifier::activated, this, [this] {
        eventfd_t count = 0;
        eventfd_read(wake_up, &count);
        happened_ = true;
        emit interrupted();
    });
    handle_with([](int /*signal*/) { eventfd_write(wake_up, 1); });
}

Interrupts::~Interrupts() {
    handle_with(SIG_DFL);
}

} // namespace ridgeline
