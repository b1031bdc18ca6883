#pragma once

#include "app/results/result.h"

namespace ridgeline {

/// Lines of RFC 4180 in UTF-8, each with its CRLF.
QByteArray csv_header();
QByteArray csv_row(const Result& result);

} // namespace ridgeline
