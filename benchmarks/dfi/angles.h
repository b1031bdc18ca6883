#pragma once

#include "sdk/formats/scan_file.h"
#include "sdk/task.h"

namespace ridgeline::dfi {

/// Whether the angles come from `range`, rather than from a list.
bool angles_are_even(const Task& task, const AngleList& in_file);

/// The radians of each row: from the `angles` file, else from `range` where that is set, else from the scan's own
/// list, else over 180 degrees. It resolves what it used, and throws InputError, naming `source` or the angles' file.
std::vector<double> resolve_angles(Task& task, const QString& source, std::size_t rows, const AngleList& in_file);

} // namespace ridgeline::dfi
