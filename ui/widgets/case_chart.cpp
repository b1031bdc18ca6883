#include "ui/widgets/case_chart.h"

#include "ui/theme.h"

#include <qcustomplot.h>

namespace ridgeline {
namespace {

void dress(QCustomPlot& plot) {
    const QPalette palette;
    plot.setBackground(palette.base());
    for (QCPAxis* axis : {plot.xAxis, plot.yAxis}) {
        axis->setBasePen(palette.color(QPalette::Mid));
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->setTickLabelColor(palette.color(QPalette::PlaceholderText));
        axis->setLabelColor(palette.color(QPalette::PlaceholderText));
        axis->grid()->setPen(QPen(palette.color(QPalette::Mid), 0, Qt::DotLine));
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
    plot.legend->setVisible(true);
    plot.legend->setBorderPen(Qt::NoPen);
    plot.legend->setBrush(Qt::NoBrush);
    plot.legend->setTextColor(palette.color(QPalette::Text));
    plot.legend->setIconSize(20, 12);
    plot.legend->setMargins({12, 0, 0, 0});
    plot.legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
    plot.legend->setWrap(2);
    // Below the axes, where it hides no data.
    plot.plotLayout()->addElement(1, 0, plot.legend);
    plot.plotLayout()->setRowStretchFactor(1, 0.001);
    plot.plotLayout()->setRowSpacing(0);
}

} // namespace

CaseChart::CaseChart(QWidget* parent)
    : QWidget(parent), title_(make_label("heading")),
      empty_(make_quiet_label("Press Start to measure the ticked benchmarks on the ticked devices.\n"
                              "Every score is checked against a reference first.")),
      plot_(new QCustomPlot) {
    empty_->setAlignment(Qt::AlignCenter);
    empty_->setWordWrap(true);
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    plot_->setObjectName("chart");
    dress(*plot_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(title_);
    layout->addWidget(empty_, 1);
    layout->addWidget(plot_, 1);
    show_case({}, -1);
}

void CaseChart::show_case(const std::vector<ResultModel::Entry>& entries, int row) {
    plot_->clearPlottables();
    empty_->setVisible(row < 0);
    plot_->setVisible(row >= 0);
    title_->clear();
    if (row < 0)
        return;
    const Result& shown = entries[row].result;
    plot_samples(entries, shown);

    // From zero, so that a small difference looks small.
    plot_->yAxis->setRange(0, 1);
    plot_->yAxis->rescale();
    plot_->yAxis->setRange(0, plot_->yAxis->range().upper * 1.12);
    plot_->yAxis->setLabel(shown.unit);
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

QCPGraph* CaseChart::add_graph(const ResultModel::Entry& entry) {
    constexpr int longest_name = 190;
    QCPGraph* graph = plot_->addGraph();
    graph->setName(fontMetrics().elidedText(entry.result.device, Qt::ElideRight, longest_name));
    graph->setPen(QPen(entry.colour, 1.6));
    graph->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, entry.colour, 5));
    return graph;
}

void CaseChart::plot_samples(const std::vector<ResultModel::Entry>& entries, const Result& shown) {
    title_->setText(QString("%1 · %2").arg(shown.benchmark, shown.title()));
    double count = 6;
    for (const ResultModel::Entry& entry : entries) {
        if (!same_case(entry.result, shown))
            continue;
        QCPGraph* graph = add_graph(entry);
        for (const double value : entry.result.sample_values)
            graph->addData(graph->dataCount() + 1, value);
        count = std::max<double>(count, graph->dataCount());
    }
    const auto whole_numbers = QSharedPointer<QCPAxisTickerFixed>::create();
    whole_numbers->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    plot_->xAxis->setTicker(whole_numbers);
    plot_->xAxis->setScaleType(QCPAxis::stLinear);
    plot_->xAxis->setRange(0.5, count + 0.5);
    plot_->xAxis->setLabel("sample");
}

} // namespace ridgeline
