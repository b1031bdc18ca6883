// The fused and the resident kernels of mri-tv, in the shapes for a processor and for a GPU, against the host's steps.

#include "sdk/check.h"
#include "tests/support/block_scan.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

#include <QFile>
#include <QRegularExpression>
#include <QTest>

using namespace ridgeline;
using namespace ridgeline::test;

class MriTvKernelsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    Program process(const QString& input, const QString& flags, const Environment& environment = {}) const {
        return Program(QStringList{"process", "mri-tv", input, scratch_.path("out.npy")} +
                           QProcess::splitCommand(flags),
                       environment);
    }

    /// For the image that `process` has just written.
    void verify_against_the_host(const QString& input, const QString& flags, double tolerance) const {
        const Stack image = read_stack(scratch_.path("out.npy"));
        QVERIFY(QFile::remove(scratch_.path("out.npy")));
        Program host = process(input, flags + " --device host");
        VERIFY_STATUS(host, 0);
        QVERIFY(compare(image.values, read_stack(scratch_.path("out.npy")).values, tolerance).passed());
    }

private slots:
    // Between them the sides end on each radix, after each number of passes.
    void fused_steps_match_the_host_data() {
        QTest::addColumn<int>("rows");
        QTest::addColumn<int>("columns");
        QTest::addColumn<QString>("type");
        QTest::addColumn<bool>("oclgrind");
        QTest::newRow("a GPU, shortest by longest") << 8 << 2048 << "gpu" << true;
        QTest::newRow("a GPU, radix 8 by radix 2") << 512 << 16 << "gpu" << true;
        QTest::newRow("a GPU, radix 4 by radix 2") << 32 << 128 << "gpu" << true;
        QTest::newRow("a GPU, odd sides") << 15 << 21 << "gpu" << true;
        QTest::newRow("a GPU, a large prime") << 46 << 12 << "gpu" << true;
        QTest::newRow("a GPU, two bytes of mask, and a band that is cut off") << 143 << 6 << "gpu" << true;
        QTest::newRow("a CPU, one row to a band") << 8 << 4096 << "cpu" << false;
        QTest::newRow("a CPU, one strip") << 512 << 8 << "cpu" << false;
        QTest::newRow("a CPU, under Oclgrind") << 32 << 16 << "cpu" << true;
        QTest::newRow("a CPU, padded both ways, under Oclgrind") << 15 << 42 << "cpu" << true;
        QTest::newRow("a CPU, two rows of padding") << 14 << 3 * 3 * 5 * 7 << "cpu" << false;
        QTest::newRow("a CPU, the largest prime") << 251 << 2 * 11 << "cpu" << false;
        QTest::newRow("a CPU, odd factors before several twos") << 3 * 32 << 7 * 7 * 16 << "cpu" << false;
    }
    void fused_steps_match_the_host() {
        QFETCH(int, rows);
        QFETCH(int, columns);
        QFETCH(QString, type);
        QFETCH(bool, oclgrind);
        const bool slow = oclgrind && rows * columns > 4096;
        const Block block(rows, columns, slow ? std::vector{1.0} : std::vector{1.0, 3.0});
        const QString input = scratch_.write("in.npy", block.kspace());
        const QString flags = slow ? "--set inner=1 --set outer=2" : "--set inner=2 --set outer=2";
        Environment environment = oclgrind ? with_oclgrind() : Environment();
        environment.insert(with_fault(type));
        Program fused = process(input, flags, environment);
        VERIFY_STATUS(fused, 0);
        QCOMPARE(fused.errors(), "");
        QCOMPARE(parse_pairs(fused.output(), '\n')["fft"], "fused");
        verify_against_the_host(input, flags, 6e-5); // 4 steps at 3e-5
    }

    // With the other variants broken, tuning has only the resident one left. The check runs it in pieces that start
    // at even and at odd steps.
    void resident_steps_match_the_host_data() {
        QTest::addColumn<int>("side");
        QTest::newRow("a power of two") << 16;
        QTest::newRow("mixed radices") << 18;
    }
    void resident_steps_match_the_host() {
        ONLY_AS_SLOW_TEST();
        QFETCH(int, side);
        const QString input = scratch_.write("in.npy", Block(side, side, {1.0, 3.0}).kspace());
        const QString flags = "--set inner=3 --set outer=2";
        Environment environment = with_oclgrind();
        environment.insert(with_fault("gpu,idle:solve_columns"));
        Program resident = process(input, flags, environment);
        VERIFY_STATUS(resident, 0);
        VERIFY_CONTAINS(resident.errors(), "RESIDENT=0 SWEEP=2 (wrong)");
        QVERIFY2(!resident.errors().contains(QRegularExpression("RESIDENT=[234]|driver:")),
                 qPrintable(resident.errors()));
        verify_against_the_host(input, flags, 7e-5); // 6 steps at 3e-5
    }

    // One thread takes the groups in turn, so the first draws every task, and needs no fence.
    void resident_lines_are_padded_to_whole_warps() {
        ONLY_AS_SLOW_TEST();
        const QString input = scratch_.write("in.npy", Block(10, 10).kspace());
        const QString flags = "--set inner=3 --set outer=2";
        Environment environment = with_fault("hopper,twins,refuse:LINES=2,idle:solve_columns");
        environment.insert("POCL_MAX_PTHREAD_COUNT", "1");
        Program resident = process(input, flags, environment);
        VERIFY_STATUS(resident, 0);
        VERIFY_CONTAINS(resident.output(), "RESIDENT=5");
        verify_against_the_host(input, flags, 7e-5); // 6 steps at 3e-5
    }

    void is_wrong_when_a_fused_kernel_is_skipped() {
        const QString input = scratch_.write("in.npy", Block(16, 8).kspace());
        for (const QString kernel :
             {"sweep_lanes", "solve_lanes", "invert_lanes", "shrink_rows", "solve_columns", "invert_rows"}) {
            Environment environment = kernel.endsWith("lanes") ? Environment() : with_oclgrind();
            environment.insert(with_fault((kernel.endsWith("lanes") ? "cpu,skip:" : "gpu,skip:") + kernel));
            Program run = process(input, "--set inner=2 --set outer=1", environment);
            VERIFY_STATUS(run, 1);
            VERIFY_CONTAINS(run.errors(), ": wrong: ");
        }
    }

    void refuses_to_fuse_other_sizes() {
        for (const auto& [type, size, cause] :
             {std::tuple("gpu", "37", "no prime factor above 31"), {"cpu", "257", "no prime factor above 251"}}) {
            Program run = quick_run(QString("mri-tv --set fft=fused --set size=") + size, with_fault(type));
            QCOMPARE(run.rows().at(0)["status"], "unsupported");
            VERIFY_CONTAINS(run.rows().at(0)["message"], cause);
        }
    }
};

QTEST_GUILESS_MAIN(MriTvKernelsTest)
#include "mri_tv_kernels_test.moc"
