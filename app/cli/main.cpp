#include "app/cli/commands.h"
#include "app/runner/runner.h"
#include "sdk/base/error.h"
#include "sdk/base/units.h"

#include <CLI/CLI.hpp>
#include <QCoreApplication>

#include <clocale>
#include <csignal>

namespace {

using namespace ridgeline;

CLI::Option* add_text(CLI::App* command, const std::string& name, QString& target, const std::string& help) {
    const auto assign = [&target](const std::string& text) { target = QString::fromStdString(text); };
    return command->add_option_function<std::string>(name, assign, help)->type_name("");
}

/// An option that may be repeated, with one value each time.
CLI::Option* add_each(CLI::App* command, const std::string& name, const std::function<void(const QString&)>& take,
                      const std::string& help) {
    const auto take_all = [take](const std::vector<std::string>& texts) {
        for (const std::string& text : texts)
            take(QString::fromStdString(text));
    };
    CLI::Option* option = command->add_option_function<std::vector<std::string>>(name, take_all, help);
    return option->allow_extra_args(option->get_positional())->type_name("");
}

CLI::Option* add_list(CLI::App* command, const std::string& name, QStringList& target, const std::string& help) {
    return add_each(
        command, name, [&target](const QString& text) { target.append(text); }, help);
}

CLI::Option* add_settings(CLI::App* command, std::vector<Assignment>& target, const std::string& help) {
    return add_each(
        command, "--set", [&target](const QString& text) { target.push_back(Assignment::parse(text)); }, help);
}

void add_timeout(CLI::App* command, double& target, const std::string& help) {
    const auto assign = [&target](const std::string& text) {
        target = QString::fromStdString(text).toDouble();
        if (!(target > 0))
            throw InputError(QString("--timeout cannot be '%1'; it takes seconds, above 0").arg(text.c_str()));
    };
    command->add_option_function<std::string>("--timeout", assign, help)->type_name("SECONDS");
}

CLI::App* add_run(CLI::App& app, RunArguments& arguments) {
    RunOptions& options = arguments.options;
    CLI::App* run = app.add_subcommand("run", "Measure benchmarks on devices");
    add_list(run, "BENCHMARK", options.benchmarks, "Those to run; none means all");
    add_list(run, "--device", arguments.devices, "An index, part of a name, cpu, gpu, all (the default) or host")
        ->type_name("SEL");
    const auto set_preset = [&options](const std::string& name) {
        const auto preset = json::enumerator<Preset>(QString::fromStdString(name));
        if (!preset)
            throw InputError(QString("there is no preset '%1'; choose quick, standard or full").arg(name.c_str()));
        options.preset = *preset;
    };
    run->add_option_function<std::string>("--preset", set_preset, "quick, standard (the default) or full")
        ->type_name("NAME");
    add_settings(run, options.assignments, "Several values make a sweep; BENCHMARK.NAME aims at one benchmark")
        ->type_name("NAME=VALUE[,VALUE...]");
    add_list(run, "--case", options.cases, "Run only this case")->type_name("NAME")->delimiter(',');
    add_text(run, "--input", options.input, "Measure on this file instead of generated input")->type_name("FILE");
    add_text(run, "--csv", arguments.csv, "Write a row for each case as it ends")->type_name("FILE|-");
    add_text(run, "--json", arguments.json, "Write the same, with samples, variants and properties")
        ->type_name("FILE|-");
    add_text(run, "--previews", arguments.previews, "Save each preview as PNG")->type_name("DIR");
    run->add_flag("--no-roof", arguments.no_roof, "Do not measure a device's roof first where no run has yet");
    run->add_flag("--no-history", arguments.no_history, "Do not keep this run in the history");
    add_timeout(run, arguments.timeout,
                "The deadline for one case; the default is " + exact_number(Runner::default_timeout).toStdString());
    return run;
}

CLI::App* add_process(CLI::App& app, ProcessArguments& arguments) {
    CLI::App* process = app.add_subcommand("process", "Do a benchmark's job once, on your own file");
    add_text(process, "BENCHMARK", arguments.benchmark, "One that reads files")->required();
    add_text(process, "INPUT", arguments.input, "The file to read")->required();
    add_text(process, "OUTPUT", arguments.output, "The file to write; its extension picks the format")->required();
    add_list(process, "--device", arguments.devices,
             "An index, part of a name, cpu, gpu or host; the default is the best")
        ->type_name("SEL");
    add_settings(process, arguments.assignments, "A parameter; `list BENCHMARK` shows them")->type_name("NAME=VALUE");
    add_timeout(process, arguments.timeout, "A deadline; the default is none");
    return process;
}

void add_percent(CLI::App* command, const std::string& name, const std::function<void(double)>& take,
                 const std::string& help) {
    const auto assign = [name, take](const std::string& text) {
        bool parsed = false;
        const double percent = QString::fromStdString(text).remove('%').toDouble(&parsed);
        if (!parsed || !(percent >= 0 && percent <= 100))
            throw InputError(
                QString("%1 cannot be '%2'; it takes a percentage from 0 to 100").arg(name.c_str(), text.c_str()));
        take(percent);
    };
    command->add_option_function<std::string>(name, assign, help)->type_name("PERCENT");
}

CLI::App* add_compare(CLI::App& app, CompareArguments& arguments) {
    CLI::App* compare = app.add_subcommand("compare", "Give each case of two runs a ratio and a verdict");
    add_list(compare, "RESULTS", arguments.files,
             "CSV or JSON: the base, then the others; or one file of several devices")
        ->required();
    add_list(compare, "--device", arguments.devices,
             "An index, an id, or part of a name; once for all files, or once for each")
        ->type_name("SEL");
    add_percent(
        compare, "--fail-on-regression", [&arguments](double percent) { arguments.fail_on_regression = percent; },
        "Exit with 1 when a case is slower by more than this, or was ok and now fails");
    add_percent(
        compare, "--smallest-effect", [&arguments](double percent) { arguments.smallest_effect = percent; },
        "A smaller difference is called the same; the default is 3");
    add_text(compare, "--csv", arguments.csv, "Write a row for each verdict")->type_name("FILE|-");
    return compare;
}

CLI::App* add_report(CLI::App& app, ReportArguments& arguments) {
    CLI::App* report = app.add_subcommand("report", "Write one HTML page with tables, charts and previews");
    add_list(report, "RESULTS", arguments.files, "CSV or JSON; only JSON holds previews, roofs and properties")
        ->required();
    add_text(report, "--html", arguments.html, "The page to write")->type_name("FILE|-")->required();
    add_text(report, "--baseline", arguments.baseline, "The device that the others are held against")->type_name("SEL");
    return report;
}

Exit dispatch(Console& console, int argc, char** argv) {
    CLI::App app("Ridgeline measures how fast each OpenCL device is at real work, and checks the answer.", "ridgeline");
    app.set_version_flag("--version", "Ridgeline " + ridgeline_version().toStdString());
    app.require_subcommand(0, 1);
    app.footer("Exit status: 0 all well, 1 a case failed or regressed, 2 bad usage or a bad file, 3 no device, 130 "
               "interrupted.");

    bool as_json = false;
    QString listed;
    RunArguments run_arguments;
    ProcessArguments process_arguments;
    CLI::App* devices = app.add_subcommand("devices", "Show every OpenCL device and its properties");
    devices->add_flag("--json", as_json, "Print JSON");
    CLI::App* list = app.add_subcommand("list", "Show the benchmarks, or the cases and parameters of one");
    add_text(list, "BENCHMARK", listed, "The one to describe");
    list->add_flag("--json", as_json, "Print JSON");
    const CLI::App* run = add_run(app, run_arguments);
    const CLI::App* process = add_process(app, process_arguments);
    CompareArguments compare_arguments;
    ReportArguments report_arguments;
    const CLI::App* compare = add_compare(app, compare_arguments);
    const CLI::App* report = add_report(app, report_arguments);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return Exit::ok;
    } catch (const CLI::ParseError& mistake) {
        throw InputError(QString::fromStdString(mistake.what() + ("\n\n" + app.help())).trimmed());
    }
    if (app.get_subcommands().empty())
        throw Quit{Exit::usage, QString::fromStdString(app.help()).trimmed()};
    if (devices->parsed())
        return devices_command(console, as_json);
    if (compare->parsed())
        return compare_command(console, compare_arguments);

    const Catalog catalog = Catalog::installed();
    for (const QString& problem : catalog.problems())
        console.warn(problem);
    run_arguments.options.previews = !run_arguments.previews.isEmpty() || !run_arguments.json.isEmpty();
    if (run->parsed())
        return run_command(console, catalog, run_arguments);
    if (process->parsed())
        return process_command(console, catalog, process_arguments);
    if (report->parsed())
        return report_command(catalog, report_arguments);
    return list_command(console, catalog, listed, as_json);
}

} // namespace

int main(int argc, char** argv) {
    // Qt would act on arguments that look like its own.
    int qt_argc = 1;
    const QCoreApplication application(qt_argc, argv);
    std::setlocale(LC_NUMERIC, "C");
    std::signal(SIGXFSZ, SIG_IGN); // a file past its size limit is a write error, not a crash
    Console console;
    Quit quit{Exit::ok, {}};
    try {
        quit.status = dispatch(console, argc, argv);
    } catch (const Quit& early) {
        quit = early;
    } catch (const InputError& failure) {
        quit = {Exit::usage, "ridgeline: " + failure.message()};
    } catch (const std::exception& failure) {
        quit = {Exit::failed, QString("ridgeline: ") + failure.what()};
    }
    if (!quit.message.isEmpty())
        console.tell(quit.message);
    return static_cast<int>(quit.status);
}
