#include "app/cli/cards.h"
#include "app/cli/outputs.h"
#include "app/cli/result_table.h"
#include "app/cli/supervise.h"
#include "app/results/kept_files.h"
#include "app/results/preview_folder.h"
#include "app/runner/device_selection.h"
#include "app/runner/found_best.h"
#include "app/score/score_plan.h"
#include "sdk/base/error.h"
#include "sdk/base/shares.h"

namespace ridgeline {

double RunArguments::deadline() const {
    return timeout > 0 ? timeout : Runner::default_timeout;
}

QStringList RunArguments::outputs() const {
    QStringList paths{csv, json, markdown, reference};
    paths.removeAll(QString());
    return paths;
}

Plan RunArguments::plan(const Catalog& catalog) const {
    Plan cases = scoring ? plan_score(catalog, options) : plan_run(catalog, options);
    const bool searches = retune || !reference.isEmpty(); // a new reference makes its own search
    if (!searches)
        start_from_references(cases, References::installed().contenders());
    for (PlannedCase& planned : cases) {
        planned.request.outputs = outputs();
        planned.request.retune = searches;
    }
    return cases;
}

Recorder::Destinations destinations_of(Console& console, const RunArguments& arguments, const Plan& cases) {
    claim_outputs(console, arguments.outputs(), files_read(cases));
    return {arguments.csv, arguments.json, !arguments.no_history};
}

Exit run_command(Console& console, const Catalog& catalog, const RunArguments& arguments) {
    const Plan cases = arguments.plan(catalog);
    const KeptFiles inputs(files_read(cases)); // from previews, whose names are not known yet
    Recorder recorder(destinations_of(console, arguments, cases), std::bind_front(&Console::warn, &console));
    std::vector<DeviceInfo> devices =
        with_kernels(choose_devices(console, arguments.devices, arguments.timeout), arguments.portable);
    if (arguments.scoring && arguments.devices.isEmpty())
        devices = without_unfit(std::move(devices));
    const auto previews =
        arguments.previews.isEmpty() ? std::nullopt : std::optional(PreviewFolder(arguments.previews));

    Runner runner;
    ResultTable table(console, cases, arguments.curves);
    std::exception_ptr failure; // an exception must not pass through the event loop
    QObject::connect(&runner, &Runner::case_finished, [&](const Result& row, const Preview& preview) {
        table.add(row);
        try {
            recorder.update(runner.record());
            if (previews)
                previews->save(row, preview);
        } catch (const InputError&) {
            failure = std::current_exception();
            runner.stop();
        }
    });

    if (!arguments.no_roof)
        runner.set_roof_cases(plan_roof(catalog));
    runner.set_building_cores(host_threads());
    runner.set_run_name(arguments.name);
    const Stopwatch stopwatch;
    runner.start(cases, devices, arguments.deadline());
    try {
        supervise(console, runner);
    } catch (...) {
        failure = std::current_exception();
    }
    const std::vector<Result>& rows = runner.record().results;
    table.summarise(runner.record(), stopwatch.seconds());
    recorder.finish(runner.record());
    if (failure)
        std::rethrow_exception(failure);
    const Exit scored = conclude_with_cards(console, runner.record(), arguments);
    return std::ranges::any_of(rows, is_failure, &Result::status) ? Exit::failed : scored;
}

} // namespace ridgeline
