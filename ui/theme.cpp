#include "ui/theme.h"

#include <QApplication>
#include <QFile>
#include <QPainter>
#include <QPainterPath>
#include <QStyleFactory>
#include <QVBoxLayout>

#include <array>

namespace ridgeline {
namespace {

QPalette make_palette(bool dark) {
    struct Role {
        QPalette::ColorRole role;
        QRgb light;
        QRgb dark;
    };
    constexpr std::array<Role, 12> roles{{{QPalette::Window, 0xf2f4f7, 0x16191e},
                                          {QPalette::Base, 0xffffff, 0x20242b},
                                          {QPalette::AlternateBase, 0xf7f8fa, 0x262b33},
                                          {QPalette::Button, 0xf7f8fa, 0x2c323b},
                                          {QPalette::Mid, 0xdadfe6, 0x39404b},
                                          {QPalette::WindowText, 0x1b2129, 0xe4e8ee},
                                          {QPalette::Text, 0x1b2129, 0xe4e8ee},
                                          {QPalette::ButtonText, 0x1b2129, 0xe4e8ee},
                                          {QPalette::PlaceholderText, 0x667180, 0x949eac},
                                          {QPalette::Highlight, 0xd3e6f7, 0x27435f},
                                          {QPalette::HighlightedText, 0x1b2129, 0xffffff},
                                          {QPalette::Link, 0x0b6bb5, 0x5cb0f0}}};
    QPalette palette(QColor(dark ? roles[0].dark : roles[0].light));
    for (const Role& entry : roles)
        palette.setColor(entry.role, QColor(dark ? entry.dark : entry.light));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText})
        palette.setColor(QPalette::Disabled, role, palette.color(QPalette::PlaceholderText));
    return palette;
}

template <class Draw>
QIcon drawn_icon(int side, Draw draw) {
    QPixmap pixmap(side, side);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    draw(painter);
    painter.end();
    QIcon icon(pixmap);
    icon.addPixmap(pixmap, QIcon::Selected); // a selected row keeps its colour untinted
    return icon;
}

} // namespace

void apply_theme() {
    const bool dark = QApplication::palette().color(QPalette::Window).lightness() < 128;
    QApplication::setStyle(QStyleFactory::create("Fusion"));
    QApplication::setPalette(make_palette(dark));
    QApplication::setWindowIcon(application_icon());
    if (QFile sheet(":/style.qss"); sheet.open(QIODevice::ReadOnly))
        qApp->setStyleSheet(QString::fromUtf8(sheet.readAll()));
}

QIcon application_icon() {
    return drawn_icon(128, [](QPainter& painter) {
        painter.setBrush(QColor(0x0b6bb5));
        painter.drawRoundedRect(4, 4, 120, 120, 26, 26);
        QPainterPath roofline({24, 98});
        roofline.lineTo(64, 40);
        roofline.lineTo(106, 40);
        painter.strokePath(roofline, QPen(Qt::white, 12, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.setBrush(QColor(0xf0b429));
        painter.drawEllipse(QPoint(82, 72), 11, 11);
    });
}

QColor device_colour(std::size_t index) {
    // Okabe and Ito's set, with grey for its black and without its pale yellow.
    constexpr std::array<QRgb, 7> colours{0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0x8c8c8c};
    return {colours[index % colours.size()]};
}

QIcon swatch(const QColor& colour) {
    return drawn_icon(64, [&](QPainter& painter) {
        painter.setBrush(colour);
        painter.drawEllipse(12, 12, 40, 40);
    });
}

QFrame* make_card() {
    auto* card = new QFrame;
    card->setObjectName("card");
    auto* layout = new QVBoxLayout(card);
    layout->setContentsMargins(10, 8, 10, 8);
    layout->setSpacing(4);
    return card;
}

QLabel* make_label(const QString& object_name, const QString& text) {
    auto* label = new QLabel;
    label->setObjectName(object_name);
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* make_quiet_label(const QString& text) {
    QLabel* label = make_label({}, text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QString plain_tooltip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space: pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace ridgeline
