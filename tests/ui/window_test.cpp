// Drives the real window, on two devices.

#include "tests/support/blobs.h"
#include "tests/support/program.h"
#include "ui/main_window.h"
#include "ui/models/result_model.h"
#include "ui/theme.h"
#include "ui/widgets/picture_view.h"

#include <QAbstractItemModelTester>
#include <QTest>
#include <qcustomplot.h>

using namespace ridgeline;
using namespace ridgeline::test;

class WindowTest : public QObject {
    Q_OBJECT

    static constexpr int patience_ms = 300'000;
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

private slots:
    void initTestCase() {
        qputenv("POCL_DEVICES", "pthread basic");
        qputenv("OPENCL_LAYERS", with_fault({})["OPENCL_LAYERS"].toUtf8());
        apply_theme();
        // Made-up roofs spare the run measuring them.
        Program devices({"devices", "--json"});
        for (const DeviceInfo& device :
             json::read<std::vector<DeviceInfo>>(QJsonDocument::fromJson(devices.output()).array()))
            Roof{device.id, {{"fp32", 100}, {"memory", 20}}}.remember(device);
    }

    void init() {
        qunsetenv("RIDGELINE_FAULT");
        window_ = std::make_unique<MainWindow>();
        window_->resize(1280, 720);
        window_->show();
        for (const QTreeView* view : window_->findChildren<QTreeView*>())
            new QAbstractItemModelTester(view->model(), window_.get());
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
        window_->run_page().use_input(scratch.write("scan.tif", blob_sinogram(64, even_degrees(100, 180), 30)));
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

        const auto& chart = find<QCustomPlot>("chart");
        QTRY_VERIFY_WITH_TIMEOUT(
            chart.graphCount() == 2 && chart.graph(1)->dataCount() == entries().back().result.samples, patience_ms);
        QCOMPARE(chart.yAxis->label(), "slices/s");
        QVERIFY(find<PictureView>().isVisible());
        QCOMPARE(find<PictureView>().image_size(), QSize(64, 64));

        find<QTabWidget>("charts").setCurrentIndex(1);
        QVERIFY(find<QCustomPlot>("roofline").isVisible());
        QCOMPARE(find<QCustomPlot>("roofline").graphCount(), 4); // a roof and a dot for each device

        window_->run_page().export_results(scratch.path("r.csv"));
        QCOMPARE(parse_csv(read_file(scratch.path("r.csv"))).size(), entries().size());
    }

    void the_preview_follows_an_iteration_as_it_converges() {
        tick_only({"mri-tv"});
        type("mri-tv", {{"size", "32"}, {"inner", "4"}, {"outer", "2"}});
        click("start");
        QTRY_VERIFY_WITH_TIMEOUT(idle(), patience_ms);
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

    void a_bad_setting_or_file_is_explained_and_starts_nothing() {
        const Scratch scratch;
        type("dfi", {{"batch", "9"}});
        VERIFY_CONTAINS(find<QLabel>("mistake", "dfi").text(), "from 1 to 8");
        click("start");
        VERIFY_CONTAINS(find<QLabel>("banner").text(), "from 1 to 8");

        find<QLineEdit>("batch", "dfi").clear();
        window_->run_page().use_input(scratch.write("empty.tif", ""));
        click("start");
        QTRY_VERIFY_WITH_TIMEOUT(idle(), patience_ms);
        VERIFY_CONTAINS(find<QLabel>("banner").text(), "empty.tif: the file is empty");
        QVERIFY(find<QLabel>("banner").isVisible() && entries().empty());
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
