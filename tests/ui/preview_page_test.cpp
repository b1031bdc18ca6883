// Drives the Preview page of the real window.

#include "sdk/formats/image.h"
#include "tests/support/blobs.h"
#include "tests/ui/window_fixture.h"
#include "ui/widgets/picture_pane.h"

using namespace ridgeline;
using namespace ridgeline::test;

class PreviewPageTest : public WindowFixture {
    Q_OBJECT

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

private slots:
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
};

std::unique_ptr<QObject> ridgeline::test::preview_page_test() {
    return std::make_unique<PreviewPageTest>();
}

#include "preview_page_test.moc"
