#pragma once

#include "ui/models/result_model.h"

#include <QSplitter>
#include <QTimer>

class QPlainTextEdit;
class QTabWidget;
class QTreeView;

namespace ridgeline {

class CaseChart;
class PreviewPanel;
class RooflineChart;

/// The table of a run, with the chart, the preview and the details of its selected row. The selection follows the
/// run until the user picks an earlier row.
class ResultsView : public QSplitter {
public:
    explicit ResultsView(ResultModel* model, QWidget* parent = nullptr);

private:
    QWidget* make_table_card();
    void follow();
    void refresh();

    ResultModel* model_;
    QTabWidget* charts_;
    CaseChart* chart_;
    RooflineChart* roofline_;
    PreviewPanel* preview_;
    QWidget* preview_card_;
    QTreeView* table_;
    QPlainTextEdit* details_;
    QTimer redraw_;
    std::size_t shown_preview_ = 0;
};

} // namespace ridgeline
