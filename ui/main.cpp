#include "ui/main_window.h"
#include "ui/theme.h"

#include <QApplication>
#include <QCommandLineParser>

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    QApplication::setApplicationName("Ridgeline");
    QApplication::setApplicationVersion(ridgeline::ridgeline_version());

    QCommandLineParser parser;
    parser.setApplicationDescription("Measures how fast each OpenCL device is at real work, and checks the answer.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("input", "Files to measure on, in place of generated input.", "[INPUT...]");
    parser.process(application);

    ridgeline::apply_theme();
    ridgeline::MainWindow window;
    for (const QString& path : parser.positionalArguments())
        window.run_page().use_input(path);
    window.show();
    return QApplication::exec();
}
