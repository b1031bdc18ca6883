#include "ui/widgets/case_chart.h"

#include "app/results/statistics.h"
#include "sdk/base/units.h"

#include <qcustomplot.h>

namespace ridgeline {
namespace {

/// A score, or while the case runs the median so far.
std::optional<double> current_value(const ResultModel::Entry& entry) {
    const std::vector<double>& samples = entry.result.sample_values;
    return entry.running && !samples.empty() ? std::optional(estimate(samples).median) : entry.result.value;
}

/// From zero, so that a small difference looks small.
void scale_from_zero(QCPAxis& axis, double highest) {
    axis.setScaleType(QCPAxis::stLinear);
    axis.setTicker(QSharedPointer<QCPAxisTicker>::create());
    axis.setRange(0, highest > 0 ? highest * 1.15 : 1);
}

} // namespace

CaseChart::CaseChart()
    : Chart("chart", "Press Start to measure the ticked benchmarks on the ticked devices.\n"
                     "Every score is checked against a reference first.") {}

void CaseChart::show_case(const ResultModel& model, int row) {
    QCustomPlot& plot = begin();
    if (row < 0) {
        finish({});
        return;
    }
    const ResultModel::Entry& entry = model.entries()[row];
    const Result& shown = entry.result;
    shown.point ? plot_curve(plot, model, entry) : plot_samples(plot, model, shown);
    plot.yAxis->setLabel(shown.unit);
    finish(QString("%1 · %2").arg(shown.benchmark, shown.point ? shown.point->curve : shown.title()));
}

void CaseChart::plot_samples(QCustomPlot& plot, const ResultModel& model, const Result& shown) {
    double count = 6;
    double highest = 0;
    for (const ResultModel::Entry& entry : model.entries()) {
        if (!same_case(entry.result, shown))
            continue;
        QCPGraph* graph = add_graph(entry.result.device, entry.colour);
        for (const double value : entry.result.sample_values) {
            graph->addData(graph->dataCount() + 1, value);
            highest = std::max(highest, value);
        }
        count = std::max<double>(count, graph->dataCount());
    }
    const auto whole_numbers = QSharedPointer<QCPAxisTickerFixed>::create();
    whole_numbers->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    plot.xAxis->setTicker(whole_numbers);
    plot.xAxis->setScaleType(QCPAxis::stLinear);
    plot.xAxis->setRange(0.5, count + 0.5);
    plot.xAxis->setLabel("sample");
    scale_from_zero(*plot.yAxis, highest);
}

void CaseChart::plot_curve(QCustomPlot& plot, const ResultModel& model, const ResultModel::Entry& shown) {
    const Point& point = *shown.result.point;
    QMap<QString, QCPGraph*> graphs;
    QCPRange across(point.x, point.x);
    std::vector<double> values;
    for (const ResultModel::Entry& entry : model.entries()) {
        if (!same_curve(entry.result, shown.result))
            continue;
        QCPGraph*& graph = graphs[entry.result.device_id];
        if (graph == nullptr)
            graph = add_graph(entry.result.device, entry.colour);
        across.expand(entry.result.point->x);
        if (const auto value = current_value(entry))
            graph->addData(entry.result.point->x, values.emplace_back(*value));
    }
    make_logarithmic(*plot.xAxis, across.lower / 1.3, across.upper * 1.3, 2,
                     [&](double x) { return point.bytes ? readable_bytes(std::llround(x)) : exact_number(x); });
    plot.xAxis->setLabel(point.axis);
    const double lowest = values.empty() ? 0 : std::ranges::min(values);
    const double highest = values.empty() ? 0 : std::ranges::max(values);
    if (highest > 20 * lowest)
        make_logarithmic(*plot.yAxis, lowest / 2, highest * 2.5, 10, [](double y) { return QString::number(y); });
    else
        scale_from_zero(*plot.yAxis, highest);

    // Only the selected device's levels are named: those of several would overlap.
    for (const Level& level : model.levels())
        if (level.device_id == shown.result.device_id && level.benchmark == shown.result.benchmark &&
            level.curve == point.curve)
            add_note(level.name, shown.colour, {std::sqrt(level.first_bytes * level.last_bytes), level.value},
                     Qt::AlignHCenter | Qt::AlignBottom);
}

} // namespace ridgeline
