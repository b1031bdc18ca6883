#pragma once

#include <QStyledItemDelegate>

namespace ridgeline {

/// Draws a bar in the device's colour beside a score: its length is the share of the best device's.
class ScoreDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

} // namespace ridgeline
