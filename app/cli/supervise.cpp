#include "app/cli/supervise.h"

#include "app/cli/interrupts.h"
#include "app/runner/device_selection.h"
#include "sdk/base/error.h"

#include <QEventLoop>

namespace ridgeline {

Inventory find_devices(Console& console, double timeout_seconds, StartedWorkers* kept) {
    QEventLoop loop;
    DeviceFinder finder;
    const Interrupts interrupts;
    Inventory inventory;
    QObject::connect(&interrupts, &Interrupts::interrupted, &loop, &QEventLoop::quit);
    QObject::connect(&finder, &DeviceFinder::found, &loop, [&](const Inventory& found) {
        inventory = found;
        loop.quit();
    });
    console.show_progress(0, "looking for devices");
    finder.start(timeout_seconds, kept);
    loop.exec();
    console.hide_progress();
    if (interrupts.happened())
        throw Quit{Exit::interrupted, "interrupted"};
    for (const QString& notice : inventory.notices)
        console.tell("note: " + notice);
    return inventory;
}

double enumeration_timeout(double case_timeout) {
    constexpr double least_timeout = 10; // a tight deadline for cases must not make a healthy driver look broken
    return case_timeout > 0 ? std::clamp(case_timeout, least_timeout, DeviceFinder::default_timeout)
                            : DeviceFinder::default_timeout;
}

std::vector<DeviceInfo> choose_devices(Console& console, const QStringList& selectors, double case_timeout,
                                       StartedWorkers* kept) {
    if (!selectors.isEmpty() && selectors.count("host") == selectors.size())
        return {host_device()};
    const Inventory inventory = find_devices(console, enumeration_timeout(case_timeout), kept);
    if (inventory.devices.empty())
        throw Quit{Exit::no_device, installation_advice()};
    return select_devices(inventory.devices, selectors.isEmpty() ? QStringList("all") : selectors);
}

Reply await_reply(Console& console, Worker& worker, const Request& request, double timeout_seconds) {
    QEventLoop loop;
    const Interrupts interrupts;
    Reply reply;
    QObject::connect(&worker, &Worker::progressed, &loop,
                     [&](const Progress& progress) { console.show_progress(progress.fraction, progress.phase); });
    QObject::connect(&worker, &Worker::printed, &loop, [&](const QString& line) { console.tell("driver: " + line); });
    QObject::connect(&worker, &Worker::answered, &loop, [&](const Reply& answer) {
        reply = answer;
        loop.quit();
    });
    QObject::connect(&interrupts, &Interrupts::interrupted, &worker, &Worker::stop);
    worker.ask(request, timeout_seconds);
    loop.exec();
    console.hide_progress();
    if (interrupts.happened())
        throw Quit{Exit::interrupted, "interrupted"};
    return reply;
}

void supervise(Console& console, Runner& runner) {
    QEventLoop loop;
    const Interrupts interrupts;
    QString subject;
    QString refusal;
    const auto show = [&](const Progress& progress) {
        const auto done = static_cast<double>(runner.record().results.size());
        console.show_progress((done + progress.fraction) / static_cast<double>(runner.planned_rows()),
                              subject + progress.phase);
    };
    QObject::connect(&runner, &Runner::case_started, &loop, [&](const Result& row) {
        subject = QString("%1 %2: ").arg(row.benchmark, row.title());
        show({"starting", 0});
    });
    QObject::connect(&runner, &Runner::round_started, &loop, [&](const Result& row, const QString& place) {
        subject = QString("%1 %2, %3: ").arg(row.benchmark, row.title(), place);
    });
    QObject::connect(&runner, &Runner::case_finished, &loop, [&] { subject.clear(); });
    QObject::connect(&runner, &Runner::progressed, &loop, show);
    QObject::connect(&runner, &Runner::printed, &loop, [&](const QString& line) { console.tell("driver: " + line); });
    QObject::connect(&runner, &Runner::left_out, &loop,
                     [&](const QString& why) { console.tell("note: left out " + why); });
    QObject::connect(&runner, &Runner::refused, &loop, [&](const QString& message) { refusal = message; });
    QObject::connect(&runner, &Runner::finished, &loop, &QEventLoop::quit);
    QObject::connect(&interrupts, &Interrupts::interrupted, &runner, &Runner::stop);
    loop.exec();
    console.hide_progress();
    if (interrupts.happened())
        throw Quit{Exit::interrupted, "interrupted"};
    if (!refusal.isEmpty())
        throw InputError(refusal);
}

} // namespace ridgeline
