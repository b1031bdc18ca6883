#pragma once

#include "ui/models/result_model.h"

#include <QWidget>

class QCustomPlot;
class QCPGraph;
class QLabel;

namespace ridgeline {

/// One case on every device that ran it: its samples in the order taken.
class CaseChart : public QWidget {
public:
    explicit CaseChart(QWidget* parent = nullptr);

    /// Draws the case of the entry at `row`, or nothing for -1.
    void show_case(const std::vector<ResultModel::Entry>& entries, int row);

private:
    QCPGraph* add_graph(const ResultModel::Entry& entry);
    void plot_samples(const std::vector<ResultModel::Entry>& entries, const Result& shown);

    QLabel* title_;
    QLabel* empty_;
    QCustomPlot* plot_;
};

} // namespace ridgeline
