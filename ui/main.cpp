#include "ui/main_window.h"

#include <QApplication>
#include <QCommandLineParser>

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("ridgeline");
    QApplication::setApplicationName("ridgeline");
    QApplication::setDesktopFileName("ridgeline");
    QApplication::setApplicationVersion(ridgeline::ridgeline_version());

    QCommandLineParser parser;
    parser.setApplicationDescription("Measures how fast each OpenCL device is at real work, and checks the answer.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("files", "Results to compare, or a scan, k-space, image or point cloud to preview.",
                                 "[RESULTS or INPUT...]");
    parser.process(application);

    ridgeline::MainWindow window;
    if (!parser.positionalArguments().isEmpty())
        window.open(parser.positionalArguments());
    window.show();
    return QApplication::exec();
}
