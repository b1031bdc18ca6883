#pragma once

#include <QString>

#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace ridgeline {

/// What a caller knows of its table.
struct TableRules {
    /// When above 0, rows are cut to this many columns, and the other cells may hold anything. A first row that is a
    /// lone number, such as a count, is given as it is; any other short row is an error.
    std::size_t columns = 0;

    /// With `columns`: the place among them of the column that a header calls `name`, or -1. A header that names two
    /// or more chooses and orders the columns, and rows then hold the named ones up to the first that is missing.
    std::function<int(std::string_view name)> place_of;
};

/// Streams the rows of numbers in a text file, as people and spreadsheets save it; `line` counts from 1.
///
/// The first row decides the separator: semicolons, tabs, commas or blanks. Decimal commas, quotes, byte-order marks,
/// any line end, comments (#, //, and lines that start with %), titles and headers above the numbers, blank rows,
/// brackets around a row, a label before each row, trailing separators and text after a row's numbers are all taken.
/// Rows may differ in length.
///
/// Throws InputError, with the line, for text or a gap amid the numbers, for a value that is ambiguous or not finite,
/// and when there is no row at all. It may do so after the last call of `take`.
void read_number_table(const QString& path,
                       const std::function<void(std::size_t line, std::span<const double> row)>& take,
                       const TableRules& rules = {});

} // namespace ridgeline
