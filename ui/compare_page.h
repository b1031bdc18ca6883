#pragma once

#include "app/compare/standings.h"
#include "app/runner/catalog.h"
#include "ui/page.h"
#include "ui/widgets/contender_picker.h"

#include <QTimer>

class QCheckBox;
class QComboBox;
class QLabel;
class QPushButton;
class QTabWidget;
class QTreeView;

namespace ridgeline {

class FigureView;

/// Holds any devices, from any runs, against a baseline.
class ComparePage : public Page {
    Q_OBJECT

public:
    ComparePage(const Catalog& catalog, const RunLibrary& library);

    /// Compares the devices of these runs: alone, or beside those that are ticked.
    void compare(const QStringList& paths, bool only);

    const Standings& standings() const { return standings_; }
    void export_report(const QString& path);
    void ask_to_save() override;

signals:
    void open_asked();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* make_controls();
    QWidget* make_views();
    void refresh();
    void rank();
    void list_choices();
    void draw();

    const Catalog& catalog_;
    ContenderPicker* picker_;
    ContenderPicker::Choice choice_;
    Standings standings_;
    QString baseline_key_; ///< empty until the user chooses
    QTimer refresh_;
    bool stale_ = true;

    QComboBox* baseline_;
    QPushButton* report_;
    QLabel* headline_;
    QLabel* findings_;
    QLabel* basis_;
    QTabWidget* views_;
    FigureView* overview_;
    FigureView* ratios_;
    QTreeView* ranking_;
    QTreeView* verdicts_;
    QComboBox* curve_;
    FigureView* curves_;
    QComboBox* stage_case_;
    QCheckBox* set_up_;
    FigureView* stages_;
    FigureView* roofline_;
    QTreeView* properties_;
};

} // namespace ridgeline
