#pragma once

#include "app/compare/figure.h"

#include <QWidget>

class QCustomPlot;
class QLabel;
class QScrollArea;
class QToolButton;

namespace ridgeline {

/// A titled figure in the theme's colours, with a sentence in its place while there is nothing to draw. A figure of
/// many rows scrolls.
class FigureView : public QWidget {
public:
    FigureView(const QString& object_name, const QString& when_empty);

    void show_figure(Figure figure);
    const Figure& figure() const { return figure_; }

    /// Writes PDF for a path that ends in .pdf, or else PNG. Throws InputError.
    void export_figure(const QString& path);

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void redraw();
    void ask_to_export();

    Figure figure_;
    QLabel* title_;
    QToolButton* export_;
    QLabel* empty_;
    QScrollArea* area_;
    QCustomPlot* plot_;
};

} // namespace ridgeline
