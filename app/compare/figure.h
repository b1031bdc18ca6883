#pragma once

#include <QColor>
#include <QPointF>

#include <functional>
#include <optional>
#include <vector>

namespace ridgeline {

/// One axis of a figure, with its ticks already chosen.
struct Scale {
    QString label;
    double low = 0;
    double high = 1;
    bool logarithmic = false;
    std::vector<std::pair<double, QString>> ticks;

    using Wording = std::function<QString(double)>;

    /// With ticks at round numbers.
    static Scale linear(const QString& label, double low, double high, const Wording& wording = {});

    /// With ticks at a few powers of `base`.
    static Scale powers(const QString& label, double low, double high, double base, const Wording& wording = {});

    /// From zero, so that a small difference looks small; but logarithmic for values that lie very far apart.
    static Scale fitting(const QString& label, const std::vector<double>& values);

    /// Row 0 at the top, and each row a unit high.
    static Scale rows(const QStringList& names);

    /// 0 at `low` and 1 at `high`.
    double share(double value) const;
};

/// A chart as plain values, which the window and the HTML report each draw in their own way.
struct Figure {
    struct Series {
        enum class Style { line, line_and_dots, dots, diamonds };

        QString name; ///< empty to stay out of the legend
        QColor colour;
        Style style = Style::line_and_dots;
        std::vector<QPointF> points;
    };

    /// It lies along the x axis.
    struct Bar {
        double y = 0;
        double thickness = 0;
        double from = 0;
        double to = 0;
        QColor colour;
    };

    /// An interval, or a guide.
    struct Whisker {
        QPointF from;
        QPointF to;
    };

    struct Note {
        QString text;
        QPointF place;
        Qt::Alignment alignment; ///< which part of the text lies at `place`
        bool quiet = false;
    };

    QString title;
    Scale x;
    Scale y;
    int lines = 0; ///< the lines of text that its rows need; 0 when any height will do
    std::vector<Series> series;
    std::vector<Bar> bars;
    std::vector<Whisker> whiskers;
    std::vector<Note> notes;

    bool empty() const { return series.empty() && bars.empty(); }

    /// Puts a colour in the legend.
    void add_key(const QString& name, const QColor& colour) {
        series.push_back({name, colour, Series::Style::dots, {}});
    }
};

/// Cuts the middle out of a long name, whose ends tell it from others.
QString shortened(const QString& name, qsizetype longest);

} // namespace ridgeline
