#include "app/runner/device_finder.h"
#include "app/runner/explorer.h"
#include "app/runner/plan.h"
#include "app/runner/runner.h"
#include "sdk/check.h"
#include "tests/support/block_scan.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

#include <QImage>
#include <QRegularExpression>
#include <QSignalSpy>
#include <QTest>

using namespace ridgeline;
using namespace ridgeline::test;

namespace {

/// So sparse a gradient is recovered exactly in the limit, which leaves the rounding of 1000 steps at 3e-5 each.
constexpr const char* to_convergence = " --set inner=20 --set outer=50 ";
constexpr double recovery_tolerance = 1e-3;

} // namespace

class MriTvTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    std::vector<DeviceInfo> devices_;

    Program process(const QString& input, const QString& flags = {}, const QString& output = "out.npy",
                    const Environment& environment = {}) const {
        return Program(QStringList{"process", "mri-tv", input, scratch_.path(output)} + QProcess::splitCommand(flags),
                       environment);
    }

    static QString mask_flag(const QString& path) { return QString(" --set \"mask=%1\" ").arg(path); }

    double error_from(const Block& block, const QString& output = "out.npy") const {
        return compare(read_stack(scratch_.path(output)).values, block.magnitude(), 0).error;
    }

private slots:
    void initTestCase() {
        DeviceFinder finder;
        connect(&finder, &DeviceFinder::found, [&](const Inventory& inventory) { devices_ = inventory.devices; });
        finder.start();
        QTRY_VERIFY_WITH_TIMEOUT(!devices_.empty(), 60'000);
    }

    void recovers_a_block_from_half_of_kspace_data() {
        QTest::addColumn<int>("rows");
        QTest::addColumn<int>("columns");
        QTest::addColumn<std::vector<double>>("gains");
        QTest::addColumn<QString>("flags");
        QTest::newRow("even") << 16 << 12 << std::vector{1.0} << "";
        QTest::newRow("scanner's scale") << 16 << 12 << std::vector{5e13} << "";
        QTest::newRow("squares beyond a float") << 16 << 12 << std::vector{1e25} << "";
        QTest::newRow("faint") << 16 << 12 << std::vector{1e-20} << "";
        QTest::newRow("odd and prime, three coils") << 15 << 17 << std::vector{1.0, -30.0, 4.0} << "";
        QTest::newRow("as a GPU") << 15 << 17 << std::vector{1.0, -30.0, 4.0} << "--device gpu";
        QTest::newRow("host") << 15 << 17 << std::vector{1.0, -30.0, 4.0} << "--device host";
        QTest::newRow("clFFT") << 16 << 12 << std::vector{1.0} << "--set fft=clfft";
    }
    void recovers_a_block_from_half_of_kspace() {
        QFETCH(int, rows);
        QFETCH(int, columns);
        QFETCH(std::vector<double>, gains);
        QFETCH(QString, flags);
        const Block block(rows, columns, gains);
        Program run = process(scratch_.write("in.npy", block.kspace()), flags + to_convergence, "out.tif",
                              with_fault(flags.contains("gpu") ? "gpu" : "cpu"));
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.errors(), "");
        QCOMPARE(parse_pairs(run.output(), '\n')["shape"], QString("%1x%2").arg(rows).arg(columns));
        QCOMPARE_LT(error_from(block, "out.tif"), recovery_tolerance);
    }

    void rounding_that_the_settings_magnify_is_no_fault_of_the_device() {
        const QString run = "mri-tv --set size=64 --set gamma1=0.001 --set inner=300";
        Program healthy = quick_run(run);
        VERIFY_STATUS(healthy, 0);
        QCOMPARE_LT(healthy.rows().at(0)["check_error"].toDouble(), 1e-3);
        QCOMPARE(quick_run(run + " --set fft=vkfft", with_fault("idle:shrink")).rows().at(0)["status"], "wrong");
    }

    void settings_whose_rounding_spoils_the_image_are_refused() {
        Stack mask{{1, 32, 32, true}, std::vector<float>(1024, 1)};
        mask.values[16 * 32 + 16] = 0; // only gamma2 then holds the image's mean
        Program run({"run", "mri-tv", "--preset", "quick", "--no-roof", "--no-history", "--set", "size=32", "--set",
                     "gamma2=0.000001", "--set", "mask=" + scratch_.write("mask.npy", mask)});
        VERIFY_STATUS(run, 2);
        VERIFY_CONTAINS(run.errors(), "raise gamma1 or gamma2");
    }

    void shows_the_phantom_converging_from_18_to_42_db() {
        Runner runner;
        std::vector<Preview> previews;
        connect(&runner, &Runner::previewed, [&](const Preview& preview) { previews.push_back(preview); });
        QSignalSpy finished(&runner, &Runner::finished);
        const RunOptions options{.benchmarks = {"mri-tv"},
                                 .preset = Preset::quick,
                                 .assignments = {Assignment::parse("size=256"), Assignment::parse("lines=22")},
                                 .previews = true,
                                 .animations = true};
        runner.start(plan_run(Catalog::installed(), options), {devices_.front()}, 0);
        QVERIFY(finished.wait(300'000));
        QCOMPARE(runner.record().results.at(0).status, Status::ok);

        const auto psnr = [](const Picture& picture) {
            return QRegularExpression("PSNR ([0-9.]+) dB").match(picture.caption).captured(1).toDouble();
        };
        QCOMPARE(previews.size(), 11U);
        QCOMPARE(std::round(psnr(previews.front().at(1))), 18);
        QCOMPARE_LT(psnr(previews.front().back()), 25);
        QCOMPARE_GE(psnr(previews.back().back()), 42);
        VERIFY_CONTAINS(previews.back().back().caption, "Iteration 150 of 150, residual");
        QVERIFY(previews.at(9).back().values == previews.back().back().values); // in pieces or in one go
    }

    void a_preview_that_follows_new_weights_equals_a_new_one() {
        const Catalog catalog = Catalog::installed();
        const Plugin& plugin = catalog.find("mri-tv");
        const auto image = [&](Explorer& explorer, Settings settings, const QString& output = {}) {
            settings["size"] = "32";
            ExploreRequest request = plan_explore(plugin, plugin.manifest.cases.front(), {}, settings);
            request.device = devices_.front();
            QSignalSpy shown(&explorer, &Explorer::shown);
            explorer.show(request);
            const Preview preview = shown.wait(300'000) ? shown[0][0].value<Preview>() : Preview();
            if (request.output = output; !output.isEmpty()) {
                explorer.show(request);
                if (!shown.wait(300'000) || shown[1][1].value<Reply>().row.status != Status::ok)
                    return std::vector<float>();
            }
            return preview.empty() ? std::vector<float>() : preview.back().values;
        };
        const Settings changed{{"lambda", "2"}, {"gamma1", "3"}, {"gamma2", "0.5"}, {"inner", "4"}, {"outer", "3"}};
        Explorer kept;
        Explorer fresh;
        const std::vector<float> before = image(kept, {}, scratch_.path("before.npy"));
        const std::vector<float> after = image(kept, changed, scratch_.path("after.npy")); // saving checks it
        QVERIFY(before.size() == 1024 && after.size() == 1024 && after != before);
        QCOMPARE(after, image(fresh, changed));
    }

    void ignores_what_lies_outside_the_mask() {
        const Block block(16, 12);
        std::vector<float> columnwise;
        for (int index = 0; index < 16 * 12; ++index)
            columnwise.insert(columnwise.end(), {block.mask[index % 16 * 12 + index / 16], 0});
        scratch_.write("mask.hdr", "# Dimensions\n1 16 12\n");
        for (const QString& mask :
             {scratch_.write("mask.npy", block.mask_stack()), scratch_.write("mask.cfl", little_endian(columnwise))}) {
            Program run = process(scratch_.write("in.npy", block.kspace(99)), mask_flag(mask) + to_convergence);
            VERIFY_STATUS(run, 0);
            QCOMPARE_LT(error_from(block), recovery_tolerance);
        }
    }

    void leaves_out_a_dead_coil_and_says_so() {
        const Block block(16, 12, {0, 2});
        Program run = process(scratch_.write("in.npy", block.kspace()), to_convergence);
        VERIFY_STATUS(run, 0);
        VERIFY_CONTAINS(run.errors(), "coils with no signal were left out: 0");
        QCOMPARE_LT(error_from(block), recovery_tolerance);
    }

    void warns_when_the_middle_is_not_sampled() {
        Block block(16, 12);
        block.mask[8 * 12 + 6] = 0;
        Program run = process(scratch_.write("in.npy", block.kspace()));
        VERIFY_STATUS(run, 0);
        VERIFY_CONTAINS(run.errors(), "k-space must be centred");
    }

    void writes_a_picture_to_look_at() {
        for (const QString name : {"out.png", "out.pgm"}) {
            Program run = process(scratch_.write("in.npy", Block(16, 12).kspace()), {}, name);
            VERIFY_STATUS(run, 0);
            const QImage picture(scratch_.path(name));
            QCOMPARE(picture.size(), QSize(12, 16));
            QVERIFY(qGray(picture.pixel(7, 4)) > 245 && qGray(picture.pixel(4, 7)) < 10);
        }
    }

    void refuses_bad_input_data() {
        QTest::addColumn<QByteArray>("kspace");
        QTest::addColumn<QByteArray>("mask");
        QTest::addColumn<QString>("cause");
        const QByteArray good = Block(16, 12).kspace();
        const QByteArray none;
        const QByteArray ones(16 * 12, '\1');
        const auto corner = QByteArray(1, '\1').leftJustified(16 * 12, '\0');
        Block holed(16, 12);
        holed.mask[0] = 0;
        QTest::newRow("cut off") << good.chopped(9) << none << "bad.npy: the file is cut off";
        QTest::newRow("real") << npy_array("|u1", "16, 12", ones) << none << "bad.npy: it holds real numbers";
        QTest::newRow("one row") << npy_array("<c8", "1, 24", ones) << none << "bad.npy: its pictures are 1 x 24";
        QTest::newRow("all zero") << Block(16, 12, {0}).kspace() << none << "bad.npy: k-space is empty";
        QTest::newRow("not finite") << holed.kspace(NAN) << none << "bad.npy: values that are not finite";
        QTest::newRow("beyond floats") << Block(16, 12, {5e37}).kspace() << none << "beyond single precision";
        QTest::newRow("mask transposed") << good << npy_array("|u1", "12, 16", ones)
                                         << "mask.npy: the mask's shape is (12, 16), where k-space needs (16, 12)";
        QTest::newRow("mask all zero") << good << npy_array("|b1", "16, 12", QByteArray(16 * 12, '\0'))
                                       << "mask.npy: the mask is zero everywhere";
        QTest::newRow("mask misses the data")
            << holed.kspace() << npy_array("|b1", "16, 12", corner) << "bad.npy: k-space is empty";
    }
    void refuses_bad_input() {
        QFETCH(QByteArray, kspace);
        QFETCH(QByteArray, mask);
        QFETCH(QString, cause);
        Program run = process(scratch_.write("bad.npy", kspace),
                              mask.isEmpty() ? "" : mask_flag(scratch_.write("mask.npy", mask)));
        VERIFY_STATUS(run, 2);
        VERIFY_CONTAINS(run.errors(), cause);
    }

    void gives_the_hosts_image_of_a_measured_brain() {
        const QString brain = public_file("mri/bart_brain_ksp.cfl");
        if (brain.isEmpty())
            QSKIP("RIDGELINE_TEST_DATA is not set");
        for (const QString device : {"0", "host"}) {
            Program run = process(brain, "--set inner=5 --set outer=2 --device " + device, device + ".npy");
            VERIFY_STATUS(run, 0);
            QCOMPARE(parse_pairs(run.output(), '\n')["coils"], "8");
        }
        const Stack image = read_stack(scratch_.path("0.npy"));
        QVERIFY(image.shape.height == 180 && image.shape.width == 230);
        QVERIFY(compare(image.values, read_stack(scratch_.path("host.npy")).values, 1e-4).passed()); // 10 steps at 3e-5
    }
};

QTEST_GUILESS_MAIN(MriTvTest)
#include "mri_tv_test.moc"
