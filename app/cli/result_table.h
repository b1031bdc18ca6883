#pragma once

#include "app/cli/console.h"
#include "app/protocol/messages.h"

namespace ridgeline {

/// Prints rows as they end, under a heading for each benchmark and device.
class ResultTable {
public:
    /// The planned cases give the first column its width.
    ResultTable(Console& console, const std::vector<Request>& cases);

    void add(const Result& row);

    /// "12 ok, 1 unsupported in 8.2 s"
    void summarise(const std::vector<Result>& rows, double seconds);

private:
    void print_heading(const Result& row);

    Console& console_;
    qsizetype title_width_ = 8;
    QString group_;
};

} // namespace ridgeline
