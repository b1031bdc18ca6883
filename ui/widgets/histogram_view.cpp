#include "ui/widgets/histogram_view.h"

#include "ui/models/pictures.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>
#include <numeric>

namespace ridgeline {
namespace {

constexpr int histogram_bins = 128;
constexpr double histogram_margin = 6;

} // namespace

HistogramView::HistogramView(QWidget* parent) : QWidget(parent) {
    setMouseTracking(true);
    setMinimumSize(160, 60);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setToolTip("Drag the ends to set black and white, or the middle to move both");
}

void HistogramView::show_picture(const Picture* picture, Window window, const QString& colour_map) {
    window_ = window;
    update();
    if (grip_ != Grip::none) // the axis holds still under a drag
        return;
    counts_.clear();
    if (picture == nullptr)
        return;
    const Window usual = natural_window(*picture);
    const float room = usual.high > usual.low ? (usual.high - usual.low) / 8 : 1;
    span_ = {std::min(usual.low - room, window.low), std::max(usual.high + room, window.high)};
    counts_.resize(histogram_bins);
    // A stride that shares no factor with the channels visits them all.
    const std::size_t stride = picture->values.size() / 1'200'000 * 6 + 1;
    for (std::size_t index = 0; index < picture->values.size(); index += stride)
        if (const float share = (picture->values[index] - span_.low) / (span_.high - span_.low);
            share >= 0 && share < 1)
            counts_[static_cast<std::size_t>(share * histogram_bins)] += 1;
    Picture ramp{{}, 256, 1, std::vector<float>(256)};
    std::iota(ramp.values.begin(), ramp.values.end(), 0);
    ramp_ = render_mapped(ramp, {0, 255}, picture->channels == 1 ? colour_map : QString());
}

double HistogramView::x_of(float value) const {
    return histogram_margin + (value - span_.low) / (span_.high - span_.low) * (width() - 2 * histogram_margin);
}

void HistogramView::paintEvent(QPaintEvent* /*event*/) {
    if (counts_.empty())
        return;
    QPainter painter(this);
    const double floor = height() - fontMetrics().height() - 12;
    const double low = x_of(window_.low);
    const double high = x_of(window_.high);
    painter.fillRect(QRectF(low, 0, high - low, floor), palette().highlight());
    const double tallest = std::log(2 + std::ranges::max(counts_));
    const double bar = (width() - 2 * histogram_margin) / histogram_bins;
    for (int bin = 0; bin < histogram_bins; ++bin) {
        const double rise = floor * std::log1p(counts_[bin]) / tallest;
        painter.fillRect(QRectF(histogram_margin + bin * bar, floor - rise, bar, rise), palette().placeholderText());
    }
    painter.drawImage(QRectF(low, floor + 2, high - low, 8), ramp_);
    painter.setPen(QPen(palette().link(), 2));
    for (const double x : {low, high})
        painter.drawLine(QPointF(x, 0), QPointF(x, floor + 10));
    painter.setPen(palette().color(QPalette::Text));
    const QRectF words(0, floor + 12, width(), fontMetrics().height());
    painter.drawText(words, Qt::AlignLeft, QString::number(window_.low, 'g', 4));
    painter.drawText(words, Qt::AlignRight, QString::number(window_.high, 'g', 4));
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(words, Qt::AlignHCenter,
                     QString("level %1, width %2")
                         .arg((window_.low + window_.high) / 2, 0, 'g', 3)
                         .arg(window_.high - window_.low, 0, 'g', 3));
}

HistogramView::Grip HistogramView::grip_at(double x) const {
    constexpr double reach = 8;
    if (x < x_of(window_.low) + reach)
        return Grip::low;
    return x > x_of(window_.high) - reach ? Grip::high : Grip::middle;
}

void HistogramView::mousePressEvent(QMouseEvent* event) {
    last_x_ = event->position().x();
    grip_ = counts_.empty() ? Grip::none : grip_at(last_x_);
}

void HistogramView::mouseMoveEvent(QMouseEvent* event) {
    const double x = event->position().x();
    if (grip_ == Grip::none) {
        setCursor(grip_at(x) == Grip::middle ? Qt::OpenHandCursor : Qt::SizeHorCursor);
        return;
    }
    const auto unit = static_cast<float>((span_.high - span_.low) / (width() - 2 * histogram_margin));
    const float moved = unit * static_cast<float>(x - std::exchange(last_x_, x));
    Window window = window_;
    if (grip_ != Grip::high)
        window.low += moved;
    if (grip_ != Grip::low)
        window.high += moved;
    if (window.high > window.low)
        emit window_moved(window);
}

void HistogramView::mouseReleaseEvent(QMouseEvent* /*event*/) {
    grip_ = Grip::none;
}

} // namespace ridgeline
