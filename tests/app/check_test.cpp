// `ridgeline check` from outside, on drivers and sensors that misbehave.

#include "tests/support/made_runs.h"
#include "tests/support/mock_sensors.h"

#include <QRegularExpression>
#include <QTest>

#include <csignal>

using namespace ridgeline;
using namespace ridgeline::test;

class CheckTest : public QObject {
    Q_OBJECT

    std::unique_ptr<MockSensors> sys_;

    Program check(const QString& flags, const QString& faults, const QString& devices = "pthread") const {
        Environment environment = sys_->environment("modest," + faults);
        environment["POCL_DEVICES"] = devices;
        return Program(QProcess::splitCommand("check --memory 3 " + flags) << "--csv" << sys_->path("check.csv"),
                       environment);
    }

    /// "verdict: detail" of that test, from the file as it is now.
    QString said(const QString& test, const QString& device = {}) const {
        for (const Row& row : parse_csv(read_file(sys_->path("check.csv"))))
            if (row["test"] == test && row["device"].contains(QRegularExpression(device)))
                return row["verdict"] + ": " + row["detail"];
        return {};
    }

private slots:
    void init() { sys_ = std::make_unique<MockSensors>(); }

    void a_healthy_card_passes_with_its_figures() {
        sys_->set_healthy_nvidia_card();
        Program run = check("--test memory,burn --test sensors --duration 3", "pascal,slot");
        VERIFY_STATUS(run, 0);
        VERIFY_CONTAINS(said("memory"), QRegularExpression("^pass: .* over 30.7 MiB, which is 3%"));
        VERIFY_CONTAINS(said("burn"), QRegularExpression("^(pass|warn): All .* in 3 s of load"));
        VERIFY_CONTAINS(said("sensors"), "pass: It reached 64 °C and 650 W. It ran at its power limit");
        VERIFY_CONTAINS(run.output(), "PCI address 0000:17:00.0");
    }

    void the_burn_loads_the_matrix_units_or_says_why_not() {
        Program whole = check("--test burn --duration 1", "small,ampere,twins");
        VERIFY_STATUS(whole, 0);
        VERIFY_CONTAINS(said("burn"), "of load on arithmetic, matrix units and memory.");
        Program spoilt = check("--test burn --duration 1", "small,ampere,twins,twins:skip");
        VERIFY_STATUS(spoilt, 0);
        VERIFY_CONTAINS(said("burn"), QRegularExpression("^warn: .* matrix units were left out, since all of them"));
    }

    void a_stuck_bit_is_named_with_its_place() {
        Program run = check("--test memory --duration 1", "stuck");
        VERIFY_STATUS(run, 1);
        // Of each pattern and its inverse, one has a 0 there.
        VERIFY_CONTAINS(said("memory"), QRegularExpression("^fail: \\d+ words read back wrong .* with fixed, moving, "
                                                           "address, random patterns: bit 22 .* offset 0x123450\\."));
        VERIFY_CONTAINS(said("overall"), "fail: Failed: memory.");
    }

    void work_that_is_wrong_or_not_done_never_passes_data() {
        QTest::addColumn<QString>("test");
        QTest::addColumn<QString>("fault");
        QTest::addColumn<QString>("verdict");
        QTest::newRow("a bit in the burn's data") << "burn"
                                                  << "stuck"
                                                  << "^fail: .* came out wrong";
        QTest::newRow("dropped launches") << "burn"
                                          << "drop"
                                          << "^fail: It broke off";
        QTest::newRow("an idle burn") << "burn"
                                      << "idle"
                                      << "^fail: .* compared 0 of";
        QTest::newRow("an idle comparison") << "memory"
                                            << "idle:compare_pattern"
                                            << "^fail: .* compared 0 of";
        QTest::newRow("an idle writer") << "memory"
                                        << "idle:write_pattern"
                                        << "^fail: .* read back wrong";
        QTest::newRow("a crash") << "memory"
                                 << "crash"
                                 << "^fail: .* signal 11";
        QTest::newRow("no memory") << "memory"
                                   << "full"
                                   << "^untested: It could not start";
        QTest::newRow("not available") << "burn"
                                       << "absent"
                                       << "^untested: .* not available";
        QTest::newRow("an old driver") << "results"
                                       << "old"
                                       << "^untested: No workload can run";
        QTest::newRow("no compiler") << "speed"
                                     << "refuse:build"
                                     << "^fail: These failed: .*flops fp32";
    }
    void work_that_is_wrong_or_not_done_never_passes() {
        QFETCH(QString, test);
        QFETCH(QString, fault);
        QFETCH(QString, verdict);
        Program run = check("--duration 1 --test " + test, fault);
        VERIFY_STATUS(run, 1);
        VERIFY_CONTAINS(said(test), QRegularExpression(verdict));
        QVERIFY(said("overall").startsWith("fail"));
    }

    void a_device_that_hangs_fails_alone() {
        Program warming = check("--test memory,burn --duration 1", {}, "pthread basic");
        VERIFY_STATUS(warming, 0); // so that no building falls within the deadline
        Program run = check("--test memory,burn --duration 1 --timeout 8", "hang,spare", "pthread basic");
        VERIFY_STATUS(run, 1);
        const QString basic = "^(basic|cpu-minimal)"; // PoCL has renamed its devices
        VERIFY_CONTAINS(said("memory", basic), "fail: The device hung");
        VERIFY_CONTAINS(said("burn", basic), "untested: It did not run, because the device hung");
        VERIFY_CONTAINS(said("overall", "^(pthread|cpu-(?!minimal))"), QRegularExpression("^(pass|warn)"));
    }

    void a_card_that_vanishes_fails_at_once() {
        sys_->set_healthy_nvidia_card();
        Program run = check("--test burn,sensors --duration 200", "pascal,slot");
        QTRY_VERIFY_WITH_TIMEOUT(run.wait_for("burning") && said("sensors").contains("64 °C"), 100'000);
        sys_->set({{"lost", ""}});
        VERIFY_STATUS(run, 1);
        VERIFY_CONTAINS(said("burn"), "fail: It broke off: the device left the PCI bus");
        VERIFY_CONTAINS(said("sensors"), "fail: The device left the PCI bus");
    }

    void a_check_that_is_stopped_keeps_what_it_saw_and_is_no_pass() {
        sys_->set({{"check.csv", "host,device,device_id,test,verdict,detail\r\na,b,c,overall,pass,yesterday\r"}});
        Program run = check("--test memory,burn --duration 10", {});
        QVERIFY(run.wait_for("burning"));
        run.send(SIGSTOP);
        QVERIFY(said("memory").startsWith("pass") && said("overall").startsWith("fail")); // as a kill would leave it
        run.send(SIGINT);
        run.send(SIGCONT);
        VERIFY_STATUS(run, 130);
        QVERIFY(said("memory").startsWith("pass") && said("burn").startsWith("untested"));
        VERIFY_CONTAINS(said("overall"), "fail: The check has not run to its end.");
    }

    void mistakes_are_refused_before_any_work_data() {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QString>("message");
        QTest::newRow("test") << "--test burn,overall"
                              << "no test 'overall'";
        QTest::newRow("duration") << "--duration 5m"
                                  << "it takes seconds";
        QTest::newRow("too long") << "--duration 1e9"
                                  << "from 1 to 2592000";
        QTest::newRow("host") << "--device host"
                              << "cannot be checked";
        QTest::newRow("reference") << "--reference missing.json"
                                   << "missing.json";
        QTest::newRow("folder") << "--junit /no/such/folder/out.xml"
                                << "/no/such/folder";
    }
    void mistakes_are_refused_before_any_work() {
        QFETCH(QString, flags);
        QFETCH(QString, message);
        Program run = check(flags, {});
        VERIFY_STATUS(run, 2);
        VERIFY_CONTAINS(run.errors(), message);
        QVERIFY(!QFile::exists(sys_->path("check.csv")));
    }

    void a_reference_is_not_overwritten() {
        sys_->set({{"check.csv", made_csv({made_row("Card", "flops", "fp32", 1)}).trimmed()}});
        const QByteArray before = read_file(sys_->path("check.csv"));
        Program run = check("--reference \"" + sys_->path("check.csv") + '"', {});
        VERIFY_STATUS(run, 2);
        QCOMPARE(read_file(sys_->path("check.csv")), before);
    }

    void every_workload_runs_and_each_peak_is_measured() {
        ONLY_AS_SLOW_TEST();
        Program run = check("--test results", {});
        VERIFY_STATUS(run, 0);
        VERIFY_CONTAINS(said("results"), QRegularExpression("^pass: 1\\d workloads agreed"));
        Program one({"run", "flops", "--case", "fp32", "--no-history", "--no-roof", "--csv", "-"},
                    sys_->environment("modest"));
        const Row measured = one.rows().at(0);
        Result better = made_row(measured["device"], "flops", "fp32", 1000 * measured["value"].toDouble());
        better.platform = measured["platform"];
        better.version = measured["version"].toInt();
        sys_->set({{"better.csv", made_csv({better}).trimmed()}});
        Program slow = check("--test speed --reference \"" + sys_->path("better.csv") + '"', {});
        VERIFY_STATUS(slow, 1);
        VERIFY_CONTAINS(said("speed"),
                        QRegularExpression("^fail: Peaks: flops fp32 reaches .*, \\d% of its reference"));
    }
};

QTEST_GUILESS_MAIN(CheckTest)
#include "check_test.moc"
