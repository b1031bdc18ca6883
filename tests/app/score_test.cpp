#include "app/compare/references.h"
#include "app/results/result_reader.h"
#include "app/runner/command_line.h"
#include "app/runner/device_selection.h"
#include "app/runner/found_best.h"
#include "app/runner/runner.h"
#include "app/score/score_card.h"
#include "app/score/score_plan.h"
#include "sdk/base/vendors.h"
#include "tests/support/made_runs.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

#include <QTest>

using namespace ridgeline;
using namespace ridgeline::test;

namespace {

using Change = std::function<void(Result&)>;

ScoreCard card_of(const RunRecord& record, const std::vector<RunRecord>& known = {}) {
    const Scratch folder;
    for (const RunRecord& reference : known)
        folder.write(QString("%1.json").arg(folder.names().size()), reference_file(reference));
    return score_cards(contenders_of(record, {}), References({folder.path()}).contenders()).at(0);
}

RunRecord earlier(RunRecord record) {
    for (Result& row : record.results)
        row.run_id = "earlier";
    return record;
}

Result& row_of(RunRecord& record, const QString& benchmark) {
    return *std::ranges::find(record.results, benchmark, &Result::benchmark);
}

void fail_with(Result& row, Status status) {
    row.fail(status, "the cause");
    row.value = row.low = row.high = std::nullopt;
}

QJsonArray scores_in(const QByteArray& json) {
    return QJsonDocument::fromJson(json).object().value("scores").toArray();
}

} // namespace

class ScoreTest : public QObject {
    Q_OBJECT

private slots:
    void the_total_is_a_geometric_mean_against_the_base_rates() {
        RunRecord record = made_score_run("Made", 1);
        QCOMPARE(card_of(record).total.value_or(0), 100'000.0);
        Result& row = row_of(record, "dfi");
        row.value = row.low = row.high = row.value.value_or(0) * 512;
        const ScoreCard card = card_of(record);
        QCOMPARE(card.total.value_or(0), 200'000.0);
        QCOMPARE(card.groups.size(), 3U);
        QCOMPARE(card.groups[0].points.value_or(0), 100'000.0);
        QCOMPARE(card.groups[2].points.value_or(0), 800'000.0);
    }

    void every_built_in_yardstick_has_a_steady_total_and_no_warning() {
        const References built_in({":/references"});
        QCOMPARE(built_in.problems(), QStringList());
        QVERIFY(std::ranges::any_of(built_in.contenders(), &Contender::yardstick));
        for (const Contender& reference : built_in.contenders()) {
            const ScoreCard card = score_cards({reference}, {}).at(0);
            QVERIFY(card.total);
            if (reference.yardstick) {
                QCOMPARE(card.assessment, ScoreCard::Assessment::unknown);
                QCOMPARE(card.warnings, QStringList());
            }
        }
    }

    void a_processor_without_a_model_number_is_a_yardstick_only_as_the_users_own() {
        const References built_in({":/references"});
        const auto xeon = std::ranges::find_if(built_in.contenders(),
                                               [](const Contender& one) { return one.device.name.contains("Xeon"); });
        QVERIFY(xeon != built_in.contenders().end());
        QVERIFY(!xeon->yardstick);
        const Scratch own;
        QVERIFY(QFile::copy(":/references/xeon-2-cores.json", own.path("mine.json")));
        QVERIFY(References({own.path()}).contenders().at(0).yardstick);
    }

    void a_measured_h100_scores_about_100000() {
        const QString path = public_file("results/h100.json");
        if (path.isEmpty())
            QSKIP("RIDGELINE_TEST_DATA is not set");
        const ScoreCard card = card_of(read_results(path));
        QVERIFY(std::abs(card.total.value_or(0) - 100'000) < 100);
        QCOMPARE(card.peaks.at(0).limit, "66,908 GFLOP/s");
        QCOMPARE(card.warnings, QStringList());
        QVERIFY(!card_of(read_results(public_file("results/h100-quick.csv"))).total);
    }

    void other_work_gives_no_total_data() {
        QTest::addColumn<Change>("change");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* cause, const Change& change) { QTest::addRow("%s", cause) << change << cause; };
        row("wrong", [](Result& one) { fail_with(one, Status::wrong); });
        row("unsupported", [](Result& one) { fail_with(one, Status::unsupported); });
        row("crashed", [](Result& one) {
            fail_with(one, Status::crashed);
            one.params["fft"] = "auto";
        });
        row("not run", [](Result& one) { one.label = "other"; });
        row("another version", [](Result& one) { ++one.version; });
        row("another preset: quick", [](Result& one) { one.preset = Preset::quick; });
        row("other settings: size=512", [](Result& one) { one.params["size"] = "512"; });
        row("other settings: size=none", [](Result& one) { one.params.remove("size"); });
        row("other settings: input=scan.h5", [](Result& one) { one.params["input"] = "scan.h5"; });
        row("other settings: fft=clfft", [](Result& one) { one.params["fft"] = "clfft"; });
    }
    void other_work_gives_no_total() {
        QFETCH(Change, change);
        QFETCH(QString, cause);
        RunRecord record = made_score_run("Made", 1);
        change(row_of(record, "dfi"));
        const ScoreCard card = card_of(record);
        QCOMPARE(card.assessment, ScoreCard::Assessment::incomplete);
        QVERIFY(!card.total && card.groups[0].points && !card.groups[2].points);
        VERIFY_CONTAINS(card.groups[2].workloads[0].measured, cause);
        VERIFY_CONTAINS(card.verdict, "dfi slices (" + cause.section(':', 0, 0) + ')');

        const Scratch scratch;
        Program score({"score", scratch.write("run.csv", made_csv(record.results)), "--json", "-"});
        VERIFY_STATUS(score, 1);
        QVERIFY(scores_in(score.output()).at(0)["total"].isNull());
    }

    void a_failed_repeat_gives_no_total() {
        RunRecord record = made_score_run("Made", 1);
        fail_with(record.results.emplace_back(Result(record.results.front())), Status::wrong);
        QVERIFY(!card_of(record).total);
    }

    void says_whether_that_is_normal_data() {
        QTest::addColumn<double>("speed");
        QTest::addColumn<double>("spread");
        QTest::addColumn<QString>("verdict");
        QTest::newRow("normal") << 0.95 << 0.01 << "This is normal for its model: 95% of the 100,000";
        QTest::newRow("slow") << 0.8 << 0.01 << "This is slow for its model: 80% of the 100,000";
        QTest::newRow("fast") << 1.2 << 0.01 << "This is fast for its model: 120% of the 100,000";
        QTest::newRow("noisy") << 0.8 << 0.06 << "too noisy to tell whether this is normal: 9 of the 9";
    }
    void says_whether_that_is_normal() {
        QFETCH(double, speed);
        QFETCH(double, spread);
        QFETCH(QString, verdict);
        const std::vector known{earlier(made_score_run("Made", 1)), made_score_run("Other", 3)};
        VERIFY_CONTAINS(card_of(made_score_run("Made", speed, spread), known).verdict, verdict);
    }

    void nothing_is_normal_without_a_reference_of_its_model() {
        const RunRecord record = made_score_run("Made", 1);
        RunRecord larger = earlier(record);
        larger.devices[0].compute_units = 64;
        for (const RunRecord& reference : {made_score_run("Other", 1), larger, record})
            QCOMPARE(card_of(record, {reference}).assessment, ScoreCard::Assessment::unknown);
    }

    void places_a_device_among_the_references() {
        const ScoreCard card =
            card_of(made_score_run("Made", 0.5), {made_score_run("Slow", 0.01), made_score_run("Fast", 1)});
        QCOMPARE(names_of(card.ranking), QStringList({"Fast (reference)", "Made", "Slow (reference)"}));
        QCOMPARE(card.placing, "It is 2.00× slower than Fast (reference), and 50.0× faster than Slow (reference).");
    }

    void a_shared_device_is_said_once() {
        RunRecord record = made_score_run("Made", 1);
        const QString shared = "another Ridgeline process used this device at the same time";
        for (Result& row : record.results)
            row.notes = {{Severity::warning, shared}};
        QCOMPARE(card_of(record).warnings, QStringList(shared));
    }

    void the_users_references_count_and_a_bad_one_is_named() {
        const Scratch home;
        QDir().mkpath(home.path("ridgeline/references"));
        home.write("ridgeline/references/mine.json", earlier(made_score_run("Made", 1)).to_json());
        const QString bad = home.write("ridgeline/references/torn.json", "{\"format\": 1,");
        Program score(
            {"score", home.write("run.csv", made_csv(made_score_run("Made", 0.5).results)), "--markdown", "-"},
            {{"XDG_DATA_HOME", home.path()}});
        VERIFY_STATUS(score, 0);
        VERIFY_CONTAINS(score.output(), "## Made scores 50,000\n");
        VERIFY_CONTAINS(score.output(), "This is slow for its model: 50% of the 100,000");
        VERIFY_CONTAINS(score.errors(), bad + ": its JSON is damaged");
    }

    void a_reference_keeps_the_scores_and_not_the_machine() {
        RunRecord record = made_score_run("Made", 0.25);
        record.machine.host = "node";
        record.devices[0].uuid = "private-uuid";
        record.results[0].thumbnails = {{"picture", "private-picture"}};
        const Scratch scratch;
        const QString path = scratch.path("made.json");
        QCOMPARE(Program({"score", scratch.write("run.json", record.to_json()), "--as-reference", path}).status(), 0);
        QVERIFY(!read_file(path).contains("private") && !read_file(path).contains("\"node\""));
        QCOMPARE(card_of(read_results(path)).total.value_or(0), 25'000.0);

        record.results.pop_back();
        const QByteArray whole = read_file(path);
        QCOMPARE(Program({"score", scratch.write("run.json", record.to_json()), "--as-reference", path}).status(), 1);
        QCOMPARE(read_file(path), whole);
    }

    void scores_each_device_of_several_files() {
        const Scratch scratch;
        const QStringList command{"score", scratch.write("a.csv", made_csv(made_score_run("A", 1).results)),
                                  scratch.write("b.json", made_score_run("B", 2).to_json()), "--json", "-"};
        Program both(command);
        VERIFY_STATUS(both, 0);
        const QJsonValue second = scores_in(both.output()).at(1);
        QCOMPARE(second["device_id"].toString(), "b");
        QCOMPARE(second["version"].toInt(), ScoreList::current().version);
        QCOMPARE(second["total"].toDouble(), 200'000.0);
        QCOMPARE(second["groups"].toObject().keys(), QStringList({"filters", "pictures", "reconstruction"}));
        QCOMPARE(scores_in(Program(command + QStringList{"--device", "B"}).output()), QJsonArray{second});
        QCOMPARE(Program(command + QStringList{"--device", "nonsense"}).status(), 2);
        QCOMPARE(Program(command + QStringList{"--markdown", "-"}).status(), 2);
        QCOMPARE(Program(command + QStringList{"--csv", command[1]}).status(), 2);
    }

    void a_score_run_is_short_and_has_no_curves() {
        const Plan plan = plan_score(Catalog::installed());
        QCOMPARE(plan.size(), 9 + ScoreList::current().peaks.size());
        QVERIFY(std::ranges::none_of(plan, [](const PlannedCase& one) { return one.request.row.point.has_value(); }));
        QCOMPARE(as_score_command({}, Runner::default_timeout), "ridgeline score");
        QCOMPARE(as_score_command({"RTX 4090"}, 20), "ridgeline score --device 'RTX 4090' --timeout 20");
    }

    void each_workload_knows_the_variant_of_the_h100() {
        Plan plan = plan_score(Catalog::installed());
        start_from_references(plan, References({":/references"}).contenders());
        const auto of_h100 = [](const auto& found) { return found.first.name.contains("H100"); };
        for (const PlannedCase& planned : std::span(plan).last(9))
            QVERIFY2(std::ranges::any_of(planned.found_best, of_h100), qPrintable(planned.request.row.benchmark));
    }

    void a_references_rate_counts_for_its_model_and_its_variant_for_its_architecture() {
        const References references({":/references"});
        const auto asked = [&](const QString& name, const QString& architecture, const QString& size) {
            Plan plan = plan_run(Catalog::installed(), {.benchmarks = {"mri-tv"}, .assignments = {{{}, "size", size}}});
            start_from_references(plan, references.contenders());
            take_found_best(plan.at(0), {.name = name,
                                         .type = DeviceInfo::Type::gpu,
                                         .platform = "NVIDIA CUDA",
                                         .architecture = architecture,
                                         .compute_units = 132});
            return std::pair(plan.at(0).request.known.has_value(), plan.at(0).request.search_from.contains("RESIDENT"));
        };
        QCOMPARE(asked("NVIDIA H100 80GB HBM3", "sm_90", "256"), std::pair(true, true));
        QCOMPARE(asked("NVIDIA H100 80GB HBM3", "sm_90", "128"), std::pair(false, false));
        QCOMPARE(asked("NVIDIA H800", "sm_90", "256"), std::pair(false, true));
        QCOMPARE(asked("NVIDIA L40", "sm_89", "256"), std::pair(false, false));
    }

    void a_device_that_can_run_nothing_is_left_out_unless_it_is_alone() {
        const DeviceInfo old{.id = "old", .obstacle = "OpenCL 1.2 is needed"};
        const DeviceInfo absent{.id = "absent", .obstacle = not_available};
        const std::vector<DeviceInfo> kept = without_unfit({old, absent, {.id = "sound"}});
        QCOMPARE(kept.size(), 2U);
        QCOMPARE(kept[0].id + kept[1].id, "absentsound");
        QCOMPARE(without_unfit({old}).size(), 1U);
    }

    /// It fails when a benchmark's defaults or version have left the list behind.
    void a_measured_device_has_a_total() {
        ONLY_AS_SLOW_TEST();
        const Scratch scratch;
        Program score(
            {"score", "--no-history", "--name", "first, try", "--csv", scratch.path("run.csv"), "--json", "-"});
        VERIFY_STATUS(score, 0);
        const RunRecord from_csv = read_results(scratch.path("run.csv"));
        QCOMPARE(from_csv.name, "first, try");
        const double total = scores_in(score.output()).at(0)["total"].toDouble();
        QCOMPARE(card_of(from_csv).total.value_or(-1), total);
        VERIFY_CONTAINS(score.errors(), " scores " + points_text(total) + '.');
    }

    void a_device_that_times_out_has_none() {
        Program score({"score", "--no-history", "--timeout", "0.001", "--json", "-"});
        VERIFY_STATUS(score, 1);
        QVERIFY(scores_in(score.output()).at(0)["total"].isNull());
        VERIFY_CONTAINS(score.errors(), "has no score");
    }
};

QTEST_GUILESS_MAIN(ScoreTest)
#include "score_test.moc"
