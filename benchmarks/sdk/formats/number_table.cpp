#include "sdk/formats/number_table.h"

#include "sdk/base/error.h"
#include "sdk/formats/line_reader.h"
#include "sdk/formats/table_cells.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace ridgeline {
namespace {

using table::Cells;

/// From the one that is least likely to mean anything else.
constexpr std::array table_separators{';', '\t', ',', table::blanks};

bool is_number(std::string_view cell) {
    return table::parse_number(cell).has_value();
}

bool is_label(std::string_view cell) {
    return !cell.empty() && !table::starts_like_number(cell) && !is_number(cell) && cell[0] != '#';
}

std::size_t leading_numbers(std::span<const std::string_view> cells) {
    return std::ranges::find_if_not(cells, is_number) - cells.begin();
}

/// Tells a title from a first row with a mistake in it, by whether words or numbers prevail.
bool reads_as_title(std::string_view line) {
    std::string spaced(line);
    for (char& c : spaced)
        c = c == ';' || c == ',' || c == '"' ? ' ' : c;
    Cells words;
    table::split(spaced, table::blanks, words);
    if (leading_numbers(words) >= 2 || (words.size() >= 3 && std::ranges::all_of(words, table::starts_like_number)))
        return false;
    return 2 * static_cast<std::size_t>(std::ranges::count_if(words, is_number)) <= words.size();
}

/// The label of a row that a spreadsheet's user adds below the data.
bool names_a_summary(std::string_view cell) {
    constexpr std::array labels{"total", "totals", "grand total", "sum", "mean", "average"};
    return !table::starts_like_number(cell) && std::ranges::any_of(labels, [&](const char* label) {
        return qstrnicmp(cell.data(), std::ssize(cell), label) == 0;
    });
}

/// The columns that a line above the numbers names.
struct Heading {
    std::vector<std::size_t> columns;
    std::size_t width = 0;
    std::size_t line = 0;
};

/// How rows are laid out; the first one decides it.
struct RowLayout {
    char separator = table::blanks;
    std::size_t indent = 0; ///< empty columns on the left, or the one of labels
    bool labelled = false;
    std::vector<std::size_t> columns; ///< those that are wanted; empty for all
    std::size_t cells = 0;            ///< of the first row
    std::size_t numbers = 0;          ///< that lead the first row
};

class TableReader {
public:
    TableReader(const QString& path, const TableRules& rules) : path_(path), rules_(rules), lines_(path) {}

    /// False at the end of the file.
    bool next_row() {
        while (const auto whole = next_record()) {
            const std::string_view text = table::in_ascii(*whole, ascii_);
            const std::string_view line = table::without_brackets(table::without_comment(text), unbracketed_);
            if (line.find_first_not_of(" \t,;\"\x1a") == std::string_view::npos) {
                if (!layout_)
                    note_heading(text.substr(std::min(text.size(), text.find_first_not_of("#%/ \t"))));
            } else if (layout_) {
                read_further_row(line);
                return true;
            } else if (read_first_row(line)) {
                any_row_ = true;
                return true;
            }
        }
        if (!any_row_)
            throw InputError(path_, lines_.line_number() == 0 ? "the file is empty" : "it holds no row of numbers");
        if (!doubt_.isEmpty() && mark_ != ',')
            throw InputError(path_, doubt_);
        return false;
    }

    std::size_t line() const { return lines_.line_number(); }
    std::span<const double> row() const { return row_; }

private:
    /// A line, joined with the next ones where a quoted cell has line breaks.
    std::optional<std::string_view> next_record() {
        constexpr std::size_t longest_record = 8192;
        const auto line = lines_.next_line();
        if (!line || line->find('"') == std::string_view::npos ||
            !table::ends_within_quotes(table::without_comment(*line)))
            return line;
        const std::size_t first_line = lines_.line_number();
        for (joined_ = *line; table::ends_within_quotes(joined_);) {
            const auto next = lines_.next_line();
            if (!next || joined_.size() > longest_record)
                throw InputError(path_, QString("line %1: a quote is never closed").arg(first_line));
            joined_.append(" ").append(*next);
        }
        return joined_;
    }

    void note_heading(std::string_view line) {
        if (!rules_.place_of)
            return;
        for (const char separator : table_separators) {
            table::split(line, separator, cells_);
            if (separator == table::blanks) // units and a lead-in are words, but no columns
                std::erase_if(cells_, [](std::string_view word) {
                    return word.starts_with('(') || word.starts_with('[') || word.ends_with(':');
                });
            std::vector<std::size_t> columns(rules_.columns, cells_.size());
            for (std::size_t index = cells_.size(); index-- > 0;)
                if (const int place = rules_.place_of(cells_[index]); place >= 0)
                    columns.at(place) = index;
            columns.erase(std::ranges::find(columns, cells_.size()), columns.end());
            if (columns.size() >= 2) {
                heading_ = {columns, cells_.size(), lines_.line_number()};
                return;
            }
        }
    }

    /// Whether the header's names stand over the cells that `cells_` holds.
    bool heading_fits(std::size_t width) const {
        return heading_ && (std::ranges::max(heading_->columns) < heading_->columns.size() ||
                            (cells_.size() <= heading_->width && heading_->width <= width));
    }

    RowLayout layout_of(std::string_view line, char separator) {
        RowLayout layout{separator};
        layout.cells = table::split(line, separator, cells_);
        if (heading_fits(layout.cells)) {
            layout.columns = heading_->columns;
        } else {
            while (separator != '\t' && layout.indent + rules_.columns < cells_.size() && cells_[layout.indent].empty())
                ++layout.indent;
            layout.columns.resize(rules_.columns);
            std::iota(layout.columns.begin(), layout.columns.end(), layout.indent);
        }
        layout.numbers = leading_numbers(std::span(cells_).subspan(layout.indent));
        return layout;
    }

    /// False for a title or a header.
    bool read_first_row(std::string_view line) {
        QString complaint;
        std::size_t most_cells = 0;
        for (const char separator : table_separators) {
            const RowLayout layout = layout_of(line, separator);
            if (cells_.size() < 2)
                continue;
            const QString problem = parse(layout);
            if (problem.isEmpty() && (numbers_.size() > 1 || layout.indent + 1 == cells_.size())) {
                require_clear_heading(layout, line);
                layout_ = layout;
                accept(separator);
                return true;
            }
            if (heading_fits(layout.cells) && !numbers_.empty() && !problem.isEmpty())
                lines_.fail(problem);
            if (cells_.size() > most_cells && !problem.isEmpty()) {
                most_cells = cells_.size();
                complaint = problem;
            }
        }
        if (read_lone_number(line))
            return true;
        if (reads_as_title(line)) {
            note_heading(line);
            return false;
        }
        complaint = QString("line %1: ").arg(lines_.line_number()) +
                    (complaint.isEmpty() ? quoted_excerpt(line) + " is no row of numbers" : complaint) +
                    " (if this line is a title, start it with #)";
        if (!read_labelled_row(line))
            throw InputError(path_, complaint);
        unless_labelled_ = complaint;
        return true;
    }

    bool read_labelled_row(std::string_view line) {
        for (const char separator : table_separators) {
            RowLayout layout{.separator = separator, .indent = 1, .labelled = true};
            layout.cells = table::split(line, separator, cells_);
            layout.columns.resize(rules_.columns);
            std::iota(layout.columns.begin(), layout.columns.end(), 1);
            if (heading_ || cells_.size() < 3 || !parse(layout).isEmpty())
                continue;
            layout.numbers = leading_numbers(std::span(cells_).subspan(1));
            layout_ = layout;
            accept(separator);
            return true;
        }
        return false;
    }

    /// One number shows no separator, so it leaves the layout open.
    bool read_lone_number(std::string_view line) {
        table::split(line, table::blanks, cells_);
        if (cells_.size() != 1 || !is_number(cells_[0]))
            return false;
        if (rules_.columns > 1 && any_row_)
            lines_.fail(QString("it has 1 column, where %1 are needed").arg(rules_.columns));
        if (const QString problem = parse({}); !problem.isEmpty())
            lines_.fail(problem);
        accept(table::blanks);
        return true;
    }

    void require_clear_heading(const RowLayout& layout, std::string_view line) const {
        if (!heading_ || cells_.size() <= rules_.columns)
            return;
        const bool split_decimals =
            layout.separator == ',' && layout.numbers > heading_->width && line.find('.') == std::string_view::npos;
        if (split_decimals || !heading_fits(layout.cells))
            lines_.fail(QString("it has %1 columns, but the header in line %2 has %3%4")
                            .arg(cells_.size())
                            .arg(heading_->line)
                            .arg(heading_->width)
                            .arg(split_decimals ? "; decimal commas need semicolons or tabs between them" : ""));
    }

    void read_further_row(std::string_view line) {
        std::size_t width = table::split(line, layout_->separator, cells_);
        QString problem = parse(*layout_);
        // Typed tables mix tabs and spaces; but two tabs in a row may stand for a missing value.
        if (!problem.isEmpty() && layout_->separator == '\t' && std::ranges::count(cells_, std::string_view()) == 0) {
            width = table::split(line, table::blanks, cells_);
            problem = parse(*layout_);
        }
        if (const QString first = std::exchange(unless_labelled_, {}); !first.isEmpty() && !problem.isEmpty())
            throw InputError(path_, first);
        if (!problem.isEmpty())
            lines_.fail(problem);
        if (!cells_.empty() && names_a_summary(cells_[0]))
            lines_.fail(quoted_excerpt(cells_[0]) + " marks a summary and no data; remove the line");
        // A value too few or too many would shift others into the wanted columns.
        if (rules_.columns > 0 && width != layout_->cells)
            if (const auto count = leading_numbers(std::span(cells_).subspan(layout_->indent));
                count != layout_->numbers)
                lines_.fail(
                    QString("it has %1 numbers, where the rows above have %2").arg(count).arg(layout_->numbers));
        accept(layout_->separator);
    }

    /// Fills `numbers_` from `cells_`, and says what is wrong with them, if anything.
    QString parse(const RowLayout& layout) {
        numbers_.clear();
        if (layout.labelled && (cells_.size() < 2 || !is_label(cells_[0])))
            return "it lacks the label and the numbers that the rows above have";
        for (std::size_t index = 0; index < std::min(layout.indent, cells_.size()); ++index)
            if (!layout.labelled && !cells_[index].empty())
                return QString("column %1 is filled here, and empty in the first row").arg(index + 1);
        for (const std::size_t column : layout.columns) {
            if (column >= cells_.size())
                return QString("column %1 is missing").arg(column + 1);
            if (!append(column))
                return complaint_about(column);
        }
        if (!layout.columns.empty())
            return {};
        std::size_t column = layout.indent;
        while (column < cells_.size() && append(column))
            ++column;
        if (column >= cells_.size())
            return {};
        const bool further_columns = !numbers_.empty() && !table::starts_like_number(cells_[column]) &&
                                     std::ranges::none_of(std::span(cells_).subspan(column), is_number);
        return further_columns ? QString() : complaint_about(column);
    }

    bool append(std::size_t column) {
        const auto number = table::parse_number(cells_[column]);
        if (number)
            numbers_.emplace_back(*number, cells_[column]);
        return number.has_value();
    }

    QString complaint_about(std::size_t column) const {
        return cells_[column].empty() ? QString("column %1 is empty").arg(column + 1)
                                      : quoted_excerpt(cells_[column]) + " is not a number";
    }

    /// Makes `numbers_` the row, if they agree with the file's other numbers on the decimal mark.
    void accept(char separator) {
        row_.clear();
        for (const auto& [number, text] : numbers_) {
            if (!std::isfinite(number.value))
                lines_.fail(quoted_excerpt(text) + " is not finite");
            if (number.ambiguous && separator != ';') {
                if (doubt_.isEmpty())
                    doubt_ = QString("line %1: the comma in ").arg(line()) + quoted_excerpt(text) +
                             " may mark decimals or thousands; write the number without it";
            } else if (number.mark != 0) {
                if (mark_ != 0 && mark_ != number.mark)
                    lines_.fail(quoted_excerpt(text) + " is ambiguous, as the file has decimal points and commas");
                mark_ = number.mark;
            }
            row_.push_back(number.value);
        }
    }

    QString path_;
    const TableRules& rules_;
    LineReader lines_;
    std::optional<Heading> heading_;
    std::optional<RowLayout> layout_;
    bool any_row_ = false;
    char mark_ = 0;
    QString doubt_; ///< about a number like 1,234; it stands unless another number shows a decimal comma

    QString unless_labelled_; ///< what is wrong with the first row, unless the second has a label too

    std::string joined_;
    std::string unbracketed_;
    std::string ascii_;
    Cells cells_;
    std::vector<std::pair<table::Number, std::string_view>> numbers_;
    std::vector<double> row_;
};

} // namespace

void read_number_table(const QString& path,
                       const std::function<void(std::size_t line, std::span<const double> row)>& take,
                       const TableRules& rules) {
    TableReader reader(path, rules);
    while (reader.next_row())
        take(reader.line(), reader.row());
}

} // namespace ridgeline
