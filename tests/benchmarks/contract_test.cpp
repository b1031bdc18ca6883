// What every plugin owes, whatever it computes. The settings come from each manifest's "tests". CTest runs it once
// for each plugin, which it names in RIDGELINE_TEST_PLUGIN.

#include "app/compare/verdict.h"
#include "app/results/result_reader.h"
#include "app/runner/catalog.h"
#include "tests/support/program.h"

#include <QRegularExpression>
#include <QTest>

using namespace ridgeline;
using namespace ridgeline::test;

namespace {

/// Names every case, so that none is left to a larger preset. The settings leave one point of each curve.
QString arguments_for(const Manifest& manifest, const Settings& settings) {
    return manifest.name + as_flags(settings) + " --case " + names_of(manifest.cases).join(',');
}

/// `matrix` has no case for a device without matrix units, so the driver poses as one that has them.
Environment environment_for(const QString& arguments, const QString& fault = {}) {
    if (arguments.startsWith("matrix "))
        return with_fault("volta,twins," + fault); // the first pose counts
    return fault.isEmpty() ? Environment() : with_fault(fault);
}

/// For the slow devices: leaves out a case whose kernels another case runs too, on input of the same size.
QString without_covered_cases(QString arguments) {
    return arguments.startsWith("dfi ") ? arguments.replace("--case slices,raw", "--case raw") : arguments;
}

/// The device's rows that have no score, though it has every feature that they need. `host` may leave out any case.
QStringList unscored_on_device(const std::vector<Row>& rows) {
    static const QRegularExpression lacking("^the device (lacks cl_khr_fp16|has no images|has no matrix units .*)$");
    QStringList unscored;
    bool any_scored = false;
    for (const Row& row : rows) {
        if (row["device_id"] == "host")
            continue;
        any_scored = any_scored || row["status"] == "ok";
        if (row["status"] != "ok" && !row["message"].contains(lacking))
            unscored.append(row["case"] + ": " + row["message"]);
    }
    return any_scored || !unscored.isEmpty() ? unscored : QStringList("every case");
}

void verify_scored(Program& run) {
    VERIFY_STATUS(run, 0);
    QCOMPARE(unscored_on_device(run.rows()).join('\n'), "");
    for (const Row& row : run.rows()) {
        if (row["status"] == "unsupported") {
            QVERIFY(!row["message"].isEmpty() && row["value"].isEmpty());
            continue;
        }
        QVERIFY(0 < row["low"].toDouble() && row["low"].toDouble() <= row["value"].toDouble() &&
                row["value"].toDouble() <= row["high"].toDouble());
        QVERIFY(row["samples"].toInt() >= 5 && !row["check_error"].isEmpty() && !row["stages"].isEmpty());
        QVERIFY2(!row["message"].contains(QRegularExpression("passed over|fell back|cannot be counted")),
                 qPrintable(row["message"]));
    }
}

} // namespace

class ContractTest : public QObject {
    Q_OBJECT

    /// A row for the first `count` test settings of each plugin.
    static void add_rows(std::size_t count, const QStringList& device_types = {""}) {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("type");
        const Catalog catalog = Catalog::installed();
        for (const auto& [manifest, path] : catalog.plugins()) {
            if (qEnvironmentVariable("RIDGELINE_TEST_PLUGIN", manifest.name) != manifest.name)
                continue;
            for (std::size_t index = 0; index < std::min(count, manifest.tests.size()); ++index)
                for (const QString& type : device_types)
                    QTest::addRow("%s %zu %s", qPrintable(manifest.name), index, qPrintable(type))
                        << arguments_for(manifest, manifest.tests[index]) << type;
        }
    }

private slots:
    void describes_itself() {
        const Catalog catalog = Catalog::installed();
        QCOMPARE(catalog.problems(), QStringList());
        QVERIFY(!catalog.plugins().empty());
        for (const auto& [manifest, path] : catalog.plugins()) {
            QVERIFY2(!manifest.title.isEmpty() && !manifest.summary.isEmpty() && manifest.tests.size() >= 2,
                     qPrintable(path));
            QVERIFY2(manifest.strict && manifest.exact, qPrintable(path));
            for (const Parameter& parameter : manifest.parameters)
                QVERIFY2(!parameter.help.isEmpty() && !parameter.label.isEmpty(), qPrintable(parameter.name));
            for (const Case& measured : manifest.cases)
                QVERIFY2(!measured.summary.isEmpty(), qPrintable(measured.name));
        }
    }

    void the_hosts_scores_do_not_stand_in_for_the_devices() {
        const Row host{{"device_id", "host"}, {"status", "ok"}};
        const Row scored{{"status", "ok"}};
        const Row lacking{{"status", "unsupported"}, {"message", "the device has no images"}};
        const Row refused{{"case", "read"}, {"status", "unsupported"}, {"message", "too large"}};
        QCOMPARE(unscored_on_device({scored, lacking, host}), QStringList());
        QCOMPARE(unscored_on_device({lacking, host}), QStringList("every case"));
        QCOMPARE(unscored_on_device({scored, refused, host}), QStringList("read: too large"));
    }

    void passes_at_small_and_awkward_sizes_data() { add_rows(100); }
    void passes_at_small_and_awkward_sizes() {
        QFETCH(QString, arguments);
        Program run = quick_run(arguments + " --device 0 --device host", environment_for(arguments));
        verify_scored(run);

        const RunRecord record = parse_results("run", run.output());
        const Contenders sides = contenders_of(record, {});
        for (const CaseVerdict& verdict : judge(sides.at(0), sides.at(1), 0))
            if (verdict.base != nullptr && verdict.other != nullptr && verdict.base->value && verdict.other->value)
                QVERIFY2(verdict.ratio, qPrintable("host is not comparable: " + verdict.reason));
    }

    void fails_its_check_when_any_kernel_does_nothing_data() { add_rows(1); }
    void fails_its_check_when_any_kernel_does_nothing() {
        QFETCH(QString, arguments);
        // The trace names a kernel at its first launch, and the table then names the case that launched it.
        Program traced = quick_run(arguments, environment_for(arguments, "trace"));
        QMap<QString, QString> case_of;
        const QRegularExpression launch(R"(driver: launch (\w+)(?=(?:\n.*)*?\n  (?!case )([a-z0-9-]+)))");
        for (const auto& match : launch.globalMatch(traced.errors()))
            case_of[match.captured(1)] = match.captured(2);
        case_of.remove("VkFFT_main");    // its self-test would notice, and clFFT take over
        case_of.remove("add_to_digest"); // the worker's own
        QVERIFY(!case_of.isEmpty());
        for (const QString& kernel : case_of.keys()) {
            Program run = quick_run(arguments.section("--case", 0, 0) + "--case " + case_of[kernel],
                                    environment_for(arguments, "idle:" + kernel));
            QVERIFY2(run.status() == 1, qPrintable(kernel));
            int wrong = 0;
            for (const Row& row : run.rows()) {
                wrong += row["status"] == "wrong" ? 1 : 0;
                QCOMPARE(row["value"].isEmpty(), row["status"] != "ok");
            }
            QVERIFY2(wrong > 0, qPrintable(kernel));
        }
    }

    // `tight` has groups of 64, and no fast fma.
    void passes_on_other_vendors_data() { add_rows(100, {"tight"}); }
    void passes_on_other_vendors() {
        ONLY_AS_SLOW_TEST();
        QFETCH(QString, arguments);
        QFETCH(QString, type);
        Program run = quick_run(without_covered_cases(arguments), environment_for(arguments, type));
        verify_scored(run);
    }

    // Oclgrind poses as each kind of device in turn, since they get different kernels.
    void is_clean_under_oclgrind_data() { add_rows(1, {"cpu", "gpu"}); }
    void is_clean_under_oclgrind() {
        ONLY_AS_SLOW_TEST();
        REQUIRE_OCLGRIND();
        QFETCH(QString, arguments);
        QFETCH(QString, type);
        if (arguments.startsWith("matrix ") && type == "cpu")
            QSKIP("it has no kernels for processors");
        Environment environment = with_oclgrind();
        environment.insert(environment_for(arguments, type));
        Program run = quick_run(without_covered_cases(arguments), environment);
        verify_scored(run);
        VERIFY_CONTAINS(run.rows().at(0)["driver"], "Oclgrind");
        QVERIFY2(!run.errors().contains("driver:"), qPrintable(run.errors()));
    }
};

QTEST_GUILESS_MAIN(ContractTest)
#include "contract_test.moc"
