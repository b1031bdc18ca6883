#include "tests/support/comparing.h"

#include <QTest>

using namespace ridgeline;
using namespace ridgeline::test;

namespace {

Result failed(Status status) {
    return changed(scored(1), [&](Result& row) {
        row.status = status;
        row.value = row.low = row.high = std::nullopt;
        row.params["fft"] = "auto";
    });
}

} // namespace

class CompareTest : public QObject {
    Q_OBJECT

private slots:
    void gives_a_verdict_data() {
        QTest::addColumn<Result>("other");
        QTest::addColumn<QString>("verdict");
        QTest::addColumn<int>("status");
        QTest::newRow("faster") << scored(110) << "faster" << 0;
        QTest::newRow("slower") << scored(90) << "slower" << 1;
        QTest::newRow("slower within the limit") << scored(96) << "slower" << 0;
        QTest::newRow("below the smallest effect") << scored(98.5, 0.001) << "same" << 0;
        QTest::newRow("noisy") << scored(80, 0.3) << "unclear" << 0;
        QTest::newRow("crashed before auto was settled") << failed(Status::crashed) << "now fails" << 1;
        QTest::newRow("cancelled") << failed(Status::cancelled) << "score lost" << 1;
        QTest::newRow("unsupported") << failed(Status::unsupported) << "score lost" << 1;
        const auto uncut = [](Result& row) { row.params["size"] = "2"; };
        QTest::newRow("crashed before its size was cut") << changed(failed(Status::crashed), uncut) << "now fails" << 1;
        QTest::newRow("cancelled before that") << changed(failed(Status::cancelled), uncut) << "score lost" << 1;
        const auto elsewhere = [](Result& row) { row.device = row.device_id = "CPU"; };
        QTest::newRow("unsupported on another device")
            << changed(failed(Status::unsupported), elsewhere) << "not comparable" << 0;
        QTest::newRow("other version") << changed(scored(10), [](Result& row) { row.version = 2; }) << "not comparable"
                                       << 0;
        QTest::newRow("other size") << changed(scored(10), [](Result& row) { row.params["size"] = "2"; })
                                    << "not comparable" << 0;
        const auto fused = [](Result& row) { row.params["fft"] = "fused"; };
        QTest::newRow("other FFT") << changed(scored(110), fused) << "not comparable" << 0;
        QTest::newRow("another device's own FFT") << changed(scored(110, 0.01, "CPU"), fused) << "faster" << 0;
        QTest::newRow("other case") << changed(scored(10), [](Result& row) { row.label = "fp64"; }) << "missing" << 0;
    }
    void gives_a_verdict() {
        QFETCH(Result, other);
        QFETCH(QString, verdict);
        QFETCH(int, status);
        Comparing run({scored(100), scored(1, 0.01, "GPU", "dfi")},
                      {other, changed(scored(1, 0.01, other.device, "dfi"),
                                      [&](Result& row) { row.device_id = other.device_id; })},
                      {"--fail-on-regression", "5"});
        VERIFY_STATUS(run.program, status);
        QCOMPARE(run.program.rows().at(0)["verdict"], verdict);
    }

    void the_gate_passes_nothing_untested_data() {
        QTest::addColumn<std::vector<Result>>("other");
        QTest::addColumn<QString>("summary");
        QTest::addColumn<int>("status");
        QTest::addColumn<int>("strict_status");
        const auto row = [](const char* name, const std::vector<Result>& other) -> QTestData& {
            return QTest::newRow(name) << other;
        };
        const auto newer = [](Result& one) { one.version = 2; };
        const Result flops = scored(100);
        const Result dfi = scored(1, 0.01, "GPU", "dfi");
        const Result half = changed(failed(Status::unsupported), [](Result& one) { one.label = "fp16"; });
        const Result cpu = scored(5, 0.01, "CPU");
        row("the same", {flops, dfi, half, cpu}) << "0 regressions" << 0 << 0;
        row("more", {flops, dfi, half, cpu, scored(1, 0.01, "GPU", "new"), scored(1, 0.01, "FPGA")})
            << "0 regressions" << 0 << 0;
        row("slower", {scored(80), dfi, half, cpu}) << "1 regression" << 1 << 1;
        row("cut short", {flops, cpu}) << "0 regressions, 2 missing cases" << 0 << 1;
        row("a device is gone", {flops, dfi, half}) << "0 regressions, 1 missing device" << 0 << 1;
        row("one new version", {flops, changed(dfi, newer), half, cpu})
            << "0 regressions, 1 score not comparable" << 0 << 1;
        row("only new versions", {changed(flops, newer), changed(dfi, newer), half, cpu})
            << "1 regression (nothing was compared for 1 device), 2 scores not comparable" << 1 << 1;
        row("only what has no score", {half})
            << "1 regression (nothing was compared for 1 device), 2 missing cases, 1 missing device" << 1 << 1;
    }
    void the_gate_passes_nothing_untested() {
        QFETCH(std::vector<Result>, other);
        QFETCH(QString, summary);
        QFETCH(int, status);
        QFETCH(int, strict_status);
        const std::vector base{scored(100), scored(1, 0.01, "GPU", "dfi"),
                               changed(failed(Status::unsupported), [](Result& one) { one.label = "fp16"; }),
                               scored(5, 0.01, "CPU")};
        Comparing gated(base, other, {"--fail-on-regression", "5"});
        VERIFY_STATUS(gated.program, status);
        QStringList lines = gated.program.errors().trimmed().split('\n');
        while (lines.back().startsWith("  ")) // the regressions, by name
            lines.removeLast();
        QCOMPARE(lines.back(), summary);
        QCOMPARE(Comparing(base, other, {"--fail-on-regression", "5", "--strict"}).program.status(), strict_status);
        QCOMPARE(Comparing(base, other, {"--strict"}).program.status(), strict_status);
        QCOMPARE(Comparing(base, other).program.status(), 0);
    }

    void a_longer_time_is_slower() {
        const auto in_ns = [](Result& row) { row.unit = "ns"; };
        Comparing run({changed(scored(100), in_ns)}, {changed(scored(200), in_ns)});
        VERIFY_STATUS(run.program, 0);
        QCOMPARE(run.program.rows().at(0)["ratio"], "0.5");
        QCOMPARE(run.program.rows().at(0)["regression"], "true");
    }

    void pairs_sweeps_by_their_settings() {
        const auto larger = [](Result& row) { row.params["size"] = "9"; };
        Comparing run({scored(100), changed(scored(10), larger)}, {changed(scored(20), larger), scored(100)});
        QCOMPARE(run.program.rows().at(0)["verdict"], "same");
        QCOMPARE(run.program.rows().at(1)["ratio"], "2");
    }

    void pairs_a_row_from_before_a_parameter_existed() {
        const auto with_columns = [](const char* value) {
            return changed(scored(100), [&](Result& row) { row.params["columns"] = value; });
        };
        QCOMPARE(Comparing({scored(100)}, {with_columns("auto")}).program.rows().at(0)["verdict"], "same");
        QVERIFY(Comparing({scored(100)}, {with_columns("2:3:4")}).program.rows().at(0)["verdict"] != "same");
    }

    void pairs_devices() {
        const std::vector two{scored(100, 0.01, "A"), scored(10, 0.01, "B")};
        const std::vector others{scored(1, 0.01, "C"), scored(2, 0.01, "D")};
        QCOMPARE(Comparing(two, {two[1], two[0]}).program.rows().at(1)["ratio"], "1");
        QCOMPARE(Comparing({two[0]}, {two[1]}).program.rows().at(0)["ratio"], "0.1");
        QCOMPARE(Comparing(two, {others[0]}, {"--device", "B"}).program.rows().at(0)["ratio"], "0.1");
        QCOMPARE(Comparing(two, others, {"--device", "A", "--device", "1"}).program.rows().at(0)["ratio"], "0.02");
        Comparing unclear(two, others);
        VERIFY_STATUS(unclear.program, 2);
        VERIFY_CONTAINS(unclear.program.errors(), "--device");
        QCOMPARE(Comparing({two[0]}, {two[1]}, {"--device", "nonsense"}).program.status(), 2);
    }

    void never_writes_over_its_input() {
        const Scratch scratch;
        const QString path = scratch.write("r.csv", made_csv({scored(1)}));
        QCOMPARE(Program({"report", path, "--html", path}).status(), 2);
        QCOMPARE(Program({"compare", path, path, "--csv", path}).status(), 2);
        QCOMPARE(read_file(path), made_csv({scored(1)}));
    }
};

QTEST_GUILESS_MAIN(CompareTest)
#include "compare_test.moc"
