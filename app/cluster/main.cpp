#include "app/cli/invocation.h"
#include "app/cluster/binding.h"
#include "app/cluster/commands.h"

#include <QCoreApplication>

#include <clocale>
#include <csignal>

namespace {

using namespace ridgeline;

Exit take_part(Team& team, Console& console, const Invocation& invocation) {
    using Command = Invocation::Command;
    const std::map<Command, double> deadlines{{Command::run, invocation.run.deadline()},
                                              {Command::check, invocation.check.options.timeout},
                                              {Command::process, invocation.process.timeout}};
    if (!deadlines.contains(invocation.command)) {
        if (team.leads())
            return execute(console, invocation);
        team.send(0, Letter::Kind::hello, Member{Machine::current()}); // should rank 0 wait for one, it refuses this
        return Exit::ok;
    }
    team.set_deadline(deadlines.at(invocation.command));
    const Catalog catalog = Catalog::installed();
    if (team.leads())
        for (const QString& problem : catalog.problems())
            console.warn(problem);
    if (invocation.command == Command::check)
        return check_on_cluster(team, console, catalog, invocation.check);
    return invocation.command == Command::run ? run_on_cluster(team, console, catalog, invocation.run)
                                              : process_on_cluster(team, console, catalog, invocation.process);
}

} // namespace

int main(int argc, char** argv) {
    constexpr const char* description =
        "Ridgeline on several machines; start it with mpirun or srun. The ranks share "
        "`run`, `score`, `check` and `process`, and rank 0 does any other command alone.";

    // Qt would act on arguments that look like its own.
    int qt_argc = 1;
    const QCoreApplication application(qt_argc, argv);
    std::setlocale(LC_NUMERIC, "C");
    std::signal(SIGXFSZ, SIG_IGN); // a file past its size limit is a write error, not a crash
    qputenv("NO_COLOR", "1");      // a launcher gives its ranks a terminal even when its own output is a file
    Team team;
    lift_default_binding();
    Console console;
#ifdef RIDGELINE_PMIX
    // It holds back the start of a line, and puts that before the rank's next output, even if that is standard error.
    if (team.leads() && qEnvironmentVariableIsSet("OMPI_COMM_WORLD_RANK"))
        console.distrust_standard_output(
            "the mpirun of Open MPI 5 can lose parts of standard output; write the results to a file instead");
#endif
    const Quit quit = outcome_of([&] {
        const Exit status = take_part(team, console, parse_invocation("ridgeline-mpi", description, argc, argv));
        console.require_printed();
        return status;
    });
    return static_cast<int>(team.disband(console, quit));
}
