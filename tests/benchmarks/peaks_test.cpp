// What `flops`, `memory` and `transfer` owe beyond the contract.

#include "tests/support/program.h"
#include "tests/support/scratch.h"
#include "tests/support/small_runs.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QTest>

using namespace ridgeline::test;

class PeaksTest : public QObject {
    Q_OBJECT

private slots:
    void a_missing_feature_is_an_unsupported_row_with_the_reason() {
        Program run = quick_run("flops memory --case fp16,image", with_fault("small"));
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.rows().size(), 2U);
        for (const Row& row : run.rows()) {
            QCOMPARE(row["status"], "unsupported");
            VERIFY_CONTAINS(row["message"], row["case"] == "fp16" ? "cl_khr_fp16" : "no images");
        }
    }

    void sizes_are_cut_to_the_allocation_limit_and_say_so() {
        Program run = quick_run("memory transfer --case triad,both-pinned", with_fault("small"));
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.rows().size(), 2U);
        for (const Row& row : run.rows()) {
            QCOMPARE(row["params"], "size=2MiB");
            VERIFY_CONTAINS(row["message"], "cut from");
            const double buffers = row["case"] == "triad" ? 3 : 2;
            QCOMPARE(row["value"].toDouble() * row["seconds"].toDouble() * 1e9, buffers * (2 << 20));
        }
    }

    void an_upload_that_never_arrives_gets_no_score() {
        Program run =
            quick_run("transfer --case upload-pageable,upload-pinned,both-pinned,upload-latency --set size=4K",
                      with_fault("lose"));
        QCOMPARE(run.rows().size(), 4U);
        for (const Row& row : run.rows())
            QCOMPARE(row["status"] + row["value"], "wrong");
    }

    void only_a_mapping_that_moves_nothing_is_labelled_zero_copy() {
        const QString arguments = "transfer --case upload-mapped --set size=4K";
        VERIFY_CONTAINS(quick_run(arguments).rows().at(0)["message"], "zero-copy");
        const Row staged = quick_run(arguments, with_fault("stage")).rows().at(0);
        QCOMPARE(staged["status"], "ok");
        QVERIFY(!staged["message"].contains("zero-copy"));
    }

    // Oclgrind's count of instructions stands in for time, which would grow with it.
    void the_device_executes_every_operation_that_is_scored() {
        REQUIRE_OCLGRIND();
        Environment environment = with_oclgrind();
        environment.insert(with_fault("cpu"));
        environment["OCLGRIND_INST_COUNTS"] = "1";
        // The last launch is of the variant that was scored, and tuning may choose any of these forms.
        const QRegularExpression calls(R"((\d+) - call (?:_Z3fma|_Z3mad|llvm\.fmuladd))");
        for (const int steps : {64, 192}) {
            Program run(QProcess::splitCommand(QString("run flops --case fp32 --no-roof --preset quick --json - --set "
                                                       "width=4 --set lanes=8 --set steps=%1")
                                                   .arg(steps)),
                        environment);
            const QJsonValue row = QJsonDocument::fromJson(run.output())["results"][0];
            QVERIFY2(row["flops"].toDouble() > 0, qPrintable(run.errors()));
            double executed = 0;
            for (const QRegularExpressionMatch& launch : calls.globalMatch(run.errors()))
                executed = launch.captured(1).toDouble();
            QCOMPARE(executed * 4 * 2, row["flops"].toDouble());
        }
    }

    void a_workload_alone_has_the_roof_measured_first_and_kept() {
        const Scratch scratch;
        Environment environment = with_fault("small");
        environment["XDG_CACHE_HOME"] = scratch.path();
        environment["POCL_CACHE_DIR"] = qEnvironmentVariable("XDG_CACHE_HOME") + "/pocl/kcache";
        QCOMPARE(quick_run(QString("dfi") + small_dfi, environment).rows().at(0)["bound"], "");

        Program run(QProcess::splitCommand(QString("run dfi --preset quick --json -") + small_dfi), environment);
        const QJsonDocument record = QJsonDocument::fromJson(run.output());
        QCOMPARE(record["results"].toArray().size(), 1);
        const QJsonValue row = record["results"][0];
        const QJsonValue rates = record["roofs"][0]["rates"];
        const double least = std::max(row["flops"].toDouble() / rates["fp32"].toDouble(),
                                      row["bytes"].toDouble() / rates["memory"].toDouble()) /
                             1e9;
        QCOMPARE(row["roof_share"].toDouble(), least / row["seconds"].toDouble());

        QVERIFY(quick_run(QString("dfi") + small_dfi, environment).rows().at(0)["roof_share"].toDouble() > 0);
        Program devices({"devices"}, environment);
        VERIFY_CONTAINS(devices.output(), "Measured memory");
    }
};

QTEST_GUILESS_MAIN(PeaksTest)
#include "peaks_test.moc"
