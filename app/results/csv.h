#pragma once

#include "app/results/result.h"

namespace ridgeline {

/// Lines of RFC 4180 in UTF-8, each with its CRLF. Text that a spreadsheet would take for a formula gets an apostrophe
/// before it.
QByteArray csv_line(QStringList cells);
QByteArray csv_header();
QByteArray csv_row(const Result& result);

/// The text as it was before `csv_line`.
QString without_formula_guard(const QString& cell);

} // namespace ridgeline
