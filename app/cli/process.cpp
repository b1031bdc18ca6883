#include "app/cli/supervise.h"
#include "app/results/graded_text.h"
#include "app/results/pending_file.h"
#include "app/runner/device_selection.h"
#include "sdk/base/error.h"
#include "sdk/base/units.h"

namespace ridgeline {

void print_processed(Console& console, const Result& row) {
    for (const Note& note : row.notes)
        console.tell(graded_text(note));
    console.print("device=" + row.device);
    for (const auto [name, value] : row.params.asKeyValueRange())
        console.print(name + '=' + value);
    if (!row.variant.isEmpty())
        console.print("variant=" + to_text(row.variant));
    console.print("check_error=" + exact_number(row.check_error.value_or(0)));
}

namespace {

/// Throws InputError.
Result process_on(Console& console, const DeviceInfo& device, ProcessRequest request, double timeout_seconds,
                  StartedWorkers started) {
    request.device = device;
    request.row.device = device.name;
    std::unique_ptr<Worker> worker = std::move(started[device.library]);
    started.clear();
    if (!worker)
        worker = std::make_unique<Worker>();
    Reply reply = await_reply(console, *worker, ValidateRequest{request}, timeout_seconds);
    if (!reply.bad_input) // any other failure shows again
        reply = await_reply(console, *worker, request, timeout_seconds);
    if (reply.bad_input)
        throw InputError(reply.row.message());
    return reply.row;
}

} // namespace

Exit process_command(Console& console, const Catalog& catalog, const ProcessArguments& arguments) {
    ProcessRequest request =
        plan_process(catalog.find(arguments.benchmark), arguments.input, arguments.output, arguments.assignments);
    StartedWorkers started;
    const std::vector<DeviceInfo> devices = best_first(
        with_kernels(choose_devices(console, arguments.devices, arguments.timeout, &started), arguments.portable));

    // Unless the user chose, a device that fails hands the job to the next best.
    for (auto device = devices.begin();; ++device) {
        PendingFile output(arguments.output); // it outlives the worker that writes it
        output.clear_abandoned();
        request.output = output.path();
        Result row;
        try {
            row = process_on(console, *device, request, arguments.timeout, std::exchange(started, {}));
        } catch (const InputError& failure) {
            throw InputError(failure.message().replace(output.path(), arguments.output));
        }
        if (row.status == Status::ok) {
            output.commit();
            print_processed(console, row);
            return Exit::ok;
        }
        const QString failure = QString("%1 on %2: %3: %4")
                                    .arg(row.benchmark, row.device, json::name_of(row.status),
                                         row.message().replace(output.path(), arguments.output));
        const auto next = std::next(device);
        if (!arguments.devices.isEmpty() || row.status == Status::timeout || next == devices.end() ||
            !next->obstacle.isEmpty())
            throw Quit{Exit::failed, (failure + '\n' + row.log).trimmed()};
        console.warn(QString("%1; trying %2").arg(failure, next->name));
    }
}

} // namespace ridgeline
