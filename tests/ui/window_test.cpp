// Drives the real window, on two devices.

#include "app/results/history.h"
#include "app/results/result_reader.h"
#include "sdk/formats/image.h"
#include "tests/support/blobs.h"
#include "tests/support/program.h"
#include "ui/main_window.h"
#include "ui/models/result_model.h"
#include "ui/theme.h"
#include "ui/widgets/figure_view.h"
#include "ui/widgets/picture_pane.h"

#include <QAbstractItemModelTester>
#include <QTest>
#include <qcustomplot.h>

#include <csignal>

using namespace ridgeline;
using namespace ridgeline::test;

class WindowTest : public QObject {
    Q_OBJECT

    static constexpr int patience_ms = 300'000;
    Scratch home_;
    std::unique_ptr<MainWindow> window_;

    template <class Widget>
    Widget& find(const QString& name = {}, const QString& benchmark = {}) const {
        const QWidget* parent = benchmark.isEmpty() ? window_.get() : window_->findChild<QWidget*>(benchmark);
        auto* widget = parent->findChild<Widget*>(name);
        if (widget == nullptr)
            throw std::runtime_error("no widget " + name.toStdString());
        return *widget;
    }

    const std::vector<ResultModel::Entry>& entries() const { return find<ResultModel>().entries(); }
    bool idle() const { return find<QPushButton>("start").isEnabled(); }
    void click(const QString& button) const { QTest::mouseClick(&find<QPushButton>(button), Qt::LeftButton); }

    void type(const QString& benchmark, const Row& settings) const {
        for (const auto [name, text] : settings.asKeyValueRange())
            QTest::keyClicks(&find<QLineEdit>(name, benchmark), text);
    }

    void tick_only(const QStringList& benchmarks) const {
        QAbstractItemModel& model = *find<QTreeView>("benchmarks").model();
        for (int row = 0; row < model.rowCount(); ++row)
            model.setData(model.index(row, 0),
                          benchmarks.contains(model.index(row, 0).data().toString()) ? Qt::Checked : Qt::Unchecked,
                          Qt::CheckStateRole);
    }

    QString complaint() const {
        return find<QLabel>("complaint").isVisible() ? find<QLabel>("complaint").text() : QString();
    }

    const Figure& figure(const QString& name) const { return static_cast<FigureView&>(find<QWidget>(name)).figure(); }

    /// Chooses as a user does.
    void choose(const QString& combo_name, const QString& text) const {
        auto& combo = find<QComboBox>(combo_name);
        combo.setCurrentIndex(combo.findText(text, Qt::MatchContains));
        emit combo.activated(combo.currentIndex());
    }

    void drop(const QString& path) const {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(path)});
        QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent event({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(window_.get(), &enter);
        QApplication::sendEvent(window_.get(), &event);
    }

    static void drag(QWidget& widget, QPoint from, QPoint to, Qt::KeyboardModifiers keys = {}) {
        QTest::mousePress(&widget, Qt::LeftButton, keys, from);
        QMouseEvent move(QEvent::MouseMove, to, widget.mapToGlobal(to), Qt::NoButton, Qt::LeftButton, keys);
        QApplication::sendEvent(&widget, &move);
        QTest::mouseRelease(&widget, Qt::LeftButton, keys, to);
    }

    static void roll(QWidget& widget) {
        QWheelEvent wheel(widget.rect().center(), {}, {}, {0, 240}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&widget, &wheel);
    }

    /// What the Preview page shows on the right.
    std::vector<float> result() const {
        const Picture* picture = find<PicturePane>("right").picture();
        return picture == nullptr ? std::vector<float>() : picture->values;
    }

    /// Sets a field of the Preview page.
    void enter(const QString& name, const QString& text) const {
        auto* line = window_->preview_page().findChild<QLineEdit*>(name);
        line->selectAll();
        QTest::keyClicks(line, text);
        QTest::keyClick(line, Qt::Key_Return);
    }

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
    void initTestCase() {
        qputenv("POCL_DEVICES", "pthread basic");
        qputenv("OPENCL_LAYERS", with_fault({})["OPENCL_LAYERS"].toUtf8());
        qputenv("XDG_DATA_HOME", home_.path("data").toUtf8());
        qputenv("XDG_CONFIG_HOME", home_.path("config").toUtf8());
        QCoreApplication::setOrganizationName("ridgeline");
        // Made-up roofs spare the run measuring them.
        Program devices({"devices", "--json"});
        for (const DeviceInfo& device :
             json::read<std::vector<DeviceInfo>>(QJsonDocument::fromJson(devices.output()).array()))
            Roof{device.id, {{"fp32", 100}, {"memory", 20}}}.remember(device);
    }

    void init() {
        qunsetenv("RIDGELINE_FAULT");
        QDir(history_folder()).removeRecursively();
        window_ = std::make_unique<MainWindow>();
        window_->resize(1280, 720);
        window_->show();
        for (const char* name : {"devices", "benchmarks", "results", "history"})
            new QAbstractItemModelTester(find<QTreeView>(name).model(), find<QTreeView>(name).model());
        QTRY_VERIFY_WITH_TIMEOUT(idle(), patience_ms);
        type("flops", {{"lanes", "1"}, {"steps", "9"}});
        find<QComboBox>("width", "flops").setCurrentText("2");
        tick_only({"flops", "dfi"});
    }

    void cleanup() { window_.reset(); }

    void shows_devices_under_their_platform_with_properties() {
        auto& tree = find<QTreeView>("devices");
        const QModelIndex platform = tree.model()->index(0, 0);
        QCOMPARE(platform.data().toString(), "Portable Computing Language");
        QCOMPARE(tree.model()->rowCount(platform), 2);
        const QModelIndex second = tree.model()->index(1, 0, platform);
        QTest::mouseClick(tree.viewport(), Qt::LeftButton, {}, tree.visualRect(second).center());
        const auto& properties = find<QTextEdit>("properties");
        QVERIFY(properties.isVisible());
        VERIFY_CONTAINS(properties.toPlainText(), second.data().toString());
        VERIFY_CONTAINS(properties.toPlainText(), "Compute units");
        QCOMPARE(window_->size(), QSize(1280, 720));
    }

    void runs_both_benchmarks_on_both_devices_and_shows_chart_and_slice() {
        const Scratch scratch;
        tick_only({"flops"});
        window_->run_page().use_input("dfi", scratch.write("scan.tif", blob_sinogram(64, even_degrees(100, 180), 30)));
        type("dfi", {{"center", "30"}});
        click("start");
        QVERIFY(!idle());
        QTRY_VERIFY_WITH_TIMEOUT(idle(), patience_ms);

        QSet<QString> scored;
        for (const ResultModel::Entry& entry : entries()) {
            QVERIFY2(!is_failure(entry.result.status), qPrintable(entry.result.message));
            if (entry.result.value)
                scored.insert(entry.result.benchmark + entry.result.device_id);
        }
        QCOMPARE(scored.size(), 4);
        QCOMPARE(entries().back().result.params["center"], "30");

        // A run on several devices ends on the Compare page.
        QVERIFY(window_->compare_page().isVisible());
        QCOMPARE(window_->compare_page().standings().contenders().size(), 2U);
        VERIFY_CONTAINS(find<QLabel>("basis").text(), "flops, dfi");
        for (int view = 0; view < find<QTabWidget>("views").count(); ++view)
            find<QTabWidget>("views").setCurrentIndex(view);
        QCOMPARE(find<QTreeView>("side-by-side").model()->columnCount(), 3);
        QCOMPARE(figure("overview").bars.size(), 2U);
        QVERIFY(figure("stages").bars.size() >= 10 && figure("curves").series.size() == 2 && !figure("roofs").empty());
        window_->compare_page().export_report(scratch.path("r.html"));
        VERIFY_CONTAINS(read_file(scratch.path("r.html")), "data:image/png;base64,iVBOR");
        auto& overview = static_cast<FigureView&>(find<QWidget>("overview"));
        overview.export_figure(scratch.path("c.png"));
        overview.export_figure(scratch.path("c.pdf"));
        QVERIFY(QImage(scratch.path("c.png")).width() > 1000 && read_file(scratch.path("c.pdf")).startsWith("%PDF"));
        QCOMPARE(read_results(history_files().at(0)).results.size(), entries().size());

        window_->show_page(window_->run_page());
        const auto& chart = find<QCustomPlot>("chart");
        QTRY_VERIFY_WITH_TIMEOUT(
            chart.graphCount() == 2 && chart.graph(1)->dataCount() == entries().back().result.samples, patience_ms);
        QCOMPARE(chart.yAxis->label(), "slices/s");
        const auto* slice = window_->run_page().findChild<PictureView*>();
        QVERIFY(slice->isVisible());
        QCOMPARE(slice->image().size(), QSize(64, 64));

        find<QTabWidget>("charts").setCurrentIndex(1);
        QVERIFY(find<QCustomPlot>("roofline").isVisible());
        QCOMPARE(find<QCustomPlot>("roofline").graphCount(), 6); // a roof, a sweep and workloads for each device

        window_->run_page().export_results(scratch.path("r.csv"));
        QCOMPARE(parse_csv(read_file(scratch.path("r.csv"))).size(), entries().size());
    }

    void the_preview_follows_an_iteration_as_it_converges() {
        tick_only({"mri-tv"});
        type("mri-tv", {{"size", "32"}, {"inner", "4"}, {"outer", "2"}});
        click("start");
        QTRY_VERIFY_WITH_TIMEOUT(idle(), patience_ms);
        window_->show_page(window_->run_page());
        const QString last = entries().back().preview.back().caption;
        VERIFY_CONTAINS(last, "PSNR");
        QCOMPARE_GT(entries().back().preview_number, 2 * entries().size());
        const auto shows_last = [&](const QLabel* label) { return label->isVisible() && label->text() == last; };
        QTRY_VERIFY_WITH_TIMEOUT(std::ranges::any_of(window_->findChildren<QLabel*>(), shows_last), patience_ms);
    }

    void draws_a_curve_with_a_point_for_each_size() {
        tick_only({"transfer"});
        type("transfer", {{"size", "4K,16K,64K"}});
        click("start");
        QTRY_VERIFY_WITH_TIMEOUT(idle(), patience_ms);
        const auto& chart = find<QCustomPlot>("chart");
        QTRY_VERIFY_WITH_TIMEOUT(chart.graphCount() == 2 && chart.graph(1)->dataCount() == 3 &&
                                     chart.graph(1)->dataMainValue(2) == entries().back().result.value,
                                 patience_ms);
        QCOMPARE(chart.graph(1)->dataMainKey(2), 65536.0);
        QCOMPARE(chart.xAxis->scaleType(), QCPAxis::stLogarithmic);
    }

    void stop_ends_a_hung_driver_and_the_next_run_works() {
        qputenv("RIDGELINE_FAULT", "hang");
        tick_only({"flops"});
        click("start");
        QTRY_VERIFY_WITH_TIMEOUT(find<QLabel>("status").text().endsWith("tuning") ||
                                     find<QLabel>("status").text().endsWith("warming up"),
                                 patience_ms);
        click("stop");
        QCOMPARE(entries().size(), 1U);
        QCOMPARE(entries()[0].result.status, Status::cancelled);
        QTRY_VERIFY_WITH_TIMEOUT(idle(), patience_ms);

        qunsetenv("RIDGELINE_FAULT");
        click("start");
        QTRY_VERIFY_WITH_TIMEOUT(entries().at(0).result.status == Status::ok, patience_ms);
    }

    void a_killed_worker_costs_one_row_whose_log_is_a_click_away() {
        qputenv("RIDGELINE_FAULT", "hang,trace");
        tick_only({"flops"});
        click("start");
        QTRY_VERIFY_WITH_TIMEOUT(find<QLabel>("status").text().contains(QRegularExpression("tuning|warming")),
                                 patience_ms);
        QVERIFY(find<QLabel>("time-left").text().endsWith("left"));
        qunsetenv("RIDGELINE_FAULT");
        const QString children = QString("/proc/self/task/%1/children").arg(QCoreApplication::applicationPid());
        for (const QByteArray& child : read_file(children).simplified().split(' '))
            if (child.toInt() > 0)
                kill(child.toInt(), SIGKILL);
        QTRY_VERIFY_WITH_TIMEOUT(entries().size() > 1 && entries()[1].result.status == Status::ok, patience_ms);
        QVERIFY(entries()[0].result.status == Status::crashed && !entries()[0].result.value);

        auto& table = find<QTreeView>("results");
        VERIFY_CONTAINS(table.model()->index(0, ResultModel::status_column).data().toString(), "signal 9");
        table.setCurrentIndex(table.model()->index(0, 0));
        emit table.doubleClicked(table.currentIndex());
        VERIFY_CONTAINS(window_->findChildren<QPlainTextEdit*>("log-text").back()->toPlainText(), "signal 9");
    }

    void the_copied_command_makes_the_same_run() {
        const Scratch scratch;
        tick_only({"flops"});
        window_->run_page().use_input("dfi", scratch.write("it's.tif", blob_sinogram(64, even_degrees(100, 180), 30)));
        type("dfi", {{"center", "30"}});
        click("copy");
        QProcess shell;
        shell.start("sh", {"-c", R"(ridgeline() { printf '%s\n' "$@"; }; )" + QGuiApplication::clipboard()->text()});
        QVERIFY(shell.waitForFinished());
        QCOMPARE(QString::fromUtf8(shell.readAll()).replace('\n', '|'),
                 "run|flops|--preset|quick|--set|flops.width=2|--set|flops.lanes=1|--set|flops.steps=9|"
                 "run|dfi|--preset|quick|--input|" +
                     scratch.path("it's.tif") + "|--set|dfi.center=30|");
    }

    void a_dropped_scan_follows_the_centre_and_is_saved_whole() {
        const Scratch scratch;
        Stack scan = blob_sinogram(64, even_degrees(100, 180), 30);
        for (std::size_t index = 0; index < scan.shape.page_size(); ++index)
            scan.values.push_back(2 * scan.values[index]);
        scan.shape = {2, 100, 64};
        drop(scratch.write("scan.tif", scan));
        QTRY_VERIFY_WITH_TIMEOUT(window_->preview_page().isVisible() && result().size() == 4096, patience_ms);
        QCOMPARE(find<PicturePane>("left").picture()->title, "Sinogram");
        const std::vector<float> sharp = result();

        // Of a burst of requests, the last one is what stays.
        auto* slider = window_->preview_page().findChild<QSlider*>("center");
        for (int position = 0; position <= 8; ++position)
            slider->setValue(position);
        QTRY_VERIFY_WITH_TIMEOUT(result() != sharp, patience_ms);
        enter("center", "auto");
        QTRY_VERIFY_WITH_TIMEOUT(result() == sharp, patience_ms);
        window_->preview_page().findChild<QSlider*>("shown")->setValue(0);
        QTRY_VERIFY_WITH_TIMEOUT(result() != sharp, patience_ms);
        QVERIFY(std::abs(2 * std::ranges::max(result()) / std::ranges::max(sharp) - 1) < 1e-3);

        PictureView& right = find<PicturePane>("right").view();
        drag(right, right.rect().center() - QPoint(60, 0), right.rect().center() + QPoint(60, 0), Qt::ShiftModifier);
        QVERIFY(figure("profile").series.at(0).points.size() > 10);
        roll(right);
        QVERIFY(right.framing().zoom > 1.5 && find<PicturePane>("left").view().framing().zoom == right.framing().zoom);

        const std::vector<float> shown = result();
        window_->preview_page().save_result(scratch.path("volume.npy"));
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(scratch.path("volume.npy")), patience_ms);
        const Stack saved = read_stack(scratch.path("volume.npy"));
        QVERIFY(saved.shape.pages == 2 && std::ranges::equal(std::span(saved.values).first(4096), shown));

        for (const char* other : {"reference", "basic"}) {
            choose("against", other);
            QTRY_VERIFY_WITH_TIMEOUT(
                find<PicturePane>("right").picture()->title == "Difference" && result().size() == 4096, patience_ms);
            QVERIFY(std::ranges::max(result()) < 0.01 * std::ranges::max(shown));
        }

        enter("center", "500");
        QTRY_VERIFY_WITH_TIMEOUT(complaint().contains("off the detector"), patience_ms);
        drop(scratch.write("cut.png", "\x89PNG"));
        QTRY_VERIFY_WITH_TIMEOUT(complaint().contains("cut.png"), patience_ms);
        QVERIFY(!result().empty() && find<QLabel>("source").text() == "scan.tif");
    }

    void plugins_zoom_play_and_turn_as_they_declare() {
        const Scratch scratch;
        window_->show_page(window_->preview_page());
        PictureView& view = find<PicturePane>("right").view();
        const auto after = [&](const auto& action) {
            if (!QTest::qWaitFor([&] { return !result().empty(); }, patience_ms))
                return false;
            const std::vector<float> before = result();
            action();
            return QTest::qWaitFor([&] { return result() != before; }, patience_ms);
        };
        choose("explored", "Mandelbrot");
        QVERIFY(after([&] { roll(view); }));
        QCOMPARE(view.framing().zoom, 1.0);
        window_->preview_page().save_result(scratch.path("set.tif"));
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(scratch.path("set.tif")), patience_ms);
        QCOMPARE(read_image(scratch.path("set.tif")).picture({}).values, result());

        choose("explored", "galaxies");
        QVERIFY(find<QPushButton>("play").isChecked() && after([] {}));
        choose("explored", "Octree");
        QVERIFY(after([&] { drag(view, view.rect().center(), view.rect().center() + QPoint(40, 10)); }));
        QCOMPARE(complaint(), QString());
    }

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

    void a_bad_setting_or_file_is_explained_and_starts_nothing() {
        const Scratch scratch;
        type("dfi", {{"batch", "9"}});
        VERIFY_CONTAINS(find<QLabel>("mistake", "dfi").text(), "from 1 to 8");
        click("start");
        VERIFY_CONTAINS(complaint(), "from 1 to 8");

        find<QLineEdit>("batch", "dfi").clear();
        window_->run_page().use_input("dfi", scratch.write("empty.tif", ""));
        click("start");
        QTRY_VERIFY_WITH_TIMEOUT(idle(), patience_ms);
        VERIFY_CONTAINS(complaint(), "empty.tif: the file is empty");
        QVERIFY(entries().empty());
    }

    void a_preset_moves_defaults_and_keeps_what_was_typed() {
        type("dfi", {{"projections", "77"}});
        find<QComboBox>("preset").setCurrentText("Full");
        QCOMPARE(find<QLineEdit>("size", "dfi").placeholderText(), "2048");
        QCOMPARE(find<QLineEdit>("projections", "dfi").text(), "77");
    }
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
