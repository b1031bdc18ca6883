#include "ui/main_window.h"

#include <QDropEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>

namespace ridgeline {

MainWindow::MainWindow(QWidget* parent) : QMainWindow(parent), run_page_(new RunPage(Catalog::installed())) {
    setWindowTitle("Ridgeline");
    setCentralWidget(run_page_);
    setAcceptDrops(true);
    make_menus();
    resize(QSize(1360, 840).boundedTo(screen()->availableSize()));
}

void MainWindow::make_menus() {
    QMenu* file = menuBar()->addMenu("&File");
    file->addAction("&Open input…", QKeySequence::Open, this, [this] {
        if (const QString path = QFileDialog::getOpenFileName(this, "Open an input file"); !path.isEmpty())
            run_page_->use_input(path);
    });
    file->addAction("&Export results…", QKeySequence::Save, run_page_, &RunPage::ask_to_export);
    file->addSeparator();
    file->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);

    QMenu* run = menuBar()->addMenu("&Run");
    run->addAction("&Start", QKeySequence("Ctrl+R"), run_page_, &RunPage::start);
    run->addAction("S&top", QKeySequence(Qt::Key_Escape), run_page_, &RunPage::stop);

    menuBar()->addMenu("&Help")->addAction("&About Ridgeline", this, [this] {
        QMessageBox::about(this, "About Ridgeline",
                           QString("<h3>Ridgeline %1</h3><p>How fast is this OpenCL device at real work, and is the "
                                   "answer right?</p><p>Free software under the GNU GPL, version 3 or later, with no "
                                   "warranty. Made with Qt, QCustomPlot, VkFFT, clFFT, FFTW, libtiff and HDF5.</p>")
                               .arg(ridgeline_version()));
    });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->urls().value(0).isLocalFile())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    for (const QUrl& url : event->mimeData()->urls())
        run_page_->use_input(url.toLocalFile());
}

} // namespace ridgeline
