#include "ui/widgets/picture_view.h"

#include <QGraphicsPixmapItem>
#include <QWheelEvent>

#include <cmath>

namespace ridgeline {

PictureView::PictureView(QWidget* parent) : QGraphicsView(parent), item_(new QGraphicsPixmapItem) {
    setScene(new QGraphicsScene(this));
    scene()->addItem(item_);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setTransformationAnchor(QGraphicsView::AnchorUnderMouse);
    setMouseTracking(true);
    setToolTip("The wheel zooms, dragging pans, and a double click fits the picture");
}

void PictureView::set_image(const QImage& image) {
    const bool same_size = image.size() == image_size();
    item_->setPixmap(QPixmap::fromImage(image));
    setSceneRect(image.rect());
    set_zoom(same_size ? zoom_ : 1);
}

void PictureView::set_zoom(double zoom) {
    if (item_->pixmap().isNull())
        return;
    constexpr double largest_scale = 40;
    const QSizeF size = sceneRect().size();
    const double fit = std::min(viewport()->width() / size.width(), viewport()->height() / size.height());
    zoom_ = std::max(1.0, std::min(zoom, largest_scale / fit));
    const double scale = fit * zoom_;
    setTransform(QTransform::fromScale(scale, scale));
    item_->setTransformationMode(scale < 3 ? Qt::SmoothTransformation
                                           : Qt::FastTransformation); // close up, true pixels
    setDragMode(zoom_ > 1 ? QGraphicsView::ScrollHandDrag : QGraphicsView::NoDrag);
}

void PictureView::resizeEvent(QResizeEvent* event) {
    QGraphicsView::resizeEvent(event);
    set_zoom(zoom_);
}

void PictureView::wheelEvent(QWheelEvent* event) {
    set_zoom(zoom_ * std::pow(1.25, event->angleDelta().y() / 120.0));
}

void PictureView::mouseMoveEvent(QMouseEvent* event) {
    QGraphicsView::mouseMoveEvent(event);
    const QPointF position = mapToScene(event->pos());
    emit pointed({static_cast<int>(std::floor(position.x())), static_cast<int>(std::floor(position.y()))});
}

void PictureView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    set_zoom(1);
}

void PictureView::leaveEvent(QEvent* /*event*/) {
    emit pointed({-1, -1});
}

} // namespace ridgeline
