#pragma once

#include "app/compare/figure.h"

namespace ridgeline {

/// A figure as an element for an HTML page, whose style sheet colours its text, its grid and its whiskers.
QString to_svg(const Figure& figure, int width);

} // namespace ridgeline
