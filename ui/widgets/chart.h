#pragma once

#include <QWidget>

#include <functional>

class QCPAxis;
class QCPGraph;
class QCustomPlot;
class QLabel;

namespace ridgeline {

/// A titled plot in the theme's colours, with a sentence in its place while there is nothing to draw.
class Chart : public QWidget {
protected:
    Chart(const QString& object_name, const QString& when_empty);

    /// Every drawing lies between these two.
    QCustomPlot& begin();
    void finish(const QString& title);

    QCPGraph* add_graph(const QString& device, const QColor& colour);

    /// `alignment` says which part of the text lies at `place`.
    void add_note(const QString& text, const QColor& colour, QPointF place, Qt::Alignment alignment);

    /// With ticks at a few powers of `base`.
    static void make_logarithmic(QCPAxis& axis, double low, double high, double base,
                                 const std::function<QString(double)>& label);

private:
    QLabel* title_;
    QLabel* empty_;
    QCustomPlot* plot_;
};

} // namespace ridgeline
