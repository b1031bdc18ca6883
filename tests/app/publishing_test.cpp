#include "app/compare/device_names.h"
#include "app/compare/figures.h"
#include "app/report/value_table.h"
#include "app/results/result_reader.h"
#include "app/results/run_summary.h"
#include "tests/support/made_runs.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

#include <QTest>
#include <QXmlStreamReader>

using namespace ridgeline;
using namespace ridgeline::test;

namespace {

/// Nothing, unless the file is well-formed.
QStringList texts_in(const QByteArray& svg) {
    QXmlStreamReader xml(svg);
    QStringList texts;
    while (!xml.atEnd())
        if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"text" &&
            xml.namespaceUri() == u"http://www.w3.org/2000/svg")
            texts.append(xml.readElementText());
    return xml.hasError() ? QStringList() : texts;
}

} // namespace

class PublishingTest : public QObject {
    Q_OBJECT

private slots:
    void a_device_has_the_name_on_its_box_data() {
        QTest::addColumn<QString>("platform");
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("shown");
        const auto row = [](const char* platform, const char* name, const char* shown) {
            QTest::addRow("%s", name) << platform << name << shown;
        };
        const char* pocl = "Portable Computing Language";
        row(pocl, "pthread-skylake-avx512-Intel(R) Xeon(R) Gold 6248 CPU @ 2.50GHz", "Xeon Gold 6248, PoCL");
        row(pocl, "cpu-znver3-AMD EPYC 7763 64-Core Processor", "EPYC 7763, PoCL");
        row(pocl, "cpu-haswell-13th Gen Intel(R) Core(TM) i7-13700K", "Core i7-13700K, PoCL");
        row(pocl, "pthread-haswell-Intel(R) Xeon(R) CPU E5-2680 v4 @ 2.40GHz", "Xeon E5-2680 v4, PoCL");
        row(pocl, "pthread-cortex-a72", "cortex-a72, PoCL");
        row("NVIDIA CUDA", "NVIDIA H100 80GB HBM3", "H100 80GB HBM3");
        row("NVIDIA CUDA", "NVIDIA GeForce RTX 4090", "RTX 4090");
        row("rusticl", "AMD Radeon RX 6800 (radeonsi, navi21, LLVM 19.1.7)", "Radeon RX 6800, rusticl");
        row("Intel(R) OpenCL Graphics", "Intel(R) Arc(TM) A770 Graphics", "Arc A770 Graphics");
        row("Intel(R) OpenCL Graphics", "Intel(R) UHD Graphics 630", "Intel UHD Graphics 630");
        row("AMD Accelerated Parallel Processing", "gfx1030", "gfx1030");
    }
    void a_device_has_the_name_on_its_box() {
        QFETCH(QString, platform);
        QFETCH(QString, name);
        QFETCH(QString, shown);
        QCOMPARE(short_device_name({.name = name, .platform = platform}), shown);
    }

    void every_command_uses_the_name_that_the_user_gave() {
        const Scratch scratch;
        const Environment home{{"XDG_CONFIG_HOME", scratch.path()}};
        RunRecord record = made_score_run("Made", 1);
        for (Result& row : record.results)
            row.device_id = "0123456789ab";
        const QString path = scratch.write("run.csv", made_csv(record.results));
        QCOMPARE(Program({"devices", "--rename", "0123456789ab=Büro, left = 1"}, home).status(), 0);
        for (const QStringList& command : {QStringList{"score", path, "--device", "left"},
                                           {"compare", path, path},
                                           {"chart", path},
                                           {"report", path, "--html", "-"}})
            VERIFY_CONTAINS(Program(command, home).output(), "Büro, left = 1");
        QCOMPARE(Program({"devices", "--rename", "0123456789ab="}, home).status(), 0);
        VERIFY_CONTAINS(Program({"score", path}, home).output(), "Made scores");

        QCOMPARE(Program({"devices", "--rename", "cpu=Mine"}, home).status(), 0);
        VERIFY_CONTAINS(Program({"devices", "--json"}, home).output(), R"("shown_as": "Mine")");
        QCOMPARE(Program({"devices", "--rename", "Mine"}, home).status(), 2);
    }

    void identical_cards_are_told_apart_by_their_numbers() {
        Contenders cards{{.device = {.id = "a", .name = "NVIDIA H200", .device_index = 0}},
                         {.device = {.id = "b", .name = "NVIDIA H200", .device_index = 2}}};
        introduce(cards);
        QCOMPARE(cards[0].name + ", " + cards[1].name, "H200 #1, H200 #3");
        cards[1].device.device_index = 0;
        introduce(cards);
        QCOMPARE(cards[1].name, "H200 · b");
    }

    void a_stored_runs_summary_keeps_the_cards_numbers() {
        RunRecord record{.devices = {{.id = "a"}, {.id = "b", .device_index = 1}},
                         .results = {made_row("H200", "dfi", "slices", 2), made_row("H200", "dfi", "slices", 3)}};
        record.results[0].device_id = "a";
        record.results[1].device_id = "b";
        const RunRecord outline = json::read<RunSummary>(json::write(RunSummary::of(record)).toObject()).outline();
        Contenders cards = contenders_of(outline, {});
        introduce(cards);
        QCOMPARE(cards.at(0).name + ", " + cards.at(1).name, "H200 #1, H200 #2");
    }

    void a_value_chart_has_bars_from_zero_with_the_best_first() {
        RunRecord record{.results = {made_row("A", "dfi", "slices", 2), made_row("B", "dfi", "slices", 600),
                                     made_row("C", "dfi", "slices", 50), made_row("D", "dfi", "slices", 1),
                                     made_row("E", "other", "case", 1)}};
        record.results[2].params["size"] = "9";
        record.results[3].status = Status::wrong;
        Contenders devices = contenders_of(record, {});
        introduce(devices);
        const Figure figure = value_figure(devices, record.results[0]);
        QCOMPARE(figure.bars.size(), 3U);
        QVERIFY(!figure.x.logarithmic && figure.bars[0].from == 0 && figure.bars[0].to == 600);
        QStringList rows;
        for (std::size_t index = 0; index < figure.notes.size(); ++index)
            rows.append(figure.y.ticks.at(index).second + ": " + figure.notes[index].text);
        QCOMPARE(rows, QStringList({"B: 600.0 GB/s", "C: 50.00 GB/s (other settings)", "A: 2.000 GB/s", "D: wrong"}));
        QCOMPARE(
            value_table(devices, cases_of(devices)).rows.at(0),
            QStringList({"dfi slices", "GB/s", "2.000", "600.0", "50.00 GB/s (other settings)", "wrong", "not run"}));

        for (Result& row : record.results)
            row.unit = "ns";
        QCOMPARE(value_figure(devices, record.results[0]).bars.at(0).to, 2.0);
    }

    void chart_writes_an_svg_file_of_its_own() {
        const Scratch scratch;
        const QString one = scratch.write("a.csv", made_csv(made_score_run("<A> & \x01", 1).results));
        const QString two = scratch.write("b.json", made_score_run("B", 0.5).to_json());
        const QStringList totals = texts_in(Program({"chart", one, two, "--svg", "-"}).output());
        QVERIFY(totals.contains("<A> &  ") && totals.contains("B") && totals.contains("50,000"));
        const QStringList cases =
            texts_in(Program({"chart", one, two, "--case", "dfi,mri-q/q", "--svg", "-"}).output());
        QVERIFY(cases.contains("dfi slices") && cases.contains("mri-q q") && !cases.contains("octree build"));
        QCOMPARE(Program({"chart", one, two, "--csv", "-"}).rows().at(1)["Total"], "50000");
        QCOMPARE(Program({"chart", one, "--case", "nonsense"}).status(), 2);
        QCOMPARE(Program({"chart", one, "--svg", one}).status(), 2);
        Program unscored({"chart", scratch.write("c.csv", made_csv({made_row("C", "dfi", "slices", 1)}))});
        VERIFY_STATUS(unscored, 2);
        VERIFY_CONTAINS(unscored.errors(), "--case");
    }

    void a_tables_cells_stay_text() {
        const TextTable table{{"Name", "Value"}, {{"=1+1", "-2.5"}, {"a|b\n[c](http://d) @e", "10 GB/s"}}};
        QCOMPARE(table.to_csv(), "Name,Value\r\n'=1+1,-2.5\r\n\"a|b\n[c](http://d) @e\",10 GB/s\r\n");
        QCOMPARE(table.to_tabbed(), "Name\tValue\n'=1+1\t-2.5\na|b [c](http://d) @e\t10 GB/s\n");
        QCOMPARE(table.to_markdown(), "| Name | Value |\n|---|--:|\n| =1+1 | -2.5 |\n"
                                      R"(| a\|b \[c\](http\://d) \@e | 10 GB/s |)"
                                      "\n");
        const Scratch scratch;
        table.save(scratch.path("table.md"));
        QCOMPARE(read_file(scratch.path("table.md")), table.to_markdown().toUtf8());
    }

    void the_report_opens_with_the_card_when_there_is_one() {
        const Scratch scratch;
        const auto start = [&](const RunRecord& record) {
            const QString page =
                Program({"report", scratch.write("run.json", record.to_json()), "--html", "-"}).output();
            return page.section("<body>\n", 1).section('\n', 0, 0);
        };
        RunRecord record = made_score_run("Made", 1);
        QCOMPARE(start(record), "<section><h2>Made scores 100,000</h2>");
        record.results.pop_back();
        QCOMPARE(start(record), "<h1>Made</h1>");
    }

    void a_csv_says_what_kind_of_run_it_was() {
        Program run = quick_run("transfer --case launch-latency --name =nightly");
        VERIFY_STATUS(run, 0);
        QVERIFY(run.output().split('\r').front().contains(",notes,preset,name"));
        const RunRecord record = parse_results("run.csv", run.output());
        QCOMPARE(record.name, "=nightly");
        QVERIFY(record.results.at(0).preset == Preset::quick);
    }

    void an_older_json_file_gives_its_rows_its_preset() {
        const QString stored = QT_TESTCASE_SOURCEDIR "/app/stored/format-1/run.";
        const RunRecord record = read_results(stored + "json");
        QVERIFY(record.results.at(0).preset == record.preset);
        const RunRecord unknown = read_results(stored + "csv");
        QVERIFY(!unknown.results.at(0).preset);
        QVERIFY(!parse_results("saved.json", unknown.to_json()).results.at(0).preset);
    }

    void the_runs_table_has_one_row_for_a_curve() {
        const QString curve = "transfer --case upload-pinned-size --set size=1K,2K,4K";
        Program folded = quick_run(curve);
        QCOMPARE(folded.rows().size(), 3U);
        VERIFY_CONTAINS(folded.errors(), "upload-pinned-size   3 points from ");
        QCOMPARE(folded.errors().count("upload-pinned-size"), 1);
        QCOMPARE(quick_run(curve + " --curves").errors().count("upload-pinned-size@"), 3);
    }
};

QTEST_GUILESS_MAIN(PublishingTest)
#include "publishing_test.moc"
