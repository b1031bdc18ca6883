#include "app/compare/contender.h"
#include "app/results/affinity.h"
#include "app/results/result_reader.h"
#include "tests/cluster/launch.h"
#include "tests/support/processes.h"
#include "tests/support/scratch.h"

#include <QDir>
#include <QTest>

#include <csignal>

using namespace ridgeline;
using namespace ridgeline::test;

namespace {

/// Two small cases, whose kernels other tests have built.
QStringList small_run(const QString& flags) {
    return QProcess::splitCommand("run mri-tv --preset quick --no-roof --no-history --set size=5 --set lines=2 "
                                  "--set coils=2 --set inner=2,3 --set outer=2 " +
                                  flags);
}

QStringList cells_of(const std::vector<Row>& rows, const QStringList& columns) {
    QStringList cells;
    for (const Row& row : rows) {
        QStringList parts;
        for (const QString& column : columns)
            parts.append(row[column]);
        cells.append(parts.join(' '));
    }
    cells.sort();
    return cells;
}

} // namespace

class ClusterRunTest : public QObject {
    Q_OBJECT

private slots:
    void only_a_binding_that_was_asked_for_stays() {
        const auto cores_with = [](const QString& flags) {
            const Scratch scratch;
            QStringList line = QProcess::splitCommand(QString(MPIRUN_FLAGS " -n 1 ") + flags);
            line << QCoreApplication::applicationDirPath() + "/../bin/ridgeline-mpi" << small_run("--json")
                 << scratch.path("run.json");
            Program(MPIRUN, line, {}).status();
            return read_results(scratch.path("run.json")).machine.cores;
        };
        if (usable_cores().size() < 2)
            QSKIP("one core cannot be narrowed");
        const QString unbound = cores_with("--bind-to none");
        QCOMPARE(cores_with(""), unbound);
        QCOMPARE_NE(cores_with("--use-hwthread-cpus --bind-to hwthread"), unbound);
    }

    void score_fails_for_each_device_without_a_total() {
        Rank rank{.environment = with_fault("gpu")};
        rank.environment["POCL_DEVICES"] = "pthread pthread";
        const Scratch scratch;
        Program score = launch({rank, rank}, {"score", "--no-history", "--timeout", "0.001", "--name", "night",
                                              "--json", scratch.path("run.json")});
        VERIFY_STATUS(score, 1);
        const RunRecord record = read_results(scratch.path("run.json"));
        QCOMPARE(record.name, "night");
        QCOMPARE(record.scores.size(), 2U);
        for (std::size_t index = 0; index < record.scores.size(); ++index)
            QVERIFY(record.scores[index].device_id == record.devices.at(index).id && !record.scores[index].total);
        QCOMPARE(score.output().count("has no score"), 2);
    }

    void measures_each_device_once_data() {
        QTest::addColumn<int>("ranks");
        QTest::addColumn<QString>("fault");
        QTest::addColumn<int>("idle");
        QTest::newRow("one rank") << 1 << "" << 0;
        QTest::newRow("a rank for each card") << 2 << "gpu" << 0;
        QTest::newRow("one processor, twice") << 2 << "" << 1;
        QTest::newRow("more ranks than cards") << 4 << "gpu" << 2;
    }
    void measures_each_device_once() {
        QFETCH(int, ranks);
        QFETCH(QString, fault);
        QFETCH(int, idle);
        Environment environment = with_fault(fault);
        environment["POCL_DEVICES"] = "pthread pthread";
        const Scratch scratch;
        Program run = launch(std::vector<Rank>(ranks, {environment}), small_run("--csv") << scratch.path("run.csv"));
        VERIFY_STATUS(run, 0);
        const std::vector<Row> rows = parse_csv(read_file(scratch.path("run.csv")));
        const QString said = run.output() + run.errors();
        QStringList cases = cells_of(rows, {"device_id", "params"});
        QCOMPARE(cases.size(), 4);
        QCOMPARE(cases.removeDuplicates(), 0);
        const QString run_id = rows.at(0)["run_id"];
        QCOMPARE(cells_of(rows, {"run_id", "host", "status"}),
                 QStringList(4, run_id + ' ' + QSysInfo::machineHostName() + " ok"));
        VERIFY_CONTAINS(said, "2 devices on 1 node: 4 ok");
        QCOMPARE(said.contains(QString("no device left for %1 of").arg(idle)), idle > 0);
        QVERIFY2(!('\n' + said).contains("\nwarning"), qPrintable(said));
        QVERIFY2(!said.contains("another Ridgeline process"), qPrintable(said));
    }

    void charges_each_node_with_its_own_faults() {
        if (!can_name_hosts())
            QSKIP("this system lets no process have a host name of its own");
        const Scratch scratch;
        Program run = launch({{.environment = with_fault("crash:combine"), .host = "crashing"},
                              {.host = "sound"},
                              {.environment = with_fault("skip:combine"), .host = "lying"},
                              {.environment = {{"OCL_ICD_VENDORS", broken_driver()}}, .host = "blind"}},
                             small_run({}) << "--csv" << scratch.path("run.csv") << "--json" << scratch.path("run.json")
                                           << "--previews" << scratch.path("pictures"));
        VERIFY_STATUS(run, 1);
        QCOMPARE(cells_of(parse_csv(read_file(scratch.path("run.csv"))), {"host", "status"}),
                 (QStringList{"crashing crashed", "crashing crashed", "lying wrong", "lying wrong", "sound ok",
                              "sound ok"}));
        for (const char* line : {"\n3 devices on 4 nodes: 2 ok, 2 wrong, 2 crashed", "\nwrong   lying  ",
                                 "\nfailed  crashing  ", "\nabsent  blind: "})
            VERIFY_CONTAINS(run.output(), line);
        VERIFY_CONTAINS(run.errors(), "note: on blind, the driver");
        QVERIFY(!QDir(scratch.path("pictures/sound")).isEmpty());

        const RunRecord record = read_results(scratch.path("run.json"));
        QCOMPARE(record.nodes.size(), 4U);
        const Contenders contenders = contenders_of(record, {});
        QCOMPARE(contenders.size(), 3U);
        for (const Contender& contender : contenders) {
            QCOMPARE(contender.rows.size(), 2U);
            QCOMPARE(contender.roof.host, contender.host);
        }
    }

    void keeps_the_rows_that_arrived_when_interrupted() {
        const Scratch scratch;
        // Rank 0 measures `host`; rank 1 hangs in its first case.
        Program run =
            launch({{.more_arguments = {"--device", "host"}},
                    {.environment = with_fault("gpu,hang:combine"), .more_arguments = {"--device", "gpu"}}},
                   small_run({}) << "--csv" << scratch.path("run.csv") << "--json" << scratch.path("run.json"));
        QVERIFY(run.wait_for("hanging in "));
        const auto rows_in_json = [&] {
            return QFile::exists(scratch.path("run.json")) ? read_results(scratch.path("run.json")).results.size() : 0;
        };
        QTRY_COMPARE_WITH_TIMEOUT(rows_in_json(), 2U, 120'000);
        QCOMPARE(parse_csv(read_file(scratch.path("run.csv"))).size(), 2U);
        run.send(SIGINT);
        QVERIFY(run.status() != 0);
        QCOMPARE(cells_of(parse_csv(read_file(scratch.path("run.csv"))), {"status"}),
                 (QStringList{"cancelled", "ok", "ok"}));
        QCOMPARE(rows_in_json(), 3U);
        QCOMPARE(read_results(scratch.path("run.json")).results[2].message(), "stopped by the user");
        QCOMPARE(scratch.names(), (QStringList{"run.csv", "run.json"}));
    }

    void a_device_that_is_not_available_fails_the_job() {
        const Scratch scratch;
        Program run = launch({{.more_arguments = {"--device", "host"}},
                              {.environment = with_fault("gpu,absent"), .more_arguments = {"--device", "gpu"}}},
                             small_run("--csv") << scratch.path("run.csv"));
        VERIFY_STATUS(run, 1);
        QCOMPARE(cells_of(parse_csv(read_file(scratch.path("run.csv"))), {"status"}),
                 (QStringList{"error", "error", "ok", "ok"}));
        VERIFY_CONTAINS(run.output(), "the device is not available");
        VERIFY_CONTAINS(run.output(), "\nfailed  ");
    }

    void a_lost_rank_ends_the_job_and_is_named_data() {
        QTest::addColumn<int>("victim");
        QTest::addColumn<int>("signal");
        QTest::addColumn<bool>("nodes");
        QTest::addColumn<QString>("status");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* name, int victim, int signal, bool nodes, const char* status,
                            const char* cause) { QTest::newRow(name) << victim << signal << nodes << status << cause; };
        row("frozen", 1, SIGSTOP, false, "timeout", "no answer for 20 s");
        row("rank 0 frozen", 0, SIGSTOP, false, "timeout", "no answer for 20 s");
        row("killed", 1, SIGKILL, false, "crashed", "killed, or cut off from rank 0");
        row("killed on another node", 1, SIGKILL, true, "crashed", "killed, or cut off from rank 0");
        row("terminated", 1, SIGTERM, false, "crashed", "ended by a signal that other ranks did not get");
    }
    void a_lost_rank_ends_the_job_and_is_named() {
        QFETCH(int, victim);
        QFETCH(int, signal);
        QFETCH(bool, nodes);
        QFETCH(QString, status);
        QFETCH(QString, cause);
        if (nodes && !can_name_hosts())
            QSKIP("this system lets no process have a host name of its own");
        const Scratch scratch;
        // The victim hangs in its first case. The other rank measures `host`, and then has nothing left to do.
        std::vector<Rank> ranks(2, {.host = nodes ? "sound" : "", .more_arguments = {"--device", "host"}});
        ranks.at(victim) = {with_fault("gpu,hang:combine"), {}, nodes ? "doomed" : "", {"--device", "gpu"}};
        Program run =
            launch(ranks, small_run(signal == SIGSTOP ? "--timeout 20" : "") << "--csv" << scratch.path("run.csv"));
        const pid_t worker = hanging_workers(run, 1).at(0);
        const pid_t rank = parent_of(worker);
        const auto rows = [&] { return parse_csv(read_file(scratch.path("run.csv"))); };
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(scratch.path("run.csv")) && rows().size() == 2, 120'000);
        QCOMPARE(kill(rank, signal), 0);

        QVERIFY(run.status() != 0);
        const QString named = QString("rank %1 on %2 was lost: %3")
                                  .arg(victim)
                                  .arg(nodes ? "doomed" : QSysInfo::machineHostName(), cause);
        // Open MPI 5 may drop a rank's last lines, and aborts rank 0 at once when a TCP peer dies. It names the rank
        // itself.
        const bool launcher_tells = OPEN_MPI_5 && signal == SIGKILL;
        const qsizetype mentions = run.errors().count(
            QRegularExpression(QString("\nrank %1( on \\S+)? was lost: %2\n").arg(victim).arg(cause)));
        if (launcher_tells && mentions == 0)
            VERIFY_CONTAINS(run.errors(), "process rank 1 with PID");
        else
            QCOMPARE(mentions, 1);
        QVERIFY2(!run.errors().contains("interrupted"), qPrintable(run.errors()));
        QTRY_VERIFY_WITH_TIMEOUT(has_ended(rank) && has_ended(worker), 60'000);
        const std::vector<Row> kept = rows();
        QCOMPARE(kept.at(0)["status"] + kept.at(1)["status"], "okok");
        // Only rank 0 writes. When it is the frozen one, mpirun thaws it and may kill it in the same moment.
        if ((victim == 0 || (launcher_tells && nodes)) && kept.size() == 2)
            return;
        QCOMPARE(kept.size(), 3U);
        QCOMPARE(kept[2]["status"], status);
        QCOMPARE(kept[2]["message"], named);
    }

    void a_case_that_another_ranks_death_cuts_short_does_not_blame_the_user() {
        Environment environment = with_fault("gpu,hang:combine");
        environment["POCL_DEVICES"] = "pthread pthread";
        const Scratch scratch;
        Program run = launch({{.environment = environment, .more_arguments = {"--device", "0"}},
                              {.environment = environment, .more_arguments = {"--device", "1"}}},
                             small_run({}) << "--csv" << scratch.path("run.csv"));
        for (const pid_t worker : hanging_workers(run, 2))
            if (const pid_t rank = parent_of(worker);
                read_file(QString("/proc/%1/cmdline").arg(rank)).chopped(1).endsWith('1'))
                kill(rank, SIGKILL);
        QVERIFY(run.status() != 0);
        const QString loss = "rank 1 on " + QSysInfo::machineHostName() + " was lost: killed, or cut off from rank 0";
        QCOMPARE(cells_of(parse_csv(read_file(scratch.path("run.csv"))), {"status", "message"}),
                 (QStringList{"cancelled the job ended because " + loss, "crashed " + loss}));
    }

    void says_once_what_is_wrong_with_the_arguments_data() {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QString>("message");
        QTest::newRow("flag") << "--nonsense"
                              << "not expected: --nonsense";
        QTest::newRow("device") << "--device nonsense"
                                << "no device matches 'nonsense'";
        QTest::newRow("input") << "--input cut.npy"
                               << "cut.npy: ";
    }
    void says_once_what_is_wrong_with_the_arguments() {
        QFETCH(QString, flags);
        QFETCH(QString, message);
        const Scratch scratch;
        scratch.write("cut.npy", "\x93NUMPY");
        scratch.write("run.csv", "earlier");
        Program run = launch(std::vector<Rank>(3, {.folder = scratch.path()}),
                             QProcess::splitCommand("run mri-tv --no-history --csv run.csv " + flags));
        VERIFY_STATUS(run, 2);
        QVERIFY2(run.errors().count(message) == 1, qPrintable(run.errors()));
        QCOMPARE(read_file(scratch.path("run.csv")), "earlier");
    }

    void answers_other_commands_once() {
        Program run = launch(2, {"list", "dfi"});
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.output(), Program({"list", "dfi"}).output());
    }
};

QTEST_GUILESS_MAIN(ClusterRunTest)
#include "run_test.moc"
