#include "sdk/check.h"
#include "tests/support/blobs.h"
#include "tests/support/program.h"

#include <QImage>
#include <QTest>

using namespace ridgeline;
using namespace ridgeline::test;

class DfiTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    Program process(const QString& input, const QString& flags, const QString& output = "out.npy",
                    const Environment& environment = {}) const {
        return Program(QStringList{"process", "dfi", input, scratch_.path(output)} + QProcess::splitCommand(flags),
                       environment);
    }

    /// Within the circle that every projection sees.
    static double error_from_blobs(std::span<const float> slice, std::size_t columns, double scale = 1) {
        const std::vector<double> truth = blob_slice(columns);
        const auto n = static_cast<double>(columns);
        std::vector<double> got;
        std::vector<double> wanted;
        for (std::size_t index = 0; index < std::min(slice.size(), truth.size()); ++index) {
            const std::size_t row = index / columns;
            if (std::hypot(static_cast<double>(index % columns) - n / 2, static_cast<double>(row) - n / 2) < 0.45 * n) {
                got.push_back(slice[index]);
                wanted.push_back(scale * truth[index]);
            }
        }
        return compare(got, wanted, 0).error;
    }

private slots:
    void reconstructs_true_values_data() {
        QTest::addColumn<int>("columns");
        QTest::addColumn<int>("rows");
        QTest::addColumn<double>("range");
        QTest::addColumn<bool>("endpoint");
        QTest::addColumn<double>("center");
        QTest::addColumn<QString>("flags");
        QTest::newRow("power of two") << 64 << 100 << 180.0 << false << 31.5 << "";
        QTest::newRow("odd width, fractional centre") << 63 << 100 << 180.0 << false << 33.3 << "";
        QTest::newRow("repeated end angle") << 64 << 100 << 180.0 << true << 31.0 << "";
        QTest::newRow("negative angles") << 64 << 100 << -180.0 << false << 30.25 << "";
        QTest::newRow("full turn") << 63 << 201 << 360.0 << true << 29.0 << "";
        QTest::newRow("three quarters") << 64 << 201 << 270.0 << false << 31.5 << "";
        QTest::newRow("clFFT") << 64 << 100 << 180.0 << false << 31.5 << "--set fft=clfft";
        QTest::newRow("host") << 63 << 100 << 180.0 << false << 33.3 << "--device host";
    }
    void reconstructs_true_values() {
        QFETCH(int, columns);
        QFETCH(int, rows);
        QFETCH(double, range);
        QFETCH(bool, endpoint);
        QFETCH(double, center);
        QFETCH(QString, flags);
        const QString input =
            scratch_.write("in.tif", blob_sinogram(columns, even_degrees(rows, range, endpoint), center));
        Program run = process(input, flags + QString(" --set center=%1 --set range=%2 --set endpoint=%3")
                                                 .arg(center)
                                                 .arg(range)
                                                 .arg(endpoint ? "true" : "false"));
        VERIFY_STATUS(run, 0);
        QCOMPARE(parse_pairs(run.output(), '\n')["center"].toDouble(), center);
        const Stack slice = read_stack(scratch_.path("out.npy"));
        QVERIFY(slice.shape.flat);
        QCOMPARE(slice.values.size(), std::size_t(columns * columns));
        QCOMPARE_LT(error_from_blobs(slice.values, columns), 2e-3); // a tenth of a pixel off the centre gives 4e-2
    }

    void streams_a_stack_in_order_data() {
        QTest::addColumn<QString>("fault");
        QTest::newRow("as a CPU") << "cpu";
        QTest::newRow("as a GPU") << "gpu";
    }
    void streams_a_stack_in_order() {
        QFETCH(QString, fault);
        constexpr std::size_t pages = 19;
        const Stack one = blob_sinogram(64, even_degrees(100, 180), 31.5);
        Stack stack{{pages, 100, 64}, {}};
        for (std::size_t page = 0; page < pages; ++page)
            for (const float value : one.values)
                stack.values.push_back(value * static_cast<float>(page + 1));
        const QString input = scratch_.write("stack.npy", stack);
        Program run = process(input, "--set center=31.5", "out.tif", with_fault(fault));
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.errors(), "");
        const Stack volume = read_stack(scratch_.path("out.tif"));
        QCOMPARE(volume.shape.pages, pages);
        for (std::size_t page = 0; page < pages; ++page)
            QCOMPARE_LT(
                error_from_blobs(std::span(volume.values).subspan(page * 64 * 64), 64, static_cast<double>(page + 1)),
                2e-3);

        Program again = process(input, "--set center=31.5", "again.tif", with_fault(fault));
        VERIFY_STATUS(again, 0);
        QVERIFY(read_file(scratch_.path("again.tif")) == read_file(scratch_.path("out.tif")));
    }

    void repairs_and_counts_values_that_are_not_finite() {
        Stack sinogram = blob_sinogram(64, even_degrees(100, 180), 31.5);
        sinogram.values[0] = sinogram.values[64 * 50 + 30] = NAN;
        sinogram.values.back() = INFINITY;
        Program run = process(scratch_.write("in.npy", sinogram), "--set center=31.5");
        VERIFY_STATUS(run, 0);
        VERIFY_CONTAINS(run.errors(), "3 values");
        QCOMPARE_LT(error_from_blobs(read_stack(scratch_.path("out.npy")).values, 64), 1e-2);
    }

    void writes_a_picture_to_look_at() {
        Program run = process(scratch_.write("in.npy", blob_sinogram(64, even_degrees(100, 180), 31.5)), "", "out.png");
        VERIFY_STATUS(run, 0);
        const QImage picture(scratch_.path("out.png"));
        QCOMPARE(picture.size(), QSize(64, 64));
        QCOMPARE(qGray(picture.pixel(41, 26)), 255);
        QCOMPARE_LT(qGray(picture.pixel(10, 50)), 5);
    }

    void refuses_a_centre_off_the_detector() {
        Program run =
            process(scratch_.write("narrow.npy", blob_sinogram(64, even_degrees(10, 180), 31.5)), "--set center=64");
        VERIFY_STATUS(run, 2);
        VERIFY_CONTAINS(run.errors(), "narrow.npy: center=64 is off the detector; it takes a column from 0 to 63");
    }

    void gives_the_hosts_slice_of_a_measured_scan() {
        const QString wood = public_file("ct/woodsino_0200_448.tif");
        if (wood.isEmpty())
            QSKIP("RIDGELINE_TEST_DATA is not set");
        for (const QString device : {"0", "host"}) {
            Program run = process(wood, "--set center=252.5 --set range=360 --set endpoint=true --device " + device,
                                  device + ".npy");
            VERIFY_STATUS(run, 0);
        }
        QVERIFY(compare(read_stack(scratch_.path("0.npy")).values, read_stack(scratch_.path("host.npy")).values, 1e-3)
                    .passed());
    }
};

QTEST_GUILESS_MAIN(DfiTest)
#include "dfi_test.moc"
