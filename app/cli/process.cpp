#include "app/cli/supervise.h"
#include "app/runner/device_selection.h"
#include "sdk/base/units.h"

namespace ridgeline {

void print_processed(Console& console, const Result& row) {
    if (!row.message.isEmpty())
        console.warn(row.message);
    console.print("device=" + row.device);
    for (const auto [name, value] : row.params.asKeyValueRange())
        console.print(name + '=' + value);
    console.print("check_error=" + exact_number(row.check_error.value_or(0)));
}

Exit process_command(Console& console, const Catalog& catalog, const ProcessArguments& arguments) {
    const Request request =
        plan_process(catalog.find(arguments.benchmark), arguments.input, arguments.output, arguments.assignments);
    const DeviceInfo device = best_device(choose_devices(console, arguments.devices, arguments.timeout));

    Runner runner;
    runner.start({request}, {device}, arguments.timeout);
    supervise(console, runner);

    const Result& row = runner.record().results.at(0);
    if (row.status != Status::ok)
        throw Quit{Exit::failed, QString("%1 on %2: %3: %4\n%5")
                                     .arg(row.benchmark, device.name, json::name_of(row.status), row.message, row.log)
                                     .trimmed()};
    print_processed(console, row);
    return Exit::ok;
}

} // namespace ridgeline
