#pragma once

#include "sdk/check.h"
#include "tests/support/blobs.h"
#include "tests/support/program.h"

namespace ridgeline::test {

/// `ridgeline process dfi`, with its output in the scratch folder.
inline Program process_dfi(const Scratch& scratch, const QString& input, const QString& flags,
                           const QString& output = "out.npy", const Environment& environment = {}) {
    return Program(QStringList{"process", "dfi", input, scratch.path(output)} + QProcess::splitCommand(flags),
                   environment);
}

/// The relative L2 distance from `scale` times the blobs, within the circle that every projection sees.
inline double error_from_blobs(std::span<const float> slice, std::size_t columns, double scale = 1) {
    const std::vector<double> truth = blob_slice(columns);
    const auto n = static_cast<double>(columns);
    std::vector<double> got;
    std::vector<double> wanted;
    for (std::size_t index = 0; index < std::min(slice.size(), truth.size()); ++index) {
        const std::size_t row = index / columns;
        if (std::hypot(static_cast<double>(index % columns) - n / 2, static_cast<double>(row) - n / 2) < 0.45 * n) {
            got.push_back(slice[index]);
            wanted.push_back(scale * truth[index]);
        }
    }
    return compare(got, wanted, 0).error;
}

} // namespace ridgeline::test
