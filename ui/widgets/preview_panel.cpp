#include "ui/widgets/preview_panel.h"

#include "ui/theme.h"

#include <QTabBar>
#include <QVBoxLayout>

namespace ridgeline {

PreviewPanel::PreviewPanel(QWidget* parent)
    : QWidget(parent), tabs_(new QTabBar), readout_(make_quiet_label()), view_(new PictureView),
      caption_(make_quiet_label()) {
    tabs_->setDrawBase(false);
    tabs_->setExpanding(false);
    readout_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    readout_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    caption_->setAlignment(Qt::AlignCenter);
    caption_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    caption_->hide();
    auto* top = new QHBoxLayout;
    top->addWidget(tabs_);
    top->addWidget(readout_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(top);
    layout->addWidget(view_, 1);
    layout->addWidget(caption_);
    connect(tabs_, &QTabBar::currentChanged, this, &PreviewPanel::show_picture);
    connect(view_, &PictureView::pointed, this, &PreviewPanel::show_readout);
}

void PreviewPanel::set_preview(const Preview& preview) {
    const QString shown = tabs_->tabText(tabs_->currentIndex());
    const QSignalBlocker quiet(tabs_);
    preview_ = preview;
    while (tabs_->count() > 0)
        tabs_->removeTab(0);
    int chosen = static_cast<int>(preview_.size()) - 1;
    for (const Picture& picture : preview_)
        if (const int index = tabs_->addTab(picture.title); picture.title == shown)
            chosen = index;
    tabs_->setCurrentIndex(chosen);
    show_picture(chosen);
}

void PreviewPanel::show_picture(int index) {
    if (index < 0)
        return;
    view_->set_image(ridgeline::render(preview_[index]));
    caption_->setText(preview_[index].caption);
    caption_->setVisible(!preview_[index].caption.isEmpty());
    show_readout({-1, -1});
}

void PreviewPanel::show_readout(QPoint pixel) {
    if (preview_.empty())
        return;
    const Picture& picture = preview_[tabs_->currentIndex()];
    if (!QRect(0, 0, picture.width, picture.height).contains(pixel)) {
        readout_->setText(QString("%1 × %2").arg(picture.width).arg(picture.height));
        return;
    }
    const float value = picture.values[static_cast<std::size_t>(pixel.y()) * picture.width + pixel.x()];
    readout_->setText(QString("x %1, y %2: %3").arg(pixel.x()).arg(pixel.y()).arg(value, 0, 'g', 4));
}

} // namespace ridgeline
