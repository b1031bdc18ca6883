#include "scan.h"

#include "phantom.h"
#include "sdk/base/error.h"

namespace ridgeline::dfi {
namespace {

constexpr std::size_t most_columns = 16384;
constexpr std::size_t most_rows = 65536;

/// Draws a line across each run of values that are not finite, since one of them would blank the whole slice.
std::size_t repair_row(std::span<float> row) {
    const auto finite = [](float value) { return std::isfinite(value); };
    std::size_t repaired = 0;
    for (auto first = std::ranges::find_if_not(row, finite); first != row.end();
         first = std::find_if_not(first, row.end(), finite)) {
        const auto last = std::find_if(first, row.end(), finite);
        const float fallback = last == row.end() ? 0 : *last;
        const float left = first == row.begin() ? fallback : first[-1];
        const float right = last == row.end() ? left : *last;
        const auto count = last - first;
        for (std::ptrdiff_t index = 0; index < count; ++index)
            first[index] = std::lerp(left, right, static_cast<float>(index + 1) / static_cast<float>(count + 1));
        repaired += static_cast<std::size_t>(count);
    }
    return repaired;
}

} // namespace

Scan::Scan(Task& task) {
    const QString source = task.input().isEmpty() ? "dfi" : task.input();
    StackShape shape;
    if (task.input().isEmpty()) {
        shape = {task.count("batch"), task.count("projections"), task.count("size")};
    } else {
        file_ = open_stack(task.input());
        shape = file_->shape();
    }
    if (shape.width < 2 || shape.height < 2 || shape.width > most_columns || shape.height > most_rows)
        throw InputError(source, QString("it has %1 rows of %2 columns; a sinogram has 2 to %3 rows of 2 to %4")
                                     .arg(shape.height)
                                     .arg(shape.width)
                                     .arg(most_rows)
                                     .arg(most_columns));
    if (task.number("range") == 0)
        throw InputError(source, "range cannot be 0; it takes the degrees that the rows span, such as 180 or 360");
    slices_ = shape.pages;
    flat_ = shape.flat;

    const auto last_column = static_cast<double>(shape.width - 1);
    geometry_ = {shape.width, even_angles(shape.height, task.number("range"), task.flag("endpoint")),
                 task.text("center") == "middle" ? last_column / 2 : task.number("center")};
    if (geometry_.center < 0 || geometry_.center > last_column)
        throw InputError(source, QString("center=%1 is off the detector; it takes a column from 0 to %2")
                                     .arg(geometry_.center)
                                     .arg(last_column));
    task.resolve("center", geometry_.center);
    task.resolve("size", static_cast<double>(shape.width));
    task.resolve("projections", static_cast<double>(shape.height));
}

void Scan::read(std::size_t slice, std::span<float> sinogram) {
    if (!file_) {
        project_phantom(geometry_, slice, sinogram);
        return;
    }
    file_->read(slice, sinogram);
    for (std::size_t row = 0; row < geometry_.rows(); ++row)
        repaired_ += repair_row(sinogram.subspan(row * geometry_.columns, geometry_.columns));
}

void Scan::report_repairs(Task& task) const {
    if (repaired_ > 0)
        task.note(QString("%1 values that were not finite were repaired from their neighbours").arg(repaired_),
                  "repairs");
}

} // namespace ridgeline::dfi
