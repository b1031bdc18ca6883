// Other vendors' devices and drivers, as their answers describe them and as the fault layer poses as them.

#include "app/results/result_reader.h"
#include "app/runner/device_finder.h"
#include "app/runner/device_selection.h"
#include "sdk/base/theoretical_peak.h"
#include "sdk/base/vendors.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

#include <QImage>
#include <QJsonDocument>
#include <QTest>

using namespace ridgeline;
using namespace ridgeline::test;

namespace {

DeviceInfo gpu(const QString& name, const QString& architecture, int units, int clock, const QString& extension = {}) {
    DeviceInfo device{.name = name, .type = DeviceInfo::Type::gpu, .architecture = architecture};
    device.compute_units = units;
    device.clock_mhz = clock;
    device.extensions = {extension};
    correct_answers(device);
    return device;
}

DeviceInfo posing_as(const QString& profile) {
    Program listing({"devices", "--json"}, with_fault(profile));
    return json::read<DeviceInfo>(QJsonDocument::fromJson(listing.output()).array().at(0));
}

QString grey_picture(const Scratch& scratch) {
    QImage picture(50, 40, QImage::Format_Grayscale8);
    picture.fill(7);
    picture.save(scratch.path("in.png"));
    return scratch.path("in.png");
}

} // namespace

class VendorsTest : public QObject {
    Q_OBJECT

private slots:
    // Tenths of TFLOP/s, from the vendors' data sheets.
    void the_theoretical_peak_is_that_of_the_data_sheet_data() {
        QTest::addColumn<double>("peak");
        QTest::addColumn<int>("tenths");
        const auto row = [](const char* card, const DeviceInfo& device, const char* type, int tenths) {
            QTest::newRow(card) << theoretical_peaks(device).value(type) << tenths;
        };
        const char* rocm = "cl_amd_device_attribute_query";
        row("RX 6800 XT", gpu("gfx1030", {}, 36, 2250, rocm), "fp32", 207);
        row("RX 6800 XT under Mesa", gpu("AMD Radeon (radeonsi, navi21, LLVM 19)", {}, 72, 2250), "fp32", 207);
        row("RX 7900 XTX", gpu("gfx1100", {}, 48, 2500, rocm), "fp32", 614);
        row("RX 9070 XT", gpu("gfx1201", {}, 32, 2970, rocm), "fp32", 487);
        row("MI100", gpu("gfx908:sramecc+:xnack-", {}, 120, 1502, rocm), "fp64", 115);
        row("MI210", gpu("gfx90a:sramecc+:xnack-", {}, 104, 1700, rocm), "fp64", 226);
        row("MI300X", gpu("gfx942:sramecc+:xnack-", {}, 304, 2100, rocm), "fp32", 1634);
        row("V100 matrix", gpu("V100", "sm_70", 80, 1530), "matrix-fp16", 1253);
        row("A100 matrix", gpu("A100", "sm_80", 108, 1410), "matrix-bf16", 3119);
        row("H100 matrix", gpu("H100", "sm_90", 132, 1830), "matrix-fp16", 9894);
        row("MI210 matrix", gpu("gfx90a:sramecc+:xnack-", {}, 104, 1700, rocm), "matrix-fp16", 1810);
        row("MI300X matrix", gpu("gfx942:sramecc+:xnack-", {}, 304, 2100, rocm), "matrix-fp8", 26149);
        row("Arc A770", gpu("Arc", intel_architecture(0x030DC008), 512, 2400), "fp32", 197);
        row("Arc B580", gpu("Arc", intel_architecture(0x05004004), 160, 2850), "fp32", 146);
        row("Max 1550", gpu("Max", intel_architecture(0x030F0007), 1024, 1600), "fp64", 524);
        row("an Intel GPU under Mesa", gpu("Mesa Intel(R) Arc(tm) A770 Graphics (DG2)", {}, 32, 2400), "fp32", 0);
    }
    void the_theoretical_peak_is_that_of_the_data_sheet() {
        QFETCH(double, peak);
        QTEST(qRound(peak / 100), "tenths");
    }

    void the_best_device_has_the_most_arithmetic_and_can_be_used() {
        const DeviceInfo arc = gpu("Arc A380", "intel-12.56", 128, 2450);
        DeviceInfo rtx = gpu("RTX 4080", "sm_89", 76, 2505);
        QCOMPARE(best_device({arc, rtx}).name, "RTX 4080");
        rtx.obstacle = "the driver has no compiler";
        QCOMPARE(best_device({rtx, arc}).name, "Arc A380");
    }

    void rocm_gets_its_board_name_and_true_limits_and_keeps_its_id() {
        const DeviceInfo device = posing_as("rocm");
        QCOMPARE(device.name, "AMD Radeon RX 6800 XT");
        QCOMPARE(device.last_cache, 128U << 20U);
        QCOMPARE(device.largest_stated_group, 1024U);
        std::vector<DeviceInfo> as_released{{.name = "gfx1030", .platform = device.platform, .uuid = device.uuid}};
        assign_ids(as_released);
        QCOMPARE(device.id, as_released[0].id);
        QCOMPARE(select_devices({device}, {"gfx1030"}).size(), 1U);
    }

    void rocm_takes_the_fused_transforms_at_4096() {
        Program run = quick_run("fft-filter --set width=4096 --set height=8", with_fault("rocm"));
        VERIFY_STATUS(run, 0);
        QCOMPARE(parse_pairs(run.rows().at(0)["params"])["fft"], "fused");
    }

    void the_sort_says_that_small_groups_cost_it_passes() {
        ONLY_AS_SLOW_TEST();
        Program run = quick_run("octree --set points=9001 --set bits=6", with_fault("mali"));
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.rows().at(0)["status"], "ok");
        VERIFY_CONTAINS(run.rows().at(0)["message"], "only 128 items, so the sort takes 7 bits a pass");
    }

    void intel_and_mesa_are_known_for_what_they_are() {
        QCOMPARE(posing_as("intel").architecture, "intel-12.56");
        const DeviceInfo radeon = posing_as("rusticl");
        QVERIFY(radeon.own_local_memory && !radeon.fast_fma && radeon.last_cache > 0);
        QVERIFY(!posing_as("mali").own_local_memory);
    }

    void mesa_is_asked_for_its_gpus_unless_the_user_chose() {
        QProcessEnvironment environment;
        VERIFY_CONTAINS(with_only_driver(environment, "libRusticlOpenCL.so.1").value("RUSTICL_ENABLE"), "radeonsi");
        environment.insert("RUSTICL_ENABLE", "llvmpipe");
        QCOMPARE(with_only_driver(environment, "libRusticlOpenCL.so.1").value("RUSTICL_ENABLE"), "llvmpipe");
    }

    void a_gpu_without_a_driver_gets_advice() {
        const Scratch scratch;
        scratch.write("vendors/pocl.icd", read_file("/etc/OpenCL/vendors/pocl.icd"));
        for (const auto& [slot, vendor, kind] :
             {std::tuple("03", "0x1002", "0x030000"), {"04", "0x8086", "0x020000"}}) {
            scratch.write(QString("bus/pci/devices/0000:%1:00.0/vendor").arg(slot), vendor + QByteArray("\n"));
            scratch.write(QString("bus/pci/devices/0000:%1:00.0/class").arg(slot), kind + QByteArray("\n"));
        }
        Environment environment{{"OCL_ICD_VENDORS", ""},
                                {"OPENCL_VENDOR_PATH", scratch.path("vendors")},
                                {"RIDGELINE_SYSFS", scratch.path()}};
        Program unserved({"devices"}, environment);
        VERIFY_CONTAINS(unserved.errors(),
                        "AMD GPU at 0000:03:00.0 has no usable OpenCL driver: install mesa-opencl-icd");
        QVERIFY(!unserved.errors().contains("Intel")); // its device is a network card
        environment.insert(with_fault("rocm"));
        QVERIFY(!Program({"devices"}, environment).errors().contains("no usable"));
    }

    void process_goes_on_to_the_next_device_unless_one_was_named() {
        REQUIRE_OCLGRIND();
        const Scratch scratch;
        scratch.write("vendors/pocl.icd", read_file("/etc/OpenCL/vendors/pocl.icd"));
        scratch.write("vendors/oclgrind.icd", with_oclgrind()["OCL_ICD_VENDORS"].toUtf8());
        Environment environment = with_fault("crash:convolve_band"); // only a processor has that kernel
        environment["OCL_ICD_VENDORS"] = scratch.path("vendors");
        const QStringList command{"process", "convolution", grey_picture(scratch), scratch.path("out.npy")};
        Program named(command + QStringList{"--device", "all"}, environment);
        VERIFY_STATUS(named, 1);
        Program unnamed(command, environment);
        VERIFY_STATUS(unnamed, 0);
        VERIFY_CONTAINS(unnamed.errors(), QRegularExpression("crashed: .*; trying Oclgrind"));
        VERIFY_CONTAINS(unnamed.output(), "device=Oclgrind");
    }

    void a_row_says_which_kernels_ran() {
        const Scratch scratch;
        Environment environment = with_fault("hopper");
        environment["RIDGELINE_KEPT_SOURCES"] = scratch.path();
        const auto kernels = [&](const QString& flags) {
            Program run = quick_run(
                "galaxy mandelbrot --case step,fp32 --set bodies=7 --set width=5 --set height=3" + flags, environment);
            QStringList found;
            for (const Result& row : parse_results("out", run.output()).results)
                found.append(row.kernels);
            return found.join(' ');
        };
        QCOMPARE(kernels(" --kernels portable"), "portable portable");
        for (const QString& name : scratch.names())
            QVERIFY(!read_file(scratch.path(name)).contains("#define PTX 1"));
        QCOMPARE(kernels(""), "native portable");
        Program mistaken = quick_run("galaxy --kernels ptx");
        VERIFY_STATUS(mistaken, 2);
        VERIFY_CONTAINS(mistaken.errors(), "choose native or portable");
    }
};

QTEST_GUILESS_MAIN(VendorsTest)
#include "vendors_test.moc"
