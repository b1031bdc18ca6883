#pragma once

#include "sdk/base/preview.h"

#include <QGraphicsView>

namespace ridgeline {

/// A picture that fits its frame. The wheel zooms, dragging pans, and a double click fits it again.
class PictureView : public QGraphicsView {
    Q_OBJECT

public:
    explicit PictureView(QWidget* parent = nullptr);

    /// A picture of the same size keeps the zoom, so that two results can be compared.
    void set_image(const QImage& image);
    QSize image_size() const { return sceneRect().size().toSize(); }

signals:
    /// The pixel under the pointer, which may lie outside the picture.
    void pointed(QPoint pixel);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void set_zoom(double zoom);

    QGraphicsPixmapItem* item_;
    double zoom_ = 1; ///< 1 fits the frame
};

} // namespace ridgeline
