#pragma once

#include "app/results/run_record.h"

namespace ridgeline {

/// Reads a result file, JSON or CSV by its content. Throws InputError.
RunRecord read_results(const QString& path);

/// The same for a file's bytes; `path` is for messages.
RunRecord parse_results(const QString& path, const QByteArray& content);

/// Whether a file that the user opens is meant as results rather than as a benchmark's input.
bool looks_like_results(const QString& path);

} // namespace ridgeline
