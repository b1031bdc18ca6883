#include "sdk/check.h"
#include "sdk/random.h"
#include "tests/support/arrays.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

#include <QTest>
#include <QtEndian>

#include <numbers>

using namespace ridgeline;
using namespace ridgeline::test;

namespace {

/// Random samples and voxels, in the order of Parboil's file.
struct Points {
    Points(qint32 sample_count, qint32 voxel_count, double k_reach = 16, double phi_reach = 1)
        : samples(sample_count), voxels(voxel_count) {
        Random random(7);
        for (const auto& [count, reach] :
             {std::pair{3 * samples, k_reach}, {3 * voxels, 0.5}, {2 * samples, phi_reach}})
            for (int index = 0; index < count; ++index)
                values.push_back(static_cast<float>(random.uniform(-reach, reach)));
    }

    QByteArray file() const { return little_endian(std::vector{samples, voxels}) + little_endian(values); }

    std::complex<double> q(int voxel, int kept) const {
        const float* phi = &values[3 * (samples + voxels)];
        std::complex<double> sum;
        for (int sample = 0; sample < kept; ++sample) {
            double turns = 0;
            for (int axis = 0; axis < 3; ++axis)
                turns += double{values[axis * samples + sample]} * values[3 * samples + axis * voxels + voxel];
            sum +=
                std::polar(std::pow(phi[sample], 2) + std::pow(phi[samples + sample], 2), 2 * std::numbers::pi * turns);
        }
        return sum;
    }

    qint32 samples;
    qint32 voxels;
    std::vector<float> values;
};

std::vector<float> floats_after(const QByteArray& bytes, qsizetype offset) {
    std::vector<float> values((bytes.size() - offset) / sizeof(float));
    qFromLittleEndian<float>(bytes.constData() + offset, std::ssize(values), values.data());
    return values;
}

} // namespace

class MriQTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    Program process(const QString& input, const QString& flags = {}, const QString& output = "q.out",
                    const Environment& environment = {}) const {
        return Program(QStringList{"process", "mri-q", input, scratch_.path(output)} + QProcess::splitCommand(flags),
                       environment);
    }

private slots:
    void sums_over_scattered_points_data() {
        QTest::addColumn<int>("samples");
        QTest::addColumn<int>("voxels");
        QTest::addColumn<int>("kept");
        QTest::addColumn<double>("phi");
        QTest::addColumn<QString>("device");
        QTest::newRow("primes") << 101 << 211 << 101 << 1.0 << "cpu";
        QTest::newRow("sample limit") << 101 << 211 << 77 << 1.0 << "cpu";
        QTest::newRow("one pair") << 1 << 1 << 1 << 1.0 << "cpu";
        QTest::newRow("scanner's scale") << 101 << 211 << 101 << 5e13 << "cpu";
        QTest::newRow("several launches") << 8209 << 40009 << 8209 << 1.0 << "cpu";
        QTest::newRow("as a GPU") << 101 << 211 << 77 << 1.0 << "gpu";
        QTest::newRow("as a GPU, in several launches") << 8809 << 70001 << 8809 << 1.0 << "gpu";
        QTest::newRow("as a GPU, whose units share a block") << 1301 << 211 << 1301 << 1.0 << "gpu";
        QTest::newRow("host") << 101 << 211 << 77 << 1.0 << "host";
    }
    void sums_over_scattered_points() {
        QFETCH(int, samples);
        QFETCH(int, voxels);
        QFETCH(int, kept);
        QFETCH(double, phi);
        QFETCH(QString, device);
        const Points points(samples, voxels, 16, phi);
        Environment environment = with_fault(device);
        if (device == "gpu")
            environment.insert("POCL_MAX_PTHREAD_COUNT", "7");
        Program run = process(scratch_.write("in.bin", points.file()),
                              QString("--device %1 --set samples=%2").arg(device).arg(kept), "q.out", environment);
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.errors(), "");
        const QByteArray output = read_file(scratch_.path("q.out"));
        QCOMPARE(output.size(), 4 + 8 * voxels);
        QCOMPARE(qFromLittleEndian<qint32>(output.constData()), voxels);
        const std::vector<float> parts = floats_after(output, 4);
        std::vector<std::complex<float>> got;
        std::vector<std::complex<double>> wanted;
        for (int voxel = voxels - 1; voxel >= 0; voxel -= voxels / 300 + 1) {
            got.emplace_back(parts[voxel], parts[voxels + voxel]);
            wanted.push_back(points.q(voxel, kept));
        }
        QCOMPARE_LT(compare(got, wanted, 0).error,
                    5e-5); // phases of 150 rad rounded four times, and 1e-5 for the sines
    }

    void writes_the_same_values_as_complex_npy() {
        const QString input = scratch_.write("in.bin", Points(9, 5).file());
        for (const QString output : {"q.bin", "q.npy"}) {
            Program run = process(input, {}, output);
            VERIFY_STATUS(run, 0);
        }
        const std::vector<float> parts = floats_after(read_file(scratch_.path("q.bin")), 4);
        const QByteArray npy = read_file(scratch_.path("q.npy"));
        VERIFY_CONTAINS(npy.mid(10, 118), "c8', 'fortran_order': False, 'shape': (5,)");
        const std::vector<float> pairs = floats_after(npy, 128);
        QCOMPARE(pairs.size(), parts.size());
        for (std::size_t index = 0; index < pairs.size(); ++index)
            QCOMPARE(pairs[index], parts[index % 2 * 5 + index / 2]);
    }

    void says_when_there_are_fewer_samples_than_asked_for() {
        Program run = process(scratch_.write("in.bin", Points(9, 5).file()), "--set samples=100");
        VERIFY_STATUS(run, 0);
        VERIFY_CONTAINS(run.errors(), "samples was cut from 100 to the 9");
        QCOMPARE(parse_pairs(run.output(), '\n')["samples"], "9");
    }

    void times_each_stage_on_a_file() {
        Program run({"run", "mri-q", "--preset", "quick", "--no-roof", "--csv", "-", "--input",
                     scratch_.write("in.bin", Points(9, 5).file())});
        VERIFY_STATUS(run, 0);
        const Row stages = parse_pairs(run.rows().at(0)["stages"]);
        for (const char* stage : {"read", "upload", "magnitude", "Q", "download"})
            QVERIFY2(stages.contains(stage), stage);
    }

    void refuses_a_bad_file_data() {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("cause");
        Points points(9, 5);
        const QByteArray good = points.file();
        points.values[3 * 9 + 5 + 2] = NAN;
        QTest::newRow("empty") << QByteArray() << "the file is empty";
        QTest::newRow("half a header") << good.left(5) << "cut off within its header";
        QTest::newRow("cut off") << good.chopped(1) << "cut off: its header gives 9 samples and 5 voxels";
        QTest::newRow("too long") << good + "more"
                                  << "which take 248 bytes, but it holds 252";
        QTest::newRow("huge counts") << little_endian(std::vector{INT32_MAX, INT32_MAX}) << "cut off";
        QTest::newRow("negative count") << little_endian(std::vector{-3, 5}) << "-3 samples";
        QTest::newRow("no samples") << Points(0, 5).file() << "at least one of each";
        QTest::newRow("not finite") << points.file() << "y[2] is not finite";
        QTest::newRow("no signal") << Points(9, 5, 16, 0).file() << "k-space is empty";
        QTest::newRow("huge phases") << Points(9, 5, 1e7).file() << "phases reach";
        QTest::newRow("huge phi") << Points(9, 5, 16, 1e25).file() << "beyond single precision";
    }
    void refuses_a_bad_file() {
        QFETCH(QByteArray, content);
        QFETCH(QString, cause);
        Program run = process(scratch_.write("bad.bin", content));
        VERIFY_STATUS(run, 2);
        VERIFY_CONTAINS(run.errors(), "bad.bin: ");
        VERIFY_CONTAINS(run.errors(), cause);
    }

    void meets_parboils_tolerance_on_its_own_data() {
        const QString input = public_file("mriq/32_32_32_dataset.bin");
        if (input.isEmpty())
            QSKIP("RIDGELINE_TEST_DATA is not set");
        Program run = process(input);
        VERIFY_STATUS(run, 0);
        const std::vector<float> got = floats_after(read_file(scratch_.path("q.out")), 4);
        const std::vector<float> wanted = floats_after(read_file(public_file("mriq/32_32_32_dataset.out")), 4);
        QCOMPARE(got.size(), wanted.size());
        const auto [low, high] = std::ranges::minmax(wanted);
        const double allowed = 1e-4 * std::max(-low, high);
        QVERIFY(compare_each(got.size(), [&](std::size_t index) {
                    return std::abs(got[index] - wanted[index]) <= std::max(allowed, 0.002 * std::abs(wanted[index]));
                }).passed());
    }
};

QTEST_GUILESS_MAIN(MriQTest)
#include "mri_q_test.moc"
