// The whole program against drivers and plugins that misbehave, machines that lack room, and users who interrupt it.

#include "app/runner/catalog.h"
#include "tests/support/arrays.h"
#include "tests/support/blobs.h"
#include "tests/support/program.h"
#include "tests/support/small_runs.h"

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QTest>

#include <csignal>

#include <sys/resource.h>

using namespace ridgeline::test;

namespace {

QStringList statuses_of(const std::vector<Row>& rows) {
    QStringList statuses;
    for (const Row& row : rows)
        statuses.append(row["status"] + (row["value"].isEmpty() ? "" : " scored"));
    return statuses;
}

/// A process that has ended may linger as a zombie, where nothing reaps orphans.
bool is_alive(const QString& process) {
    QFile status("/proc/" + process + "/status");
    return status.open(QIODevice::ReadOnly) && !status.readAll().contains("State:\tZ");
}

/// The program under one of `ulimit`'s limits, which it inherits as it starts.
Program limited(int resource, rlim_t limit, const QStringList& arguments, const Environment& environment = {}) {
    rlimit usual{};
    getrlimit(resource, &usual);
    const rlimit lowered{limit, usual.rlim_max};
    setrlimit(resource, &lowered);
    const auto restore = qScopeGuard([&] { setrlimit(resource, &usual); });
    return Program(arguments, environment);
}

/// The start of a TIFF file of 16 x 16 bytes, in one compressed tile that is 2^26 wide.
QByteArray tiff_with_a_vast_tile() {
    const QMap<quint32, quint32> tags{{256, 16},        {257, 16}, {258, 8},   {259, 5},     {262, 1},
                                      {322, 1U << 26U}, {323, 16}, {324, 200}, {325, 20'000}};
    QByteArray bytes = "II" + little_endian<quint16>({42, 8, 0, static_cast<quint16>(tags.size())});
    for (const auto [tag, value] : tags.asKeyValueRange())
        bytes += little_endian<quint32>({tag | 4U << 16U, 1, value});
    return bytes;
}

/// An empty cache and history; but PoCL keeps its own cache, since compiling is slow.
Environment with_fresh_home(const Scratch& scratch) {
    return {{"XDG_CACHE_HOME", scratch.path()},
            {"XDG_DATA_HOME", scratch.path("data")},
            {"POCL_CACHE_DIR", qEnvironmentVariable("XDG_CACHE_HOME") + "/pocl/kcache"}};
}

} // namespace

class FaultsTest : public QObject {
    Q_OBJECT

    const QString both_ = QString(small_flops) + small_dfi;

private slots:
    void a_crash_costs_one_row() {
        Program run = quick_run("dfi flops" + both_, with_fault("crash:grid_columns"));
        VERIFY_STATUS(run, 1);
        QCOMPARE(statuses_of(run.rows()), QStringList({"crashed", "ok scored", "ok scored"}));
        VERIFY_CONTAINS(run.rows()[0]["message"], "signal 11");
    }

    void a_hang_costs_one_row_and_the_next_case_gets_a_new_worker() {
        Program run = quick_run(QString("flops --timeout 2") + small_flops, with_fault("hang"));
        VERIFY_STATUS(run, 1);
        QCOMPARE(statuses_of(run.rows()), QStringList({"timeout", "timeout"}));
    }

    void a_fault_is_an_unscored_row_and_the_next_device_runs_data() {
        QTest::addColumn<QString>("fault");
        QTest::addColumn<QString>("status");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* fault, const char* status, const char* message) {
            QTest::newRow(fault) << fault << status << message;
        };
        row("crash:build", "crashed", "signal 11");
        row("hang:build", "timeout", "no result after 4 s");
        row("refuse:build", "error", "could not build a kernel: CL_BUILD_PROGRAM_FAILURE");
        row("exit", "crashed", "exited with status 0");
        row("corrupt", "wrong", "differs from the reference");
        row("full", "error", "CL_MEM_OBJECT_ALLOCATION_FAILURE");
        row("exhaust", "error", "CL_OUT_OF_RESOURCES");
        row("old", "unsupported", "OpenCL 1.2 is needed, and the driver offers OpenCL 1.1");
        row("absent", "error", "not available");
    }
    void a_fault_is_an_unscored_row_and_the_next_device_runs() {
        QFETCH(QString, fault);
        QFETCH(QString, status);
        QFETCH(QString, message);
        Program run = quick_run(QString("mri-q --device 0 --device host --set size=3 --set spiral=5") +
                                    (status == "timeout" ? " --timeout 4" : ""),
                                with_fault(fault));
        VERIFY_STATUS(run, status == "unsupported" ? 0 : 1);
        QCOMPARE(statuses_of(run.rows()), QStringList({status, "ok scored"}));
        VERIFY_CONTAINS(run.rows()[0]["message"], message);
    }

    void a_driver_that_runs_nothing_gets_no_score() {
        Program run = quick_run("flops dfi" + both_, with_fault("skip"));
        VERIFY_STATUS(run, 1);
        QCOMPARE(statuses_of(run.rows()), QStringList({"wrong", "wrong", "wrong"}));
    }

    void an_interruption_keeps_finished_rows_and_leaves_no_worker_data() {
        QTest::addColumn<int>("signal");
        QTest::addColumn<int>("status");
        QTest::addColumn<QStringList>("statuses");
        QTest::newRow("Ctrl-C") << SIGINT << 130 << QStringList{"ok scored", "ok scored", "cancelled"};
        QTest::newRow("kill -9") << SIGKILL << -1 << QStringList{"ok scored", "ok scored"};
    }
    void an_interruption_keeps_finished_rows_and_leaves_no_worker() {
        QFETCH(int, signal);
        QFETCH(int, status);
        QFETCH(QStringList, statuses);
        const Scratch scratch;
        Program run(QProcess::splitCommand("run flops dfi --no-roof --preset quick" + both_)
                        << "--csv" << scratch.path("r.csv") << "--json" << scratch.path("r.json"),
                    with_fault("hang:grid_columns"));
        QVERIFY(run.wait_for("hanging in"));
        const QString worker = QRegularExpression(R"(hanging in (\d+))").match(run.errors_so_far()).captured(1);
        QVERIFY(is_alive(worker));
        run.send(signal);
        QCOMPARE(run.status(), status);
        QCOMPARE(statuses_of(parse_csv(read_file(scratch.path("r.csv")))), statuses);
        QCOMPARE(QJsonDocument::fromJson(read_file(scratch.path("r.json")))["results"].toArray().size(),
                 statuses.size());
        QCOMPARE(scratch.names(), QStringList({"r.csv", "r.json"}));
        QTRY_VERIFY_WITH_TIMEOUT(!is_alive(worker), 60'000);
    }

    void a_failed_process_leaves_the_earlier_output_data() {
        QTest::addColumn<QString>("fault");
        QTest::newRow("crash") << "crash:invert_rows";
        QTest::newRow("lost") << "skip:invert_rows";
        QTest::newRow("wrong") << "idle:invert_rows";
    }
    void a_failed_process_leaves_the_earlier_output() {
        QFETCH(QString, fault);
        const Scratch scratch;
        const QString input = scratch.write("in.npy", blob_sinogram(13, even_degrees(7, 180), 6));
        Program run({"process", "dfi", input, scratch.write("out.npy", "earlier"), "--set", "center=6"},
                    with_fault(fault));
        VERIFY_STATUS(run, 1);
        QCOMPARE(read_file(scratch.path("out.npy")), "earlier");
        QCOMPARE(scratch.names(), QStringList({"in.npy", "out.npy"}));
    }

    void a_broken_driver_is_named_and_the_others_work() {
        const Scratch scratch;
        scratch.write("broken.icd", broken_driver().toUtf8());
        scratch.write("missing.icd", "libmissing.so\n");
        scratch.write("pocl.icd", read_file("/etc/OpenCL/vendors/pocl.icd"));
        Program run = quick_run(QString("flops") + small_flops, {{"OCL_ICD_VENDORS", scratch.path()}});
        VERIFY_STATUS(run, 0);
        QCOMPARE(statuses_of(run.rows()), QStringList({"ok scored", "ok scored"}));
        VERIFY_CONTAINS(run.errors(), "broken.icd) is broken");
        VERIFY_CONTAINS(run.errors(), "missing.icd) cannot be loaded");
    }

    void a_driver_that_hangs_while_enumerating_is_named_and_the_others_work() {
        const Scratch scratch;
        scratch.write("hung.icd", broken_driver().toUtf8());
        scratch.write("pocl.icd", read_file("/etc/OpenCL/vendors/pocl.icd"));
        Program run = quick_run(QString("flops --timeout 10") + small_flops,
                                {{"OCL_ICD_VENDORS", scratch.path()}, {"RIDGELINE_FAULT", "hang"}});
        QCOMPARE(statuses_of(run.rows()), QStringList({"ok scored", "ok scored"}));
        VERIFY_CONTAINS(run.errors(), "hung.icd) is broken, and was left out: no result after 10 s");
    }

    void a_kernels_own_work_group_limit_is_kept() {
        ONLY_AS_SLOW_TEST();
        Program run = quick_run("mri-q memory --case q,read --set mri-q.size=3 --set spiral=5 --set memory.size=4K",
                                with_fault("gpu,narrow"));
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.rows().size(), 2U);
        for (const Row& row : run.rows())
            VERIFY_CONTAINS(row["status"] + row["message"], QRegularExpression("^ok|^unsupported.*allows it 16"));
    }

    void a_cache_that_is_reported_too_small_does_not_shrink_the_buffers() {
        Program run = quick_run("memory --case triad", with_fault("small,modest"));
        VERIFY_CONTAINS(run.rows().at(0)["message"], "cut from 256 MiB");
    }

    void vkfft_takes_tables_where_the_devices_cosine_is_coarse() {
        Program run = quick_run("fft-filter --set fft=vkfft --set width=50 --set height=1", with_fault("coarse"));
        VERIFY_CONTAINS(run.errors(), "coarsened");
        QCOMPARE(statuses_of(run.rows()), QStringList("ok scored"));
    }

    void clfft_gets_no_score_when_its_kernels_do_not_build() {
        Program run = quick_run(QString("dfi --set fft=clfft,vkfft") + small_dfi, with_fault("refuse:clfft"));
        QCOMPARE(statuses_of(run.rows()), QStringList({"error", "ok scored"}));
        VERIFY_CONTAINS(run.rows()[0]["message"], "clfft");
    }

    void vkfft_falls_back_on_clfft_only_when_the_choice_is_auto() {
        Environment environment = with_comma_locale(); // which clFFT would write into its kernels
        environment.insert(with_fault("idle:VkFFT_main"));
        Program run = quick_run(QString("dfi --set method=linear --set fft=auto,vkfft") + small_dfi, environment);
        QCOMPARE(statuses_of(run.rows()), QStringList({"ok scored", "wrong"}));
        QCOMPARE(parse_pairs(run.rows()[0]["params"])["fft"], "clfft");
        VERIFY_CONTAINS(run.rows()[0]["message"], "VkFFT fails its self-test");
    }

    void prints_and_false_event_times_do_not_reach_the_results_data() {
        QTest::addColumn<QString>("fault");
        QTest::newRow("backwards") << "events";
        QTest::newRow("too long") << "eons";
    }
    void prints_and_false_event_times_do_not_reach_the_results() {
        QFETCH(QString, fault);
        Program run = quick_run(QString("dfi") + small_dfi, with_fault("trace," + fault));
        QCOMPARE(statuses_of(run.rows()), QStringList("ok scored"));
        VERIFY_CONTAINS(run.errors(), "driver: launch grid_columns");
        VERIFY_CONTAINS(run.rows()[0]["message"], "stages were timed on the host");
        QVERIFY(parse_pairs(run.rows()[0]["stages"])["grid-columns"].toDouble() > 0);
    }

    void a_damaged_cache_is_rebuilt() {
        const Scratch scratch;
        const Environment environment = with_fresh_home(scratch);
        const auto tunes = [&] {
            Program run = quick_run(QString("dfi") + small_dfi, environment);
            return run.status() == 0 ? (run.rows().at(0)["stages"].contains("tune=") ? "tuned" : "cached") : "failed";
        };
        QCOMPARE(tunes(), "tuned");
        QCOMPARE(tunes(), "cached");
        for (QDirIterator files(scratch.path("ridgeline"), QDir::Files, QDirIterator::Subdirectories); files.hasNext();)
            QVERIFY(QFile::resize(files.next(), 50));
        QCOMPARE(tunes(), "tuned");
        QCOMPARE(tunes(), "cached");
    }

    void a_home_that_cannot_be_written_costs_only_the_history() {
        const Scratch scratch;
        const QString blocked = scratch.write("file", "") + "/home"; // permissions would not stop root
        Program run =
            quick_run("transfer --case launch-latency", {{"XDG_CACHE_HOME", blocked}, {"XDG_DATA_HOME", blocked}});
        VERIFY_STATUS(run, 0);
        QCOMPARE(statuses_of(run.rows()), QStringList("ok scored"));
        VERIFY_CONTAINS(run.errors(), "not kept in the history");
    }

    void two_runs_at_once_share_a_cold_cache_and_a_history() {
        const Scratch scratch;
        Program one = quick_run(QString("dfi") + small_dfi, with_fresh_home(scratch));
        Program other = quick_run(QString("dfi") + small_dfi, with_fresh_home(scratch));
        QCOMPARE(statuses_of(one.rows()) + statuses_of(other.rows()), QStringList({"ok scored", "ok scored"}));
        QCOMPARE(QDir(scratch.path("data/ridgeline/history")).entryList(QDir::Files | QDir::Hidden).size(), 2);
        Program later = quick_run(QString("dfi") + small_dfi, with_fresh_home(scratch));
        QCOMPARE(statuses_of(later.rows()), QStringList("ok scored"));
        QVERIFY(!later.rows()[0]["stages"].contains("tune="));
    }

    void a_disk_that_fills_ends_the_run_with_whole_rows_in_the_file() {
        const Scratch scratch;
        Program run = limited(RLIMIT_FSIZE, 1024,
                              QProcess::splitCommand(u"run mri-q --device host --preset quick --set size=3 "
                                                     "--set spiral=1,2,3,4,5,6,7,8,9")
                                  << "--csv" << scratch.path("r.csv"));
        VERIFY_STATUS(run, 2);
        VERIFY_CONTAINS(run.errors(), "r.csv: it cannot be written");
        const QStringList statuses = statuses_of(parse_csv(read_file(scratch.path("r.csv"))));
        QVERIFY(!statuses.isEmpty() && statuses.size() < 9 && statuses.count("ok scored") == statuses.size());
        QCOMPARE(scratch.names(), QStringList("r.csv"));
    }

    void a_disk_that_fills_leaves_the_earlier_output() {
        const Scratch scratch;
        const QString input = scratch.write("in.npy", blob_sinogram(32, even_degrees(20, 180), 16));
        Program run = limited(
            RLIMIT_FSIZE, 1024,
            {"process", "dfi", input, scratch.write("out.tif", "earlier"), "--device", "host", "--set", "center=16"});
        VERIFY_STATUS(run, 2);
        VERIFY_CONTAINS(run.errors(), "out.tif: ");
        QCOMPARE(read_file(scratch.path("out.tif")), "earlier");
        QCOMPARE(scratch.names(), QStringList({"in.npy", "out.tif"}));
    }

    void a_file_past_a_limit_is_refused_under_a_memory_cap_data() {
        QTest::addColumn<QString>("benchmark");
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("header");
        QTest::addColumn<qint64>("bytes");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* benchmark, const char* name, const QByteArray& header, qint64 bytes,
                            const char* message) {
            QTest::newRow(name) << benchmark << name << header << bytes << message;
        };
        const auto cloud = [](qint64 points) {
            return "ply\nformat binary_little_endian 1.0\nelement vertex " + QByteArray::number(points) +
                   "\nproperty char x\nproperty char y\nproperty char z\nend_header\n";
        };
        row("convolution", "large.pgm", "P5 16384 16384 255\n", 1LL << 28, "needs 3 GiB of memory");
        row("convolution", "huge.pgm", "P5 65536 32768 255\n", 1LL << 31, "2 GiB cannot be mapped into memory");
        row("convolution", "huge.npy", npy_array("|u1", "65536, 32768", ""), 1LL << 31, "past the limit of 2^31");
        row("fft-filter", "large.npy", npy_array("<f8", "16384, 16384", ""), 1LL << 31, "needs 3 GiB of memory");
        row("convolution", "tile.tif", tiff_with_a_vast_tile(), 30'000, "blocks of 1 GiB");
        row("octree", "large.ply", cloud(1LL << 26), 3LL << 26, "needs 3 GiB of memory");
        row("octree", "tight.ply", cloud(1LL << 24), 3LL << 24, "needs 1 GiB of memory");
        row("octree", "huge.ply", cloud(1LL << 29), 3LL << 29, "past the limit of 268435456");
        row("dfi", "wide.npy", npy_array("<f4", "8, 16385", ""), 8LL * 16385 * 4, "rows of 2 to 16384");
        row("dfi", "scan.npy", npy_array("<f4", "8, 16384", ""), 8LL * 16384 * 4, "of host memory");
        row("mri-tv", "coils.npy", npy_array("<c8", "32, 1024, 1024", ""), 1LL << 28, "of host memory");
        row("mri-q", "voxels.bin", little_endian<qint32>({1, 1 << 26}), 20 + (12LL << 26), "of host memory");
    }
    void a_file_past_a_limit_is_refused_under_a_memory_cap() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("the address sanitizer reserves terabytes");
#endif
        QFETCH(QString, benchmark);
        QFETCH(QString, name);
        QFETCH(QByteArray, header);
        QFETCH(qint64, bytes);
        QFETCH(QString, message);
        const Scratch scratch;
        QVERIFY(QFile::resize(scratch.write(name, header), header.size() + bytes)); // a hole, which takes no disk
        const QString output = scratch.path(benchmark == "octree" ? "out.csv" : "out.npy");
        Program run =
            limited(RLIMIT_AS, 1U << 30U, {"process", benchmark, scratch.path(name), output, "--device", "host"});
        QVERIFY(run.status() > 0);
        VERIFY_CONTAINS(run.errors(), message);
        QCOMPARE(scratch.names(), QStringList(name));
    }

    void a_plugin_for_another_api_or_cut_off_is_passed_over() {
        const Scratch scratch;
        const QByteArray plugin = read_file(ridgeline::Catalog::installed().find("flops").path);
        scratch.write("later.so", QByteArray(plugin).replace(RIDGELINE_PLUGIN_IID, "ridgeline.Benchmark/9"));
        scratch.write("cut.so", plugin.left(plugin.size() / 2));
        Program run = quick_run(QString("flops") + small_flops, {{"RIDGELINE_PLUGIN_PATH", scratch.path()}});
        QCOMPARE(statuses_of(run.rows()), QStringList({"ok scored", "ok scored"}));
        VERIFY_CONTAINS(run.errors(), "later.so was passed over: it is built for ridgeline.Benchmark/9");
        VERIFY_CONTAINS(run.errors(), "cut.so was passed over");
    }

    void a_plugin_that_cannot_be_loaded_costs_its_own_rows() {
        const Scratch scratch;
        QByteArray plugin = read_file(ridgeline::Catalog::installed().find("flops").path);
        scratch.write("flops.so", plugin.replace("libridgeline-sdk.so", "libridgeline-old.so"));
        Program run = quick_run("flops dfi" + both_, {{"RIDGELINE_PLUGIN_PATH", scratch.path()}});
        VERIFY_STATUS(run, 1);
        QCOMPARE(statuses_of(run.rows()), QStringList({"error", "error", "ok scored"}));
        VERIFY_CONTAINS(run.rows()[0]["message"], "libridgeline-old.so");
    }
};

QTEST_GUILESS_MAIN(FaultsTest)
#include "faults_test.moc"
