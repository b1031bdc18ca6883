#pragma once

#include "ui/models/result_model.h"
#include "ui/widgets/chart.h"

namespace ridgeline {

/// One case on every device that ran it: its curve if it is a point of one, else its samples in the order taken.
class CaseChart : public Chart {
public:
    CaseChart();

    /// Draws the case of that row, or nothing for -1.
    void show_case(const ResultModel& model, int row);

private:
    void plot_samples(QCustomPlot& plot, const ResultModel& model, const Result& shown);
    void plot_curve(QCustomPlot& plot, const ResultModel& model, const ResultModel::Entry& shown);
};

} // namespace ridgeline
