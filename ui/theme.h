#pragma once

#include <QColor>
#include <QFrame>
#include <QIcon>
#include <QLabel>

namespace ridgeline {

/// Gives the application its look: dark where the desktop is dark, else light.
void apply_theme();

QIcon application_icon();

/// Colours that people with any colour vision can tell apart, by a device's place in the list.
QColor device_colour(std::size_t index);
QIcon swatch(const QColor& colour);

/// A rounded panel with a vertical layout.
QFrame* make_card();

/// Labels that never read their text as markup, since drivers and files supply some of it.
QLabel* make_label(const QString& object_name = {}, const QString& text = {});
QLabel* make_quiet_label(const QString& text = {});

/// `text` for a tooltip, which would otherwise guess whether it is markup.
QString plain_tooltip(const QString& text);

} // namespace ridgeline
