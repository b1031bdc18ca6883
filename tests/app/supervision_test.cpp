// Deadlines and pauses, devices that work at once, and runs that share a machine.

#include "app/results/affinity.h"
#include "app/results/result_reader.h"
#include "app/runner/device_finder.h"
#include "app/runner/runner.h"
#include "app/worker/device_claim.h"
#include "tests/support/processes.h"
#include "tests/support/scratch.h"
#include "tests/support/small_runs.h"

#include <QDir>
#include <QSignalSpy>
#include <QTest>
#include <QThread>

#include <csignal>

#include <sched.h>
#include <unistd.h>

using namespace ridgeline;
using namespace ridgeline::test;

namespace {

constexpr int patience_ms = 120'000;
constexpr const char* sharing = "another Ridgeline process used this device at the same time";

/// While it lives, this thread and the programs that it starts may use one core.
class Confinement {
public:
    explicit Confinement(int core) {
        sched_getaffinity(0, sizeof usual_, &usual_);
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(core, &one);
        sched_setaffinity(0, sizeof one, &one);
    }
    ~Confinement() { sched_setaffinity(0, sizeof usual_, &usual_); }
    Q_DISABLE_COPY_MOVE(Confinement)

private:
    cpu_set_t usual_{};
};

/// As a shell with job control starts it. Without a process group of its own, the kernel may drop Ctrl-Z's signal.
Program as_job(const QString& arguments, const Environment& environment) {
    return {"python3",
            QStringList{"-c", "import os, sys; os.setpgid(0, 0); os.execv(sys.argv[1], sys.argv[1:])",
                        QCoreApplication::applicationDirPath() + "/../bin/ridgeline"} +
                QProcess::splitCommand(arguments),
            environment};
}

/// This program's child processes that have not ended.
QStringList living_children() {
    QStringList processes = QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs);
    processes.removeIf([](const QString& process) {
        return process_field(process.toInt(), "PPid").toInt() != getpid() || has_ended(process.toInt());
    });
    return processes;
}

/// Small cases of two benchmarks on two devices, and the order in which they start and end.
struct TwoDevices {
    Runner runner;
    std::vector<DeviceInfo> devices;
    Plan plan;
    QStringList heard;

    explicit TwoDevices(const QString& faults) {
        Environment environment = with_fault(faults);
        environment["POCL_DEVICES"] = "pthread pthread";
        for (const QString& name : environment.keys())
            qputenv(qPrintable(name), environment[name].toUtf8());
        DeviceFinder finder;
        QObject::connect(&finder, &DeviceFinder::found, [&](const Inventory& found) { devices = found.devices; });
        finder.start();
        QSignalSpy(&finder, &DeviceFinder::found).wait(patience_ms);

        const auto hear = [this](const QString& what) {
            return [this, what](const Result& row) {
                heard.append(
                    QString("%1 %2 %3").arg(what, row.benchmark, row.device_id == devices.at(0).id ? "A" : "B"));
            };
        };
        QObject::connect(&runner, &Runner::case_started, hear("start"));
        QObject::connect(&runner, &Runner::case_finished, hear("end"));
        RunOptions options{{"flops", "mri-q"}, {"fp32", "q"}, Preset::quick};
        for (const char* setting : {"lanes=1", "steps=9", "flops.width=2", "size=3", "spiral=5"})
            options.assignments.push_back(Assignment::parse(setting));
        plan = plan_run(Catalog::installed(), options);
    }

    QString await_tally() {
        QSignalSpy(&runner, &Runner::finished).wait(patience_ms);
        return tally(runner.record().results);
    }
};

} // namespace

class SupervisionTest : public QObject {
    Q_OBJECT

private slots:
    void cleanup() {
        qputenv("POCL_DEVICES", "pthread");
        qunsetenv("RIDGELINE_FAULT");
    }

    void a_worker_that_listed_the_devices_goes_on_to_serve_one_plugin() {
        StartedWorkers started;
        DeviceFinder finder;
        DeviceInfo device;
        connect(&finder, &DeviceFinder::found, [&](const Inventory& found) { device = found.devices.at(0); });
        finder.start(DeviceFinder::default_timeout, &started);
        QVERIFY(QSignalSpy(&finder, &DeviceFinder::found).wait(patience_ms));
        const QStringList listing = living_children();
        QCOMPARE(listing.size(), 1);

        Worker& worker = *started.at(device.library);
        for (const auto& [benchmark, same_process] : {std::pair("flops", true), {"mri-q", false}}) {
            CaseRequest request = plan_run(Catalog::installed(), {.benchmarks = {benchmark}}).at(0).request;
            request.device = device;
            worker.ask(ValidateRequest{request}, 0);
            QVERIFY(QSignalSpy(&worker, &Worker::answered).wait(patience_ms));
            QCOMPARE(living_children() == listing, same_process);
        }
    }

    void a_deadline_passes_once_unless_it_is_stopped_or_has_no_limit() {
        std::array<Deadline, 4> deadlines;
        QList<qsizetype> passed;
        for (qsizetype index = 0; index < std::ssize(deadlines); ++index)
            connect(&deadlines.at(index), &Deadline::passed, [&, index] { passed.append(index); });
        deadlines[0].start(0);
        deadlines[1].start(0.01);
        deadlines[1].stop();
        deadlines[2].start(0.02);
        deadlines[3].start(0.6);
        QTRY_VERIFY_WITH_TIMEOUT(passed.size() >= 2, patience_ms);
        QCOMPARE(passed, (QList<qsizetype>{2, 3}));
    }

    void a_deadline_that_was_slept_through_has_time_left() {
        Deadline deadline;
        QSignalSpy passed(&deadline, &Deadline::passed);
        deadline.start(0.5);
        QThread::sleep(1);
        QCoreApplication::processEvents();
        QCOMPARE(passed.size(), 0);
        QVERIFY(passed.wait(patience_ms));
    }

    void a_pause_longer_than_the_deadline_is_no_timeout_data() {
        QTest::addColumn<int>("signal");
        QTest::newRow("Ctrl-Z") << SIGTSTP;
        QTest::newRow("a suspend, which no program is told of") << SIGSTOP;
    }
    void a_pause_longer_than_the_deadline_is_no_timeout() {
        QFETCH(int, signal);
        constexpr int deadline = 15;
        Program run = as_job(QString("run mri-q --preset quick --no-roof --no-history --csv - --set size=3 "
                                     "--set spiral=5 --timeout %1")
                                 .arg(deadline),
                             with_fault("trace"));
        QVERIFY(run.wait_for("launch "));
        const pid_t worker = read_file(QString("/proc/%1/task/%1/children").arg(run.id())).trimmed().toInt();
        QVERIFY(worker > 0);
        run.send(signal);
        if (signal == SIGSTOP)
            kill(worker, SIGSTOP);
        QTRY_VERIFY_WITH_TIMEOUT(is_stopped(run.id()) && is_stopped(worker), patience_ms);
        QThread::sleep(deadline + 1);
        QVERIFY(is_stopped(worker));
        run.send(SIGCONT);
        if (signal == SIGSTOP)
            kill(worker, SIGCONT);
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.rows().at(0)["status"], "ok");
    }

    void every_ctrl_z_pauses_the_worker_and_a_paused_job_can_be_killed() {
        Program run = as_job(QString("run flops --no-roof --no-history") + small_flops, with_fault("hang"));
        const pid_t worker = hanging_workers(run, 1).at(0);
        for (const int signal : {SIGTSTP, SIGCONT, SIGTSTP, SIGCONT, SIGTSTP}) {
            run.send(signal);
            const bool paused = signal == SIGTSTP;
            QTRY_VERIFY_WITH_TIMEOUT(is_stopped(run.id()) == paused && is_stopped(worker) == paused, patience_ms);
        }
        run.send(SIGKILL);
        QTRY_VERIFY_WITH_TIMEOUT(has_ended(worker), patience_ms);
    }

    void cores_are_listed_as_taskset_takes_them() {
        QCOMPARE(core_list({}), "");
        QCOMPARE(core_list({0, 1, 2, 3, 8, 10, 11}), "0-3,8,10-11");
    }

    void a_run_records_its_cores_and_warns_when_they_are_not_all() {
        const int core = usable_cores().back();
        const Confinement confinement(core);
        Program run(
            QProcess::splitCommand(QString("run flops --preset quick --no-roof --no-history --json -") + small_flops));
        VERIFY_STATUS(run, 0);
        const RunRecord record = parse_results("-", run.output());
        QCOMPARE(record.machine.cores, QString::number(core));
        const long online = sysconf(_SC_NPROCESSORS_ONLN);
        const Note warning{Severity::warning,
                           QString("the run may use only 1 of the %1 cores (%2)").arg(online).arg(core)};
        QCOMPARE(std::ranges::count(record.results.at(0).notes, warning), online > 1 ? 1 : 0);
        QCOMPARE(run.errors().contains("warning: " + warning.text), online > 1);
    }

    void a_card_is_shared_only_while_another_claims_the_same_one() {
        const auto card = [](const char* id, const char* address) {
            return DeviceInfo{.id = id, .type = DeviceInfo::Type::gpu, .pci_address = address};
        };
        const DeviceClaim claim(card("a", "0000:01:00.0"));
        const DeviceClaim neighbour(card("b", "0000:02:00.0"));
        const DeviceClaim processor(host_device());
        QVERIFY(!claim.is_shared());
        {
            const DeviceClaim under_another_driver(card("c", "0000:01:00.0"));
            QVERIFY(claim.is_shared() && under_another_driver.is_shared());
            QVERIFY(!neighbour.is_shared() && !processor.is_shared());
        }
        QVERIFY(!claim.is_shared());
    }

    void a_processor_is_shared_only_where_the_cores_overlap() {
        const std::vector<int> cores = usable_cores();
        if (cores.size() < 2)
            QSKIP("there is only one core");
        const auto claim_on = [](int core) {
            const Confinement confinement(core);
            return std::make_unique<DeviceClaim>(DeviceInfo{.type = DeviceInfo::Type::cpu});
        };
        const auto first = claim_on(cores[0]);
        const auto second = claim_on(cores[1]);
        QVERIFY(!first->is_shared() && !second->is_shared());
        const DeviceClaim whole(host_device());
        QVERIFY(first->is_shared() && second->is_shared() && whole.is_shared());
    }

    void a_run_remarks_on_another_until_that_is_killed() {
        const auto message = [] { return quick_run(QString("flops") + small_flops).rows().at(0)["message"]; };
        Program other = quick_run(QString("flops") + small_flops, with_fault("hang"));
        const pid_t worker = hanging_workers(other, 1).at(0);
        QCOMPARE(message().count(sharing), 1);
        other.send(SIGKILL);
        QTRY_VERIFY_WITH_TIMEOUT(has_ended(worker), patience_ms);
        QCOMPARE(message().count(sharing), 0);
    }

    void devices_take_turns_with_each_benchmark() {
        TwoDevices run("");
        run.runner.start(run.plan, run.devices, Runner::default_timeout);
        QCOMPARE(run.await_tally(), "4 ok");
        QCOMPARE(run.heard.join(", "), "start flops A, end flops A, start flops B, end flops B, "
                                       "start mri-q A, end mri-q A, start mri-q B, end mri-q B");
        for (const Result& row : run.runner.record().results)
            QVERIFY(!row.message().contains(sharing));
    }

    void devices_work_at_once_and_each_keeps_its_order() {
        TwoDevices run("");
        run.runner.start(run.plan, run.devices, Runner::default_timeout, Runner::Schedule::at_once);
        QCOMPARE(run.await_tally(), "4 ok");
        QCOMPARE(run.heard.first(2).join(", "), "start flops A, start flops B");
        QCOMPARE(run.heard.filter(" A").join(", "), "start flops A, end flops A, start mri-q A, end mri-q A");
        QCOMPARE(run.heard.filter(" B").join(", "), "start flops B, end flops B, start mri-q B, end mri-q B");
    }

    void a_device_that_hangs_holds_up_no_other_that_works_at_once() {
        TwoDevices run("hang");
        run.plan = {run.plan.back(), run.plan.back()};
        run.runner.start(run.plan, {run.devices.at(0), host_device()}, 0, Runner::Schedule::at_once);
        QTRY_COMPARE_WITH_TIMEOUT(tally(run.runner.record().results), "2 ok", patience_ms);
        QVERIFY(run.runner.running());
        run.runner.stop();
        QCOMPARE(run.await_tally(), "2 ok, 1 cancelled");
    }

    void stopping_cancels_every_devices_case_and_the_next_run_checks_its_input_first() {
        TwoDevices run("hang");
        const Scratch scratch;
        const Plan bad = plan_run(Catalog::installed(), {.benchmarks = {"dfi"}, .input = scratch.write("in.npy", "x")});
        QStringList tallies;
        connect(&run.runner, &Runner::finished, [&] {
            tallies.append(tally(run.runner.record().results));
            if (tallies.size() == 1)
                run.runner.start(bad, run.devices, 0, Runner::Schedule::at_once);
        });
        const QSignalSpy refused(&run.runner, &Runner::refused);
        run.runner.start(run.plan, run.devices, 0, Runner::Schedule::at_once);
        QTRY_COMPARE_WITH_TIMEOUT(run.heard.size(), 2, patience_ms);
        run.runner.stop();
        QTRY_COMPARE_WITH_TIMEOUT(tallies, (QStringList{"2 cancelled", ""}), patience_ms);
        QCOMPARE(refused.size(), 1);
        QCOMPARE(run.heard.join(", "), "start flops A, start flops B, end flops A, end flops B");
    }
};

QTEST_GUILESS_MAIN(SupervisionTest)
#include "supervision_test.moc"
