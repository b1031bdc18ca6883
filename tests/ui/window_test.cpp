// Drives the real window through stored results and its own settings; or the page that RIDGELINE_TEST_PAGE names.

#include "app/results/result_reader.h"
#include "tests/ui/window_fixture.h"
#include "ui/theme.h"

using namespace ridgeline;
using namespace ridgeline::test;

class WindowTest : public WindowFixture {
    Q_OBJECT

    /// A result file of `count` devices with two cases each, of which device 1 is slow.
    static QString made_up_run(const Scratch& scratch, int count, const QString& device) {
        RunRecord record{.run_id = "made-up", .time = "2020-01-01T00:00:00Z"};
        for (int index = 0; index < count; ++index) {
            for (const char* benchmark : {"one", "two"}) {
                const double value = index == 1 ? 50 : 100 + 0.001 * index;
                record.results.push_back({.host = QString("node%1").arg(index),
                                          .device = device,
                                          .benchmark = benchmark,
                                          .label = "case",
                                          .value = value,
                                          .unit = "GB/s",
                                          .low = value - 1,
                                          .high = value + 1,
                                          .status = Status::ok});
            }
        }
        return scratch.write(QString("made-up-%1.json").arg(count), record.to_json());
    }

private slots:
    void a_cluster_stays_readable_and_a_bad_file_leaves_it_open() {
        const Scratch scratch;
        window_->open({made_up_run(scratch, 1000, "<b>GPU</b>")});
        VERIFY_CONTAINS(find<QLabel>("headline").text(), "1000 devices run from 0.49");
        VERIFY_CONTAINS(find<QLabel>("findings").text(), "slower: node1: <b>GPU</b>.");
        QCOMPARE(find<QLabel>("findings").textFormat(), Qt::PlainText);
        QVERIFY(figure("ratios").lines < 10 && figure("ratios").series.at(0).points.size() == 999);
        find<QTabWidget>("views").setCurrentWidget(&find<QTreeView>("ranking"));
        QCOMPARE(find<QTreeView>("ranking").model()->index(0, 2).data().toString(), "node1");

        window_->open({scratch.write("cut.json", R"({"format": 1, "results": [)")});
        VERIFY_CONTAINS(complaint(), "cut.json");
        QCOMPARE(window_->compare_page().standings().contenders().size(), 1000U);
        QCOMPARE(window_->size(), QSize(1280, 720));
    }

    void the_history_names_reopens_plots_exports_and_deletes() {
        const Scratch scratch;
        RunRecord record = read_results(made_up_run(scratch, 1, "GPU"));
        for (const char* driver : {"1", "2"}) {
            record.run_id = record.time = QString("2020-01-0%1T00:00:00Z").arg(driver);
            for (Result& row : record.results) {
                row.driver = driver;
                row.time = record.time;
            }
            keep_in_history(record);
        }
        window_->show_page(window_->history_page());
        auto& table = find<QTreeView>("history");
        QTRY_VERIFY_WITH_TIMEOUT(!figure("trend").empty() && figure("trend").series[0].points.size() == 2, patience_ms);
        QCOMPARE(figure("trend").notes.at(1).text, "driver 2");

        table.setCurrentIndex(table.model()->index(0, 0));
        QVERIFY(table.model()->setData(table.currentIndex(), "new driver"));
        QCOMPARE(read_results(history_path(record)).name, "new driver");
        window_->history_page().export_selected(scratch.path("r.csv"));
        QCOMPARE(parse_csv(read_file(scratch.path("r.csv"))).at(0)["driver"], "2");
        click("reopen");
        QVERIFY(window_->run_page().isVisible() && entries().size() == 2);

        window_->show_page(window_->history_page());
        table.selectAll();
        click("compare-runs");
        VERIFY_CONTAINS(find<QLabel>("headline").text(), "level");
        window_->show_page(window_->history_page());
        table.setCurrentIndex(table.model()->index(0, 0));
        click("delete");
        QTest::mouseClick(find<QMessageBox>().button(QMessageBox::Yes), Qt::LeftButton);
        QVERIFY(!QFile::exists(history_path(record)) && history_files().size() == 1 && table.model()->rowCount() == 1);
    }

    void the_theme_and_the_layout_are_remembered() {
        find<QAction>("dark").trigger();
        find<QSplitter>("run").setSizes({500, 752});
        window_->close();
        apply_theme(Theme::light);
        window_ = std::make_unique<MainWindow>();
        window_->resize(1280, 720);
        window_->show();
        QVERIFY(QApplication::palette().window().color().lightness() < 60);
        QVERIFY(std::abs(find<QSplitter>("run").sizes().at(0) - 500) < 10);
        QSettings().clear();
    }
};

int main(int count, char** arguments) {
    const QApplication application(count, arguments);
    const QString page = qEnvironmentVariable("RIDGELINE_TEST_PAGE");
    const std::unique_ptr<QObject> test = page == "run"       ? run_page_test()
                                          : page == "preview" ? preview_page_test()
                                                              : std::make_unique<WindowTest>();
    return QTest::qExec(test.get(), count, arguments);
}

#include "window_test.moc"
