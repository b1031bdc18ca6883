// The roofline, theoretical peaks and cache levels, on made-up rows.

#include "app/compare/figures.h"
#include "app/results/levels.h"
#include "app/results/result_reader.h"
#include "app/results/roof_history.h"
#include "app/results/roofline.h"
#include "app/runner/run_ledger.h"
#include "sdk/base/theoretical_peak.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

#include <QTest>

using namespace ridgeline;

namespace {

/// Sizes double from `first` on.
std::vector<Result> curve_of(const QString& unit, const std::vector<double>& values, double first = 4096,
                             double step = 2) {
    std::vector<Result> rows;
    for (const double value : values) {
        rows.push_back({.value = value, .unit = unit, .point = Point{unit, "size", first, true, true}});
        first *= step;
    }
    return rows;
}

QString levels_of(const std::vector<Result>& rows, const QString& curve = "ns",
                  DeviceInfo::Type type = DeviceInfo::Type::gpu, quint64 reported_cache = 0) {
    QStringList titles;
    for (const Level& level : find_levels(rows, {{.type = type, .global_cache = reported_cache}}))
        if (level.curve == curve)
            titles.append(QString("%1 %2").arg(level.title()).arg(level.value));
    return titles.join(", ");
}

const std::vector<double> processor_latencies{1.3, 1.3, 1.3, 1.4, 4, 4, 4.6, 8, 14, 15, 16, 18, 45, 110, 125, 140, 170};

/// As measured on an H100, whose L2 holds 50 MB and whose bus carries 3,352 GB/s.
std::vector<Result> h100_curves() {
    std::vector<Result> rows =
        curve_of("ns", {20, 20, 20, 20, 21, 21, 94, 144, 144, 144, 144, 144, 144, 268, 342, 348, 348});
    std::ranges::copy(curve_of("GB/s", {31600, 31600, 31600, 31600, 31700, 31700, 25500, 27100, 20300, 11700, 9520,
                                        8640, 8340, 8150, 4040, 3280, 3210}),
                      std::back_inserter(rows));
    return rows;
}

constexpr qint64 day = 86400;

} // namespace

class LimitsTest : public QObject {
    Q_OBJECT

private slots:
    void the_longer_of_the_two_times_is_the_bound() {
        const Roof roof{{}, {{"fp32", 100}, {"memory", 20}}};
        QCOMPARE(roof.ridge_point().value_or(0), 5.0);
        Result row{.seconds = 2, .flops = 40e9, .bytes = 10e9};
        place_under_roof(row, roof, "fp32");
        QCOMPARE(limit_text(row), "25% of memory roof");
        row.flops = 150e9;
        place_under_roof(row, roof, "fp32");
        QCOMPARE(limit_text(row), "75% of compute roof");
    }

    void work_on_matrix_units_has_their_roof() {
        const Roof roof{{}, {{"fp64", 100}, {"matrix-fp64", 200}, {"matrix-int8", 900}, {"memory", 20}}};
        Result row{.seconds = 2, .flops = 150e9, .bytes = 1e9};
        place_under_roof(row, roof, "matrix-fp64");
        QCOMPARE(limit_text(row), "75% of compute roof");
        row.kernels = "native";
        place_under_roof(row, roof, "matrix-fp64");
        QCOMPARE(limit_text(row), "38% of compute roof");
        VERIFY_CONTAINS(roof.summary(), "matrix-int8 900.0 GIOP/s");
    }

    void the_chart_has_a_roof_for_each_speed_of_the_matrix_units() {
        Contender device;
        device.roof.rates = {
            {"fp32", 60}, {"matrix-fp16", 800}, {"matrix-bf16", 790}, {"matrix-int8", 1500}, {"memory", 3}};
        const Figure figure = roofline_figure({device});
        QCOMPARE(figure.notes.size(), 2U);
        QCOMPARE(figure.notes[0].text, "matrix bf16, fp16");
        QCOMPARE(figure.notes[0].place.y(), 800.0);
        QCOMPARE(figure.series.back().points.at(1), QPointF(500, 1500));
    }

    void a_missing_roof_leaves_the_row_blank() {
        Result row{.seconds = 2, .flops = 1e9, .bytes = 1e9};
        place_under_roof(row, {{}, {{"fp32", 100}, {"memory", 20}}}, "fp64");
        place_under_roof(row, {{}, {{"fp32", 100}}}, "fp32");
        QVERIFY(row.bound.isEmpty() && !row.roof_share);
    }

    void one_odd_score_does_not_stay_the_roof_data() {
        QTest::addColumn<QList<double>>("scores");
        QTest::addColumn<double>("roof");
        QTest::newRow("false at first") << QList<double>{900, 100, 101} << 101.0;
        QTest::newRow("false at last") << QList<double>{100, 101, 900} << 101.0;
        QTest::newRow("busy at first") << QList<double>{40, 100} << 100.0;
        QTest::newRow("busy at last") << QList<double>{100, 40} << 100.0;
        QTest::newRow("slower for good") << QList<double>{100, 100, 100, 100, 100, 100, 70, 71, 72} << 72.0;
    }
    void one_odd_score_does_not_stay_the_roof() {
        QFETCH(QList<double>, scores);
        QFETCH(double, roof);
        const test::Scratch cache;
        const QByteArray usual = qgetenv("XDG_CACHE_HOME");
        qputenv("XDG_CACHE_HOME", QFile::encodeName(cache.path()));
        const auto restore = qScopeGuard([&] { qputenv("XDG_CACHE_HOME", usual); });
        PlannedCase planned{.roof = "fp32"};
        const DeviceInfo& device = planned.request.device = {.id = "gpu", .type = DeviceInfo::Type::gpu};
        RunLedger(Preset::quick, {device}).learn_roof(planned, {.value = 1, .notes = {{.text = shared_device_note}}});
        QVERIFY(!RunLedger(Preset::quick, {device}).has_roof(device, "fp32"));
        for (const double score : scores) {
            RunLedger run(Preset::quick, {device});
            run.learn_roof(planned, {.value = score});
            QCOMPARE_GE(run.record().roofs[0].rates["fp32"], score);
        }
        const RunLedger next(Preset::quick, {device});
        QVERIFY(next.has_roof(device, "fp32"));
        QCOMPARE(next.record().roofs[0].rates["fp32"], roof);

        RoofHistory old;
        old.add("fp32", "flops fp32", roof, 0);
        old.store(device);
        QVERIFY(!next.has_roof(device, "fp32"));
    }

    void runs_of_a_slower_case_do_not_lower_the_roof() {
        RoofHistory history;
        history.add("memory", "write", 30, 0);
        for (int run = 0; run < 9; ++run)
            history.add("memory", "copy", 20, 2 * day);
        QCOMPARE(history.rates()["memory"], 30);
        QVERIFY(!history.is_current("memory", 2 * day)); // nor do they vouch for it
        history.add("memory", "copy", 20, 91 * day);
        QCOMPARE(history.rates()["memory"], 20);
    }

    void a_roof_is_measured_again_sooner_while_it_rests_on_few_scores() {
        RoofHistory history;
        for (const qint64 days : {1, 1, 30}) {
            history.add("fp32", "flops", 100, 0);
            QVERIFY(history.is_current("fp32", days * day));
            QVERIFY(!history.is_current("fp32", days * day + 1));
        }
        QVERIFY(!history.is_current("fp64", 0));
    }

    // The vendors' data sheets give 19.5 and 9.7 TFLOP/s for the A100, and 13.4 for the MI50.
    void the_theoretical_peak_follows_from_the_architecture() {
        const auto peaks = [](const char* architecture, int units, int clock) {
            return theoretical_peaks({.architecture = architecture, .compute_units = units, .clock_mhz = clock});
        };
        QCOMPARE(std::lround(peaks("sm_80", 108, 1410)["fp32"] / 100), 195);
        QCOMPARE(std::lround(peaks("sm_80", 108, 1410)["fp64"] / 100), 97);
        QCOMPARE(std::lround(peaks("gfx906", 60, 1746)["fp32"] / 100), 134);
        QVERIFY(peaks("sm_990", 108, 1410).isEmpty() && peaks("", 8, 3000).isEmpty());
    }

    void a_score_above_the_peak_is_flagged() {
        const DeviceInfo device{.architecture = "sm_90", .compute_units = 1, .clock_mhz = 1000};
        Result row{.value = 128};
        compare_with_peak(row, device, "fp32");
        QCOMPARE(limit_text(row), "50% of peak");
        QCOMPARE(row.message(), "");
        row.value = 260;
        compare_with_peak(row, device, "fp32");
        VERIFY_CONTAINS(row.message(), "above the theoretical peak of 256.0");
    }

    void plateaus_are_named_and_slopes_are_not() {
        QCOMPARE(levels_of(curve_of("ns", processor_latencies)),
                 "L1 to 32 KiB 1.3, L2 to 256 KiB 4, L3 to 8 MiB 15.5, memory 140");
        QCOMPARE(
            levels_of(curve_of("ns", {20, 20, 20, 20, 20, 21, 95, 146, 146, 146, 146, 146, 146, 212, 319, 338, 338})),
            "L1 to 128 KiB 20, L2 to 16 MiB 146, memory 338");
    }

    void bandwidth_takes_its_levels_from_latency() {
        std::vector<Result> rows = curve_of("ns", processor_latencies);
        std::ranges::copy(
            curve_of("GB/s", {200, 200, 200, 200, 125, 125, 125, 110, 100, 100, 100, 100, 60, 25, 25, 25, 25}),
            std::back_inserter(rows));
        QCOMPARE(levels_of(rows, "GB/s"), "L1 to 32 KiB 200, L2 to 256 KiB 125, L3 to 8 MiB 100, memory 25");
    }

    void memory_lies_past_every_cache() {
        const std::vector<Level> levels = find_levels(h100_curves(), {{.global_cache = 4 << 20}});
        QCOMPARE(levels.back().name, "memory");
        QCOMPARE(levels.back().first_bytes, 128 << 20);
        QCOMPARE(levels.back().value, 2 / (1.0 / 3280 + 1.0 / 3210));
    }

    // One work-item may reach only a part of the cache that all of them share.
    void memory_lies_past_the_reported_cache_too() {
        const auto last_level = [](quint64 mebibytes) {
            return levels_of(curve_of("ns", processor_latencies), "ns", DeviceInfo::Type::cpu, mebibytes << 20U)
                .section(", ", -1);
        };
        QCOMPARE(last_level(8), "memory 140");
        QCOMPARE(last_level(36), "memory 170");
        QCOMPARE(last_level(105), "L3 to 8 MiB 15.5");
    }

    void a_stored_runs_levels_are_found_again_for_each_node() {
        RunRecord record{.levels = {{.name = "memory", .value = 3620}}, .nodes = {{.host = "a"}, {.host = "b"}}};
        for (const auto& [host, factor] : {std::pair{"a", 1}, {"b", 2}})
            for (Result row : h100_curves()) {
                row.host = host;
                row.device = row.benchmark = row.label = "name";
                row.status = Status::ok;
                row.low = row.high = row.value = factor * row.value.value_or(0);
                record.results.push_back(row);
            }
        QStringList found;
        for (const Level& level : parse_results("run.json", record.to_json()).levels)
            if (level.name == "memory" && level.unit == "GB/s")
                found.append(QString("%1 %2").arg(level.host).arg(std::lround(level.value)));
        QCOMPARE(found.join(", "), "a 3245, b 6489");
    }

    void the_stored_h100_reads_its_memory_no_faster_than_its_bus() {
        const QString path = test::public_file("results/h100.json");
        if (path.isEmpty())
            QSKIP("RIDGELINE_TEST_DATA does not hold it");
        const Level memory = read_results(path).levels.back();
        QCOMPARE(memory.curve + ' ' + memory.name, "read-span memory");
        QCOMPARE(std::lround(memory.value), 3246);
    }

    void each_curve_of_a_long_sweep_has_its_own_levels() {
        std::vector<Result> rows;
        for (int sweep = 1; sweep <= 2000; ++sweep)
            for (Result row : curve_of("ns", {1.0 * sweep, 1.0 * sweep, 9.0 * sweep, 9.0 * sweep})) {
                row.swept["hops"] = QString::number(sweep);
                rows.push_back(row);
            }
        const std::vector<Level> levels = find_levels(rows, {});
        QCOMPARE(levels.size(), 4000U);
        QCOMPARE(levels.back().value, 18000);
    }

    void a_processors_address_translation_makes_no_cache() {
        const auto rows = curve_of("ns", {2, 2, 2, 2, 5, 5, 9, 20, 20, 20, 60, 170, 170, 170, 260, 330, 340});
        QCOMPARE(levels_of(rows, "ns", DeviceInfo::Type::cpu),
                 "L1 to 32 KiB 2, L2 to 128 KiB 5, L3 to 2 MiB 20, memory 260");
    }

    void noise_makes_no_levels() {
        std::vector<Result> rows = curve_of("ns", {1, 1, 2, 2, 1, 1, 9, 9});
        QCOMPARE(levels_of(rows), "L1 to 128 KiB 1, L2 to 512 KiB 9");
        for (Result& row : rows) {
            row.low = 0.8 * *row.value;
            row.high = 1.2 * *row.value;
        }
        QCOMPARE(levels_of(rows), "");
    }

    void a_curve_that_may_have_missed_a_cache_names_none() {
        QCOMPARE(levels_of(curve_of("ns", {4, 4, 4, 15, 15, 15}, 65536)), "");
        QCOMPARE(levels_of(curve_of("ns", {1, 1, 4, 15, 15, 120}, 4096, 8)), "");
    }
};

QTEST_GUILESS_MAIN(LimitsTest)
#include "limits_test.moc"
