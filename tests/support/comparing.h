#pragma once

#include "tests/support/made_runs.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

namespace ridgeline::test {

inline Result scored(double value, double spread = 0.01, const QString& device = "GPU",
                     const QString& benchmark = "flops") {
    return {.run_id = "run",
            .host = "node",
            .device = device,
            .device_id = device.toLower(),
            .benchmark = benchmark,
            .version = 1,
            .label = "fp32",
            .params = {{"size", "1.5"}, {"fft", "vkfft"}},
            .value = value,
            .unit = "GB/s",
            .low = value * (1 - spread),
            .high = value * (1 + spread),
            .seconds = 1.25e-5,
            .status = Status::ok,
            .stages = {{"sum", 0.5}}};
}

Result changed(Result row, const auto& change) {
    change(row);
    return row;
}

/// Runs `compare` on files of these rows.
struct Comparing {
    Comparing(const std::vector<Result>& base, const std::vector<Result>& other, const QStringList& flags = {})
        : program(QStringList{"compare", scratch.write("base.csv", made_csv(base)),
                              scratch.write("other.json", RunRecord{.results = other}.to_json()), "--csv", "-"} +
                  flags) {}

    Scratch scratch;
    Program program;
};

} // namespace ridgeline::test
