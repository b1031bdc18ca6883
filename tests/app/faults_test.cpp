// The whole program against drivers that misbehave, and users who interrupt it.

#include "tests/support/blobs.h"
#include "tests/support/program.h"
#include "tests/support/small_runs.h"

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QTest>

#include <csignal>

using namespace ridgeline::test;

namespace {

QStringList statuses_of(const std::vector<Row>& rows) {
    QStringList statuses;
    for (const Row& row : rows)
        statuses.append(row["status"] + (row["value"].isEmpty() ? "" : " scored"));
    return statuses;
}

/// A process that has ended may linger as a zombie, where nothing reaps orphans.
bool is_alive(const QString& process) {
    QFile status("/proc/" + process + "/status");
    return status.open(QIODevice::ReadOnly) && !status.readAll().contains("State:\tZ");
}

} // namespace

class FaultsTest : public QObject {
    Q_OBJECT

    const QString both_ = QString(small_flops) + small_dfi;

private slots:
    void a_crash_costs_one_row() {
        Program run = quick_run("dfi flops" + both_, with_fault("crash:grid"));
        VERIFY_STATUS(run, 1);
        QCOMPARE(statuses_of(run.rows()), QStringList({"crashed", "ok scored", "ok scored"}));
        VERIFY_CONTAINS(run.rows()[0]["message"], "signal 11");
    }

    void a_hang_costs_one_row_and_the_next_case_gets_a_new_worker() {
        Program run = quick_run(QString("flops --timeout 2") + small_flops, with_fault("hang"));
        VERIFY_STATUS(run, 1);
        QCOMPARE(statuses_of(run.rows()), QStringList({"timeout", "timeout"}));
    }

    void a_driver_that_runs_nothing_gets_no_score() {
        Program run = quick_run("flops dfi" + both_, with_fault("skip"));
        VERIFY_STATUS(run, 1);
        QCOMPARE(statuses_of(run.rows()), QStringList({"wrong", "wrong", "wrong"}));
    }

    void an_interruption_keeps_finished_rows_and_leaves_no_worker_data() {
        QTest::addColumn<int>("signal");
        QTest::addColumn<int>("status");
        QTest::addColumn<QStringList>("statuses");
        QTest::newRow("Ctrl-C") << SIGINT << 130 << QStringList{"ok scored", "ok scored", "cancelled"};
        QTest::newRow("kill -9") << SIGKILL << -1 << QStringList{"ok scored", "ok scored"};
    }
    void an_interruption_keeps_finished_rows_and_leaves_no_worker() {
        QFETCH(int, signal);
        QFETCH(int, status);
        QFETCH(QStringList, statuses);
        const Scratch scratch;
        Program run(QProcess::splitCommand("run flops dfi --no-roof --preset quick" + both_)
                        << "--csv" << scratch.path("r.csv") << "--json" << scratch.path("r.json"),
                    with_fault("hang:grid"));
        QVERIFY(run.wait_for("hanging in"));
        const QString worker = QRegularExpression(R"(hanging in (\d+))").match(run.errors_so_far()).captured(1);
        QVERIFY(is_alive(worker));
        run.send(signal);
        QCOMPARE(run.status(), status);
        QCOMPARE(statuses_of(parse_csv(read_file(scratch.path("r.csv")))), statuses);
        QCOMPARE(QJsonDocument::fromJson(read_file(scratch.path("r.json")))["results"].toArray().size(),
                 statuses.size());
        QCOMPARE(scratch.names(), QStringList({"r.csv", "r.json"}));
        QTRY_VERIFY_WITH_TIMEOUT(!is_alive(worker), 60'000);
    }

    void a_failed_process_leaves_the_earlier_output_data() {
        QTest::addColumn<QString>("fault");
        QTest::newRow("crash") << "crash:crop";
        QTest::newRow("wrong") << "skip:crop";
    }
    void a_failed_process_leaves_the_earlier_output() {
        QFETCH(QString, fault);
        const Scratch scratch;
        const QString input = scratch.write("in.npy", blob_sinogram(13, even_degrees(7, 180), 6));
        Program run({"process", "dfi", input, scratch.write("out.npy", "earlier"), "--set", "center=6"},
                    with_fault(fault));
        VERIFY_STATUS(run, 1);
        QCOMPARE(read_file(scratch.path("out.npy")), "earlier");
        QCOMPARE(scratch.names(), QStringList({"in.npy", "out.npy"}));
    }

    void a_broken_driver_is_named_and_the_others_work() {
        const Scratch scratch;
        scratch.write("broken.icd", broken_driver().toUtf8());
        scratch.write("missing.icd", "libmissing.so\n");
        scratch.write("pocl.icd", read_file("/etc/OpenCL/vendors/pocl.icd"));
        Program run = quick_run(QString("flops") + small_flops, {{"OCL_ICD_VENDORS", scratch.path()}});
        VERIFY_STATUS(run, 0);
        QCOMPARE(statuses_of(run.rows()), QStringList({"ok scored", "ok scored"}));
        VERIFY_CONTAINS(run.errors(), "broken.icd) is broken");
        VERIFY_CONTAINS(run.errors(), "missing.icd) cannot be loaded");
    }

    void vkfft_falls_back_on_clfft_only_when_the_choice_is_auto() {
        Program run = quick_run(QString("dfi --set fft=auto,vkfft") + small_dfi, with_fault("skip:VkFFT_main"));
        QCOMPARE(statuses_of(run.rows()), QStringList({"ok scored", "wrong"}));
        QCOMPARE(parse_pairs(run.rows()[0]["params"])["fft"], "clfft");
        VERIFY_CONTAINS(run.rows()[0]["message"], "VkFFT fails its self-test");
    }

    void prints_and_false_event_times_do_not_reach_the_results() {
        Program run = quick_run(QString("dfi") + small_dfi, with_fault("trace,events"));
        QCOMPARE(statuses_of(run.rows()), QStringList("ok scored"));
        VERIFY_CONTAINS(run.errors(), "driver: launch grid");
        VERIFY_CONTAINS(run.rows()[0]["message"], "stages were timed on the host");
        QVERIFY(parse_pairs(run.rows()[0]["stages"])["grid"].toDouble() > 0);
    }

    void a_damaged_cache_is_rebuilt() {
        const Scratch scratch;
        const Environment environment{{"XDG_CACHE_HOME", scratch.path()},
                                      {"POCL_CACHE_DIR", qEnvironmentVariable("XDG_CACHE_HOME") + "/pocl/kcache"}};
        const auto tunes = [&] {
            Program run = quick_run(QString("dfi") + small_dfi, environment);
            return run.status() == 0 ? (run.rows().at(0)["stages"].contains("tune=") ? "tuned" : "cached") : "failed";
        };
        QCOMPARE(tunes(), "tuned");
        QCOMPARE(tunes(), "cached");
        for (QDirIterator files(scratch.path("ridgeline"), QDir::Files, QDirIterator::Subdirectories); files.hasNext();)
            QVERIFY(QFile::resize(files.next(), 50));
        QCOMPARE(tunes(), "tuned");
        QCOMPARE(tunes(), "cached");
    }
};

QTEST_GUILESS_MAIN(FaultsTest)
#include "faults_test.moc"
