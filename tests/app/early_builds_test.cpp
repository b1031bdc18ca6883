// Kernels that are built in several workers before a run measures.

#include "app/runner/device_finder.h"
#include "app/runner/runner.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

#include <QSignalSpy>
#include <QTest>

using namespace ridgeline;
using namespace ridgeline::test;

namespace {

constexpr int patience_ms = 120'000;
constexpr std::size_t gibibyte = std::size_t{1} << 30U;

/// A GPU with an empty cache, and small cases of two benchmarks.
struct ColdGpu {
    Scratch cache;
    DeviceInfo device;
    Plan plan = plan_run(Catalog::installed(), {{"flops", "mri-q"}, {"fp32", "q"}, Preset::quick});

    explicit ColdGpu(const QString& faults) {
        Environment environment = with_fault(faults);
        environment["XDG_CACHE_HOME"] = cache.path();
        for (const QString& name : environment.keys())
            qputenv(qPrintable(name), environment[name].toUtf8());
        DeviceFinder finder;
        QObject::connect(&finder, &DeviceFinder::found, [&](const Inventory& found) { device = found.devices.at(0); });
        finder.start();
        QSignalSpy(&finder, &DeviceFinder::found).wait(patience_ms);
        for (PlannedCase& planned : plan) {
            const bool flops = planned.request.row.benchmark == "flops";
            planned.request.row.params.insert(flops ? Settings{{"lanes", "1"}, {"steps", "9"}}
                                                    : Settings{{"size", "3"}, {"spiral", "5"}});
            planned.request.known = Trial();
        }
    }

    bool builds(double timeout_seconds) const {
        EarlyBuilder builder;
        builder.start(early_builds(plan, device), 2, timeout_seconds);
        return QSignalSpy(&builder, &EarlyBuilder::finished).wait(patience_ms);
    }

    QStringList programs() const { return QDir(cache.path("ridgeline/programs")).entryList(QDir::Files); }
};

} // namespace

class EarlyBuildsTest : public QObject {
    Q_OBJECT

private slots:
    void only_a_gpu_with_cores_and_memory_to_spare_builds_ahead() {
        const DeviceInfo card{.type = DeviceInfo::Type::gpu, .global_memory = 12 * gibibyte};
        QCOMPARE(early_build_lanes(card, 4, 64 * gibibyte), 4U);
        QCOMPARE(early_build_lanes(card, 32, 64 * gibibyte), 6U);
        QCOMPARE(early_build_lanes(card, 32, 12 * gibibyte), 3U);
        QCOMPARE(early_build_lanes(card, 2, 64 * gibibyte), 0U);
        QCOMPARE(early_build_lanes(card, 32, 8 * gibibyte), 0U);
        const DeviceInfo processor{.type = DeviceInfo::Type::cpu, .global_memory = 64 * gibibyte};
        QCOMPARE(early_build_lanes(processor, 32, 64 * gibibyte), 0U);
    }

    void a_curve_is_built_once_and_changed_work_not_at_all() {
        const Catalog catalog = Catalog::installed();
        const Plan curve = plan_run(catalog, {{"gemm"}, {"fp32-size"}});
        QCOMPARE_GT(curve.size(), 1U);
        QCOMPARE(early_builds(curve, {}).size(), 1U);
        QVERIFY(
            early_builds(plan_run(catalog, {.benchmarks = {"gemm"}, .assignments = {Assignment::parse("size=9")}}), {})
                .empty());
    }

    void a_run_finds_its_programs_built() {
        const ColdGpu gpu("gpu");
        QVERIFY(gpu.builds(0));
        const QStringList built = gpu.programs();
        QCOMPARE_GE(built.size(), 2);

        Runner runner;
        runner.start(gpu.plan, {gpu.device}, Runner::default_timeout);
        QVERIFY(QSignalSpy(&runner, &Runner::finished).wait(patience_ms));
        QCOMPARE(std::ranges::count(runner.record().results, Status::ok, &Result::status), 2);
        QCOMPARE(gpu.programs().size(), built.size() + 1); // the digest of the outputs, which is the worker's own
    }

    void a_compiler_that_hangs_or_crashes_does_not_end_the_building() {
        for (const char* fault : {"gpu,hang:build", "gpu,crash:build"}) {
            const ColdGpu gpu(fault);
            QVERIFY2(gpu.builds(2), fault);
            QCOMPARE(gpu.programs(), QStringList());
        }
    }
};

QTEST_GUILESS_MAIN(EarlyBuildsTest)
#include "early_builds_test.moc"
