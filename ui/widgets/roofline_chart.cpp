#include "ui/widgets/roofline_chart.h"

#include <qcustomplot.h>

namespace ridgeline {
namespace {

/// Operations for each byte, and GFLOP/s.
std::optional<QPointF> place_of(const Result& row) {
    if (!row.roof_share || !row.seconds || row.flops <= 0 || row.bytes <= 0)
        return std::nullopt;
    return QPointF(row.flops / row.bytes, row.flops / *row.seconds / 1e9);
}

} // namespace

RooflineChart::RooflineChart()
    : Chart("roofline", "Once a device's arithmetic and memory have been measured, its roof stands here,\n"
                        "with each workload below it.") {}

void RooflineChart::show_run(const ResultModel& model) {
    QCustomPlot& plot = begin();
    const std::vector<ResultModel::Entry>& entries = model.entries();
    QCPRange across(0.25, 256);
    for (const ResultModel::Entry& entry : entries)
        if (const auto place = place_of(entry.result))
            across.expand({place->x() / 2, place->x() * 4});

    std::vector<double> speeds;
    QMap<QString, QPointF> names; // each benchmark is named once, at its highest dot
    for (const Roof& roof : model.roofs()) {
        const auto on_device = [&](const ResultModel::Entry& entry) {
            return entry.result.device_id == roof.device_id;
        };
        const auto first = std::ranges::find_if(entries, on_device);
        const std::optional<double> ridge = roof.ridge_point();
        if (!ridge || first == entries.end())
            continue;
        QCPGraph* line = add_graph(first->result.device, first->colour);
        line->setScatterStyle(QCPScatterStyle::ssNone);
        for (const double intensity : {across.lower, *ridge, across.upper})
            line->addData(intensity,
                          speeds.emplace_back(std::min(roof.rates["fp32"], intensity * roof.rates["memory"])));

        for (const ResultModel::Entry& entry : entries) {
            const auto place = on_device(entry) ? place_of(entry.result) : std::nullopt;
            if (!place)
                continue;
            QCPGraph* dot = add_graph({}, entry.colour);
            dot->removeFromLegend();
            dot->addData(place->x(), speeds.emplace_back(place->y()));
            if (entry.result.point) // the sweep that traces the roof needs no names
                continue;
            dot->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDiamond, entry.colour, entry.colour, 10));
            QPointF& highest = names[entry.result.benchmark];
            highest = place->y() > highest.y() ? *place : highest;
        }
    }
    for (const auto [name, place] : names.asKeyValueRange())
        add_note(name, palette().color(QPalette::Text), place, Qt::AlignHCenter | Qt::AlignBottom);
    if (!speeds.empty()) {
        const auto label = [](double value) { return QString::number(value); };
        make_logarithmic(*plot.xAxis, across.lower, across.upper, 2, label);
        make_logarithmic(*plot.yAxis, std::ranges::min(speeds) / 2, std::ranges::max(speeds) * 2, 10, label);
        plot.xAxis->setLabel("FLOP for each byte");
        plot.yAxis->setLabel("GFLOP/s");
    }
    finish("Measured fp32 roof");
}

} // namespace ridgeline
