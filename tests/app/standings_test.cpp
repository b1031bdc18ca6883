#include "app/compare/figures.h"
#include "app/compare/standings.h"
#include "app/results/result_reader.h"
#include "app/results/stage_split.h"
#include "tests/support/comparing.h"

#include <QTest>

using namespace ridgeline;
using namespace ridgeline::test;

class StandingsTest : public QObject {
    Q_OBJECT

private slots:
    void an_iteration_holds_no_set_up_data() {
        QTest::addColumn<std::vector<Stage>>("stages");
        QTest::addColumn<double>("seconds");
        using Stages = std::vector<Stage>;
        QTest::newRow("marked") << Stages{{"build", 1, true}, {"sort", 43, true}, {"read", 2, false}, {"sum", 3, false}}
                                << 5.0;
        QTest::newRow("unmarked") << Stages{{"hierarchy", 43}, {"upload", 1}, {"download", 1}, {"trace", 1.2}} << 1.2;
        QTest::newRow("unmarked, on the host") << Stages{{"hierarchy", 43}, {"compute", 90}} << 90.0;
        QTest::newRow("a plugin's own set-up") << Stages{{"sort", 43}, {"download", 1}, {"a", 2}, {"b", 3}} << 5.0;
        QTest::newRow("an iteration that reads") << Stages{{"build", 43}, {"download", 1}, {"read", 2}} << 2.0;
    }
    void an_iteration_holds_no_set_up() {
        QFETCH(std::vector<Stage>, stages);
        QFETCH(double, seconds);
        const RunRecord made{.results = {changed(scored(1), [&](Result& row) { row.stages = stages; })}};
        const RunRecord record = parse_results("run.json", made.to_json());
        const Standings standings(contenders_of(record, {}), std::nullopt);
        QCOMPARE(stage_figure(standings, standings.cases().at(0), false).bars.back().to, seconds);
        QCOMPARE(stage_figure(standings, standings.cases().at(0), true).bars.size(), stages.size());
    }

    void raytraces_hierarchy_is_set_up_in_both_formats() {
        const Scratch scratch;
        Program run({"run", "raytrace", "--preset", "quick", "--no-roof", "--no-history", "--set", "spheres=23",
                     "--set", "width=5", "--set", "height=3", "--csv", scratch.path("r.csv"), "--json",
                     scratch.path("r.json")});
        VERIFY_STATUS(run, 0);
        for (const char* file : {"r.csv", "r.json"}) {
            const StageSplit stages = split_stages(read_results(scratch.path(file)).results.at(0));
            QCOMPARE(stages.set_up.at(0).name, "hierarchy");
            QCOMPARE(stages.iteration.size(), 1U);
            QCOMPARE(stages.iteration[0].name, "trace");
        }
    }

    void only_known_properties_differ() {
        const auto driven = [](const QString& device, const QString& platform, const QString& driver) {
            return changed(scored(1, 0, device), [&](Result& row) {
                row.platform = platform;
                row.driver = driver;
            });
        };
        const RunRecord record{
            .results = {driven("A", "CUDA", "580"), driven("B", "CUDA", "590"), driven("C", "", "")}};
        QStringList marked;
        for (const PropertyRow& row : property_rows(Standings(contenders_of(record, {}), std::nullopt)))
            if (row.differs)
                marked.append(row.label);
        QCOMPARE(marked, QStringList("Driver"));
    }

    void the_mean_takes_shared_cases_and_each_benchmark_once() {
        const auto second = [](Result& row) { row.label = "fp64"; };
        const RunRecord record{.results = {scored(1, 0, "A"), changed(scored(1, 0, "A"), second),
                                           scored(1, 0, "A", "dfi"), scored(1, 0, "A", "lone"), scored(2, 0, "B"),
                                           changed(scored(8, 0, "B"), second), scored(9, 0, "B", "dfi")}};
        const Standings standings(contenders_of(record, {}), std::nullopt);
        QCOMPARE(standings.mean(1).value_or(0), 6.0);
        QCOMPARE(standings.headline(), "B is 6.00× as fast as A");
        VERIFY_CONTAINS(standings.basis(true), "flops (fp32, fp64), dfi (fp32). Left out: lone fp32.");
    }

    void the_command_the_report_and_the_standings_give_one_mean() {
        // Over the cases alone, the mean would be 8.
        const auto named = [](const char* label) { return [label](Result& row) { row.label = label; }; };
        const auto rows = [&](const char* device, double peaks, double workload) {
            return std::vector{scored(peaks, 0, device), changed(scored(peaks, 0, device), named("fp64")),
                               changed(scored(peaks, 0, device), named("int8")), scored(workload, 0, device, "dfi")};
        };
        const RunRecord slow{.results = rows("A", 1, 1)};
        const RunRecord fast{.results = rows("B", 4, 64)};
        const QString truth = "B is 16.0× as fast as A";
        QCOMPARE(Standings({contenders_of(fast, {})[0], contenders_of(slow, {})[0]}, std::nullopt).headline(), truth);
        VERIFY_CONTAINS(Comparing(fast.results, slow.results).program.errors(), truth);
        Comparing run(slow.results, fast.results);
        VERIFY_CONTAINS(run.program.errors(), truth);
        VERIFY_CONTAINS(
            Program({"report", run.scratch.path("base.csv"), run.scratch.path("other.json"), "--html", "-"}).output(),
            truth);
    }

    void the_slowest_device_is_the_baseline() {
        const RunRecord record{.results = {scored(4, 0, "A"), scored(1, 0, "B"), scored(2, 0, "C")}};
        const Standings standings(contenders_of(record, {}), std::nullopt);
        QCOMPARE(standings.baseline(), 1U);
        QCOMPARE(standings.mean(0).value_or(0), 4.0);

        const Scratch scratch;
        const QString path = scratch.write("three.csv", made_csv(record.results));
        QCOMPARE(Program({"compare", path, "--csv", "-"}).rows().at(0)["base_device"], "B");
        Program gated({"compare", path, "--csv", "-", "--fail-on-regression", "5"});
        VERIFY_STATUS(gated, 1);
        QCOMPARE(gated.rows().at(0)["base_device"], "A");
    }

    void leftover_cases_give_no_headline() {
        const auto run = [](const char* device, double value, Preset preset) {
            std::vector<Result> rows;
            for (const char* benchmark : {"transfer", "dfi", "octree"}) {
                Result& row = rows.emplace_back(scored(value, 0, device, benchmark));
                row.preset = preset;
                if (rows.size() > 1)
                    row.params["size"] = json::name_of(preset);
            }
            return rows;
        };
        const RunRecord quick = parse_results("quick.csv", made_csv(run("A", 63, Preset::quick)));
        const RunRecord standard{.results = run("B", 1, Preset::standard)};
        const Standings standings({contenders_of(quick, {})[0], contenders_of(standard, {})[0]}, std::nullopt);
        QVERIFY(!standings.mean(0) && !standings.mean(1));
        QCOMPARE(standings.headline(), "Too few cases are comparable to say which is faster overall");
        VERIFY_CONTAINS(standings.findings().at(0), "different presets (quick and standard)");
        VERIFY_CONTAINS(standings.basis(false), "Only 1 of the 3 cases can be compared, in transfer.");
        Comparing command(quick.results, standard.results);
        VERIFY_CONTAINS(command.program.errors(), standings.headline());
        VERIFY_CONTAINS(command.program.errors(), "different presets");
    }

    void a_short_run_against_a_long_one_has_a_headline() {
        const RunRecord record{.results = {scored(1, 0, "A"), scored(1, 0, "A", "dfi"), scored(1, 0, "A", "octree"),
                                           scored(3, 0, "B", "dfi")}};
        QCOMPARE(Standings(contenders_of(record, {}), std::nullopt).headline(), "B is 3.00× as fast as A");
    }

    void a_size_that_only_passes_the_cache_is_the_same_work() {
        const auto read = [](const char* device, const char* size, const char* benchmark = "memory") {
            return changed(scored(1, 0, device, benchmark), [&](Result& row) { row.params["size"] = size; });
        };
        QVERIFY(same_work(read("GPU", "1GiB"), read("CPU", "4GiB")));
        QVERIFY(!same_work(read("GPU", "1GiB"), read("CPU", "16MiB")));
        QVERIFY(!same_work(read("GPU", "1GiB"), read("GPU", "256MiB")));
        QVERIFY(!same_work(read("GPU", "1GiB", "transfer"), read("CPU", "4GiB", "transfer")));
        QVERIFY(
            !same_work(read("GPU", "1GiB"), changed(read("CPU", "4GiB"), [](Result& row) { row.swept = row.params; })));
        QVERIFY(!same_work(read("GPU", "1GiB"), changed(read("CPU", "256MiB"), [](Result& row) {
                               row.notes = {
                                   {Severity::warning,
                                    "the device's cache of 384 MiB may serve much of this; set a larger size"}};
                           })));
    }

    void a_lead_is_claimed_only_beyond_the_noise() {
        const auto headline = [](int benchmarks, double spread, std::size_t baseline) {
            RunRecord record;
            for (int index = 0; index < benchmarks; ++index)
                for (const auto& [value, device] : {std::pair{1.0, "A"}, {1.1, "B"}})
                    record.results.push_back(scored(value, spread, device, QString::number(index)));
            return Standings(contenders_of(record, {}), baseline).headline();
        };
        for (const std::size_t baseline : {0, 1}) {
            QCOMPARE(headline(1, 0.04, baseline), "B is 1.10× as fast as A");
            QCOMPARE(headline(1, 0.08, baseline), "B leads A by 1.10×, which is within the noise");
            QCOMPARE(headline(4, 0.08, baseline), "B is 1.10× as fast as A");
        }
    }

    void of_two_that_are_level_the_summary_speaks_of_the_charted_one() {
        const RunRecord record{.results = {scored(1, 0.001, "A", "flops"), scored(1, 0.001, "A", "dfi"),
                                           scored(1.2, 0.001, "B", "flops"), scored(0.8, 0.001, "B", "dfi")}};
        const Standings against_a(contenders_of(record, {}), 0);
        QCOMPARE(against_a.headline(), "B is level with A overall");
        QCOMPARE(against_a.findings(), QStringList("It does best at flops (1.20×) and worst at dfi (0.800×)."));
        const Standings against_b(contenders_of(record, {}), 1);
        QCOMPARE(against_b.headline(), "A is level with B overall");
        QCOMPARE(against_b.findings(), QStringList("It does best at dfi (1.25×) and worst at flops (0.833×)."));
    }

    void two_runs_of_a_device_name_it_once_and_share_its_roof() {
        const auto standings_with = [](const QString& driver, const auto& verify) {
            const RunRecord before{.results = {scored(1)}};
            const RunRecord after{.results = {changed(scored(2), [&](Result& row) { row.driver = driver; })}};
            Contenders both{contenders_of(before, "before")[0], contenders_of(after, "after")[0]};
            both[0].device.driver = "580";
            both[0].roof.rates["fp32"] = 1;
            both[1].roof.rates["fp32"] = 2;
            verify(Standings(both, std::nullopt));
        };
        standings_with("580", [](const Standings& standings) {
            QCOMPARE(standings.headline(), "GPU: after is 2.00× as fast as before");
            QCOMPARE(standings.findings(), QStringList());
        });
        standings_with("590", [](const Standings& standings) {
            QCOMPARE(standings.headline(), "GPU: 590 is 2.00× as fast as 580");
            QCOMPARE(standings.findings(), QStringList("It has 2.00× the fp32 arithmetic."));
        });
    }
};

QTEST_GUILESS_MAIN(StandingsTest)
#include "standings_test.moc"
