#include "ui/widgets/results_view.h"

#include "sdk/base/units.h"
#include "ui/theme.h"
#include "ui/widgets/case_chart.h"
#include "ui/widgets/preview_panel.h"
#include "ui/widgets/roofline_chart.h"
#include "ui/widgets/score_delegate.h"

#include <QHeaderView>
#include <QLayout>
#include <QPlainTextEdit>
#include <QTabWidget>
#include <QTreeView>

namespace ridgeline {
namespace {

QString details_of(const ResultModel::Entry& entry) {
    const Result& row = entry.result;
    QStringList lines;
    if (!row.message.isEmpty())
        lines.append(row.message);
    if (row.seconds && row.check_error && row.tolerance)
        lines.append(QString("%1 samples; %2 an iteration. Differs from the reference by %3, where %4 is allowed.")
                         .arg(row.samples)
                         .arg(readable_seconds(*row.seconds))
                         .arg(*row.check_error, 0, 'g', 2)
                         .arg(*row.tolerance, 0, 'g', 2));
    QStringList stages;
    for (const Stage& stage : row.stages)
        stages.append(stage.name + ' ' + readable_seconds(stage.seconds));
    if (!stages.isEmpty())
        lines.append("Stages: " + stages.join(", "));
    lines.append("Settings: " + to_text(row.params).replace(';', ", "));
    if (!row.variant.isEmpty())
        lines.append("Variant: " + to_text(row.variant).replace(';', ", "));
    return (lines << row.log).join('\n').trimmed();
}

QWidget* card_with(QWidget* content) {
    QFrame* card = make_card();
    card->layout()->addWidget(content);
    return card;
}

} // namespace

ResultsView::ResultsView(ResultModel* model, QWidget* parent)
    : QSplitter(Qt::Vertical, parent), model_(model), charts_(new QTabWidget), chart_(new CaseChart),
      roofline_(new RooflineChart), preview_(new PreviewPanel), preview_card_(card_with(preview_)),
      table_(new QTreeView), details_(new QPlainTextEdit) {
    auto* top = new QSplitter;
    charts_->setObjectName("charts");
    charts_->addTab(chart_, "Chart");
    charts_->addTab(roofline_, "Roofline");
    connect(charts_, &QTabWidget::currentChanged, this, &ResultsView::refresh);
    top->addWidget(card_with(charts_));
    top->addWidget(preview_card_);
    top->setSizes({540, 380});
    addWidget(top);
    addWidget(make_table_card());
    setSizes({370, 300});
    for (QSplitter* splitter : {top, static_cast<QSplitter*>(this)}) {
        splitter->setChildrenCollapsible(false);
        splitter->setHandleWidth(8);
    }

    // Drawing competes with a CPU device for the processor, so it happens four times a second at most.
    redraw_.setSingleShot(true);
    redraw_.setInterval(250);
    connect(&redraw_, &QTimer::timeout, this, &ResultsView::refresh);
    connect(model_, &ResultModel::dataChanged, this, &ResultsView::follow);
    connect(model_, &ResultModel::modelReset, this, &ResultsView::refresh);
    connect(model_, &ResultModel::rowsInserted, this, [this](const QModelIndex& /*parent*/, int row) {
        if (table_->currentIndex().row() == row - 1)
            table_->scrollToBottom();
    });
    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this] {
        if (!redraw_.isActive() || table_->hasFocus())
            QTimer::singleShot(0, this, &ResultsView::refresh);
    });
    refresh();
}

QWidget* ResultsView::make_table_card() {
    table_->setObjectName("results");
    table_->setModel(model_);
    table_->setRootIsDecorated(false);
    table_->setUniformRowHeights(true);
    table_->setAllColumnsShowFocus(true);
    table_->setItemDelegateForColumn(ResultModel::score_column, new ScoreDelegate(table_));
    int column = 0;
    for (const int letters : {12, 21, 24, 26, 9, 21})
        table_->setColumnWidth(column++, letters * fontMetrics().averageCharWidth() * 11 / 10);

    details_->setObjectName("details");
    details_->setReadOnly(true);
    details_->setFrameShape(QFrame::NoFrame);
    details_->setFixedHeight(5 * fontMetrics().lineSpacing() + 8);
    QPalette quiet = details_->palette();
    quiet.setColor(QPalette::Text, quiet.color(QPalette::PlaceholderText));
    details_->setPalette(quiet);

    QWidget* card = card_with(table_);
    card->layout()->addWidget(details_);
    return card;
}

// A new row is selected when it has something to show, so the last chart stays up while it builds and tunes.
void ResultsView::follow() {
    if (!redraw_.isActive())
        redraw_.start();
    const int last = model_->rowCount() - 1;
    if (table_->currentIndex().row() == last - 1)
        table_->setCurrentIndex(model_->index(last, 0));
}

void ResultsView::refresh() {
    const std::vector<ResultModel::Entry>& entries = model_->entries();
    const int row = table_->currentIndex().row();
    if (charts_->currentWidget() == chart_)
        chart_->show_case(*model_, row);
    else
        roofline_->show_run(*model_);
    details_->setVisible(row >= 0);
    if (const QString details = row < 0 ? QString() : details_of(entries[row]); details != details_->toPlainText())
        details_->setPlainText(details);

    // While a case has no picture yet, the last device's stays, so that the layout does not jump.
    const ResultModel::Entry* pictured = nullptr;
    for (int index = 0; index <= row; ++index)
        if (const auto& entry = entries[index];
            !entry.preview.empty() &&
            (index == row || (entries[row].running && entry.result.benchmark == entries[row].result.benchmark)))
            pictured = &entry;
    preview_card_->setVisible(pictured != nullptr);
    if (pictured != nullptr && std::exchange(shown_preview_, pictured->preview_number) != pictured->preview_number)
        preview_->set_preview(pictured->preview);
}

} // namespace ridgeline
