#pragma once

#include "ui/widgets/picture_view.h"

class QLabel;
class QTabBar;

namespace ridgeline {

/// The pictures of a preview, one at a time, with its caption and the true value under the pointer.
class PreviewPanel : public QWidget {
public:
    explicit PreviewPanel(QWidget* parent = nullptr);

    /// Shows the last picture, or the one with the same title as that shown before.
    void set_preview(const Preview& preview);

private:
    void show_picture(int index);
    void show_readout(QPoint pixel);

    Preview preview_;
    QTabBar* tabs_;
    QLabel* readout_;
    PictureView* view_;
    QLabel* caption_;
};

} // namespace ridgeline
