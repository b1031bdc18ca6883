#include "ui/models/comparison_tables.h"

#include "ui/theme.h"

#include <QStandardItemModel>

namespace ridgeline {
namespace {

constexpr QRgb alarm_colour = 0xd55e00;

QList<QStandardItem*> append_texts(QStandardItemModel& model, const QStringList& texts) {
    QList<QStandardItem*> items;
    for (const QString& text : texts) {
        items.append(new QStandardItem(text));
        items.back()->setToolTip(plain_tooltip(text));
        items.back()->setEditable(false);
    }
    model.appendRow(items);
    return items;
}

void start_table(QStandardItemModel& model, const QStringList& titles) {
    model.clear();
    model.setHorizontalHeaderLabels(titles);
}

} // namespace

void fill_ranking(QStandardItemModel& model, const Standings& standings) {
    start_table(model, {"Device", "Speed", "Machine", "Driver", "Weakest at", "Failed"});
    std::vector<std::size_t> order = standings.ranking();
    if (standings.crowded()) // in a cluster it is the worst that matter
        std::ranges::reverse(order);
    for (const std::size_t index : order) {
        const Contender& contender = standings.contenders()[index];
        const CaseVerdict* weakest = nullptr;
        for (const Standings::Case& one : standings.cases())
            if (const CaseVerdict& verdict = one.verdicts[index];
                verdict.ratio && (weakest == nullptr || verdict.ratio < weakest->ratio))
                weakest = &verdict;
        QStringList failed;
        for (const Result* row : contender.rows)
            if (is_failure(row->status))
                failed.append(case_name(*row) + " (" + json::name_of(row->status) + ')');
        const std::optional<double> mean = standings.mean(index);
        const QString weakness =
            weakest == nullptr ? QString() : case_name(weakest->row()) + ' ' + times(weakest->ratio.value_or(1));
        const auto items = append_texts(
            model, {contender.device.name, mean ? times(*mean) : "none", contender.host, contender.device.driver,
                    index == standings.baseline() ? "(the baseline)" : weakness, failed.join(", ")});
        items.front()->setIcon(swatch(contender.colour));
        items.back()->setForeground(QColor(alarm_colour));
    }
}

void fill_verdicts(QStandardItemModel& model, const Standings& standings) {
    start_table(model, {"Case", "Device", "Score", "Speed", "Verdict, and why"});
    const std::vector<std::size_t> shown = standings.spotlight();
    for (const Standings::Case& one : standings.cases()) {
        for (const std::size_t index : shown) {
            const CaseVerdict& verdict = one.verdicts[index];
            const bool is_baseline = index == standings.baseline();
            const Contender& contender = standings.contenders()[index];
            QString word = verdict.verdict == Verdict::fails ? "fails" : json::name_of(verdict.verdict);
            word = is_baseline ? "baseline" : word;
            const QString speed =
                verdict.ratio && !is_baseline
                    ? QString("%1 (%2 to %3)")
                          .arg(times(*verdict.ratio), times(verdict.low).chopped(1), times(verdict.high).chopped(1))
                    : QString();
            const QString why = verdict.ratio && verdict.other != nullptr ? limit_text(*verdict.other) : verdict.reason;
            const auto items =
                append_texts(model, {index == shown.front() ? case_name(*one.row) : QString(), contender.name,
                                     score_text(verdict.other), speed, why.isEmpty() ? word : word + "; " + why});
            items[1]->setIcon(swatch(contender.colour));
            if (verdict.other != nullptr && is_failure(verdict.other->status))
                items[2]->setForeground(QColor(alarm_colour));
        }
    }
}

void fill_properties(QStandardItemModel& model, const Standings& standings) {
    QStringList titles{"Those that differ are marked"};
    for (const std::size_t index : standings.spotlight())
        titles.append(standings.contenders()[index].name);
    start_table(model, titles);
    int column = 0;
    for (const std::size_t index : standings.spotlight())
        model.horizontalHeaderItem(++column)->setIcon(swatch(standings.contenders()[index].colour));
    for (const PropertyRow& row : property_rows(standings))
        for (QStandardItem* item : append_texts(model, QStringList((row.differs ? "≠ " : "") + row.label) + row.values))
            if (row.differs)
                item->setBackground(QColor(230, 159, 0, 40));
}

} // namespace ridgeline
