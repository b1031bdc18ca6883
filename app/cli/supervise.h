#pragma once

// The things for which a command waits. All throw Quit when the user interrupts them.

#include "app/cli/commands.h"
#include "app/runner/device_finder.h"
#include "app/runner/runner.h"

namespace ridgeline {

/// Enumerates, and prints the notices.
Inventory find_devices(Console& console, double timeout_seconds = DeviceFinder::default_timeout,
                       StartedWorkers* kept = nullptr);

/// How long drivers may take to list their devices. `case_timeout` is the user's, or 0.
double enumeration_timeout(double case_timeout);

/// The devices that the selectors name; all, when there is none. `case_timeout` is the user's, or 0.
std::vector<DeviceInfo> choose_devices(Console& console, const QStringList& selectors, double case_timeout,
                                       StartedWorkers* kept = nullptr);

/// Asks a worker and waits for its reply, with a progress bar.
Reply await_reply(Console& console, Worker& worker, const Request& request, double timeout_seconds);

/// Waits for a started runner to finish, with a progress bar. Bad input throws InputError.
void supervise(Console& console, Runner& runner);

} // namespace ridgeline
