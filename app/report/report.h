#pragma once

#include "app/compare/standings.h"
#include "app/runner/catalog.h"

namespace ridgeline {

/// One HTML page that needs no other file and runs no script. The catalog says what each benchmark measures.
QByteArray html_report(const Standings& standings, const Catalog& catalog);

} // namespace ridgeline
