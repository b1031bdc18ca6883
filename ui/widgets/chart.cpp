#include "ui/widgets/chart.h"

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

Chart::Chart(const QString& object_name, const QString& when_empty)
    : title_(make_label("heading")), empty_(make_quiet_label(when_empty)), plot_(new QCustomPlot) {
    empty_->setAlignment(Qt::AlignCenter);
    empty_->setWordWrap(true);
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    plot_->setObjectName(object_name);
    dress(*plot_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(title_);
    layout->addWidget(empty_, 1);
    layout->addWidget(plot_, 1);
    finish({});
}

QCustomPlot& Chart::begin() {
    plot_->clearPlottables();
    plot_->clearItems();
    return *plot_;
}

void Chart::finish(const QString& title) {
    const bool drawn = plot_->plottableCount() > 0;
    title_->setText(drawn ? title : QString());
    empty_->setVisible(!drawn);
    plot_->setVisible(drawn);
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

QCPGraph* Chart::add_graph(const QString& device, const QColor& colour) {
    constexpr int longest_name = 190;
    QCPGraph* graph = plot_->addGraph();
    graph->setName(fontMetrics().elidedText(device, Qt::ElideRight, longest_name));
    graph->setPen(QPen(colour, 1.6));
    graph->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, colour, 5));
    return graph;
}

void Chart::add_note(const QString& text, const QColor& colour, QPointF place, Qt::Alignment alignment) {
    auto* note = new QCPItemText(plot_);
    note->setText(text);
    note->setFont(font());
    note->setColor(colour);
    note->setPadding({6, 5, 6, 5});
    note->setPositionAlignment(alignment);
    note->setClipToAxisRect(false);
    note->position->setCoords(place);
}

void Chart::make_logarithmic(QCPAxis& axis, double low, double high, double base,
                             const std::function<QString(double)>& label) {
    constexpr double most_ticks = 7;
    const double step = std::pow(base, std::max(1.0, std::ceil(std::log(high / low) / std::log(base) / most_ticks)));
    const auto ticks = QSharedPointer<QCPAxisTickerText>::create();
    const double first = std::pow(base, std::ceil(std::log(low) / std::log(base)));
    for (int index = 0; first * std::pow(step, index) <= high; ++index)
        ticks->addTick(first * std::pow(step, index), label(first * std::pow(step, index)));
    axis.setScaleType(QCPAxis::stLogarithmic);
    axis.setTicker(ticks);
    axis.setRange(low, high);
}

} // namespace ridgeline
