#include "ui/history_page.h"

#include "app/compare/figures.h"
#include "app/results/history.h"
#include "ui/theme.h"
#include "ui/widgets/figure_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDir>
#include <QMessageBox>
#include <QPushButton>
#include <QSplitter>
#include <QTreeView>

#include <span>

namespace ridgeline {

HistoryPage::HistoryPage(RunLibrary& library)
    : library_(library), table_(new QTreeView),
      empty_(make_empty_state("Every run is kept here as it goes, from this window and from the ridgeline command.\n"
                              "There is none yet: press Start on the Run page.")),
      case_(make_combo("trend-case", "A case of the selected run")),
      trend_(new FigureView(
          "trend",
          "Select a run, and one of its cases, to see that work in every run:\nover time, and over driver versions.")) {
    table_->setObjectName("history");
    table_->setModel(&library_);
    table_->setRootIsDecorated(false);
    table_->setUniformRowHeights(true);
    table_->setAllColumnsShowFocus(true);
    table_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    table_->setEditTriggers(QAbstractItemView::EditKeyPressed | QAbstractItemView::SelectedClicked);
    int column = 0;
    for (const int letters : {34, 23, 62, 12})
        table_->setColumnWidth(column++, letters * fontMetrics().averageCharWidth() * 11 / 10);
    case_->setMaximumWidth(360);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(make_controls());
    layout->addWidget(make_splitter("history-parts", Qt::Vertical,
                                    {make_card({empty_, table_}), make_card({case_, trend_})}, {240, 400}),
                      1);

    refresh_.setSingleShot(true);
    refresh_.setInterval(250);
    connect(&refresh_, &QTimer::timeout, this, &HistoryPage::refresh);
    connect(&library_, &RunLibrary::changed, &refresh_, qOverload<>(&QTimer::start));
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &HistoryPage::refresh);
    connect(table_, &QTreeView::activated, this, &HistoryPage::reopen);
    connect(case_, &QComboBox::activated, this, &HistoryPage::draw);
}

QLayout* HistoryPage::make_controls() {
    auto* controls = new QHBoxLayout;
    const auto add = [&](std::vector<QPushButton*>& group, QPushButton* button, const auto& action) {
        controls->addWidget(group.emplace_back(button));
        connect(button, &QPushButton::clicked, this, action);
    };
    add(for_one_, make_button("reopen", "Reopen", "Show its table and charts on the Run page (Enter)"),
        &HistoryPage::reopen);
    add(for_any_, make_button("compare-runs", "Compare", "Hold the devices of the selected runs against each other"),
        [this] {
            QStringList paths;
            for (const RunLibrary::Run& run : selected())
                paths.append(run.path);
            emit compare_asked(paths);
        });
    add(for_one_, make_button("rename", "Rename", "Give it a name (F2)"),
        [this] { table_->edit(table_->currentIndex().siblingAtColumn(RunLibrary::name_column)); });
    add(for_one_, make_button("export-run", "Export…", "Save it as CSV or JSON (Ctrl+S)"), &HistoryPage::ask_to_save);
    add(for_any_, make_button("delete", "Delete…", "Remove the selected runs from the history (Del)"),
        &HistoryPage::ask_to_delete);
    for_any_.back()->setShortcut(QKeySequence::Delete);
    QLabel* folder = make_quiet_label("Kept in " + history_folder().replace(QDir::homePath() + '/', "~/"));
    folder->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    folder->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    controls->addWidget(folder, 1);
    return controls;
}

std::vector<RunLibrary::Run> HistoryPage::selected() const {
    std::vector<RunLibrary::Run> runs;
    for (const QModelIndex& index : table_->selectionModel()->selectedRows())
        runs.push_back(library_.runs()[index.row()]);
    return runs;
}

void HistoryPage::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void HistoryPage::reopen() {
    if (const auto runs = selected(); runs.size() == 1)
        emit reopen_asked(*runs[0].record, runs[0].title());
}

void HistoryPage::export_selected(const QString& path) {
    if (const auto runs = selected(); runs.size() == 1 && attempt([&] { export_run(*runs[0].record, path); }))
        emit announced("Saved " + path);
}

void HistoryPage::ask_to_save() {
    const auto runs = selected();
    if (runs.size() != 1)
        return;
    if (const QString path = ask_for_save_path(this, "Export the run", "ridgeline-" + runs[0].record->run_id,
                                               {"CSV (*.csv)", "JSON (*.json)"});
        !path.isEmpty())
        export_selected(path);
}

void HistoryPage::ask_to_delete() {
    const auto runs = selected();
    auto* box = new QMessageBox(
        QMessageBox::Question, "Delete from the history",
        (runs.size() == 1 ? "Delete " + runs[0].title() : QString("Delete these %1 runs").arg(runs.size())) +
            "? This cannot be undone. A file that you opened is only closed.",
        QMessageBox::Yes | QMessageBox::Cancel, this);
    box->setTextFormat(Qt::PlainText);
    box->setDefaultButton(QMessageBox::Cancel);
    box->setAttribute(Qt::WA_DeleteOnClose);
    connect(box->button(QMessageBox::Yes), &QAbstractButton::clicked, this, [this, runs] {
        for (const RunLibrary::Run& run : runs)
            attempt([&] { library_.remove(run.path); });
    });
    box->open();
}

void HistoryPage::refresh() {
    if (!isVisible())
        return;
    empty_->setVisible(library_.runs().empty());
    table_->setVisible(!library_.runs().empty());
    if (!table_->currentIndex().isValid())
        table_->setCurrentIndex(library_.index(0, 0));
    const auto runs = selected();
    for (QPushButton* button : for_one_)
        button->setEnabled(runs.size() == 1);
    for (QPushButton* button : for_any_)
        button->setEnabled(!runs.empty());
    if (case_->view()->isVisible())
        return;
    const QString chosen = case_->currentText();
    QStringList names;
    for (const Result& row : runs.empty() ? std::span<const Result>() : runs[0].record->results)
        if (row.status == Status::ok && !row.point && !names.contains(case_name(row)))
            names.append(case_name(row));
    case_->clear();
    case_->addItems(names);
    case_->setCurrentText(chosen);
    case_->setVisible(!names.isEmpty());
    draw();
}

void HistoryPage::draw() {
    const auto runs = selected();
    const std::span<const Result> rows = runs.empty() ? std::span<const Result>() : runs[0].record->results;
    const auto shown = std::ranges::find_if(
        rows, [&](const Result& row) { return row.status == Status::ok && case_name(row) == case_->currentText(); });
    if (shown == rows.end()) {
        trend_->show_figure({});
        return;
    }
    // The selected run's devices, or as many of them as a chart can tell apart.
    QStringList followed;
    for (const Contender& device : contenders_of(*runs[0].record, {}))
        if (followed.size() < qsizetype{Standings::few})
            followed.append(device.identity());
    Contenders measured;
    for (const RunLibrary::Run& run : library_.runs())
        for (Contender& device : contenders_of(*run.record, run.title()))
            if (followed.contains(device.identity()))
                measured.push_back(std::move(device));
    trend_->show_figure(trend_figure(measured, *shown));
}

} // namespace ridgeline
