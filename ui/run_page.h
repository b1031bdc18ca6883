#pragma once

#include "app/runner/catalog.h"
#include "app/runner/device_finder.h"
#include "app/runner/runner.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLayout;
class QProgressBar;
class QPushButton;

namespace ridgeline {

class ResultModel;
class SetupPanel;

/// Sets up a run, starts and stops it, and shows it as it goes.
class RunPage : public QWidget {
    Q_OBJECT

public:
    explicit RunPage(Catalog catalog, QWidget* parent = nullptr);

    void start();
    void stop() { runner_.stop(); }
    void use_input(const QString& path);

    /// Writes the rows so far as JSON, for a path that ends in .json, or else as CSV.
    void export_results(const QString& path);
    void ask_to_export();

private:
    QLayout* make_controls();
    void listen_to_runner();
    void show_inventory(const Inventory& inventory);
    void show_progress(const Progress& progress);
    void show_banner(const QString& message);
    void update_controls();

    Catalog catalog_;
    DeviceFinder finder_;
    Runner runner_;
    RunRecord shown_; ///< the run whose rows are in the table
    ResultModel* results_;
    SetupPanel* setup_;
    QPushButton* start_;
    QPushButton* stop_;
    QPushButton* export_;
    QComboBox* preset_;
    QLabel* status_;
    QProgressBar* progress_;
    QLabel* banner_;
    bool devices_known_ = false;
    QString subject_;
    Stopwatch stopwatch_;
};

} // namespace ridgeline
