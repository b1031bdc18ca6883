#include "sdk/formats/table_cells.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

namespace ridgeline::table {
namespace {

bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back()))
        text.remove_suffix(1);
    return text;
}

std::string_view unquoted(std::string_view cell) {
    const bool quoted = cell.size() >= 2 && cell.front() == cell.back() && (cell[0] == '"' || cell[0] == '\'');
    return quoted ? trimmed(cell.substr(1, cell.size() - 2)) : cell;
}

/// A spreadsheet's failed formula is a bad value, and must not hide its row as a comment.
bool is_formula_error(std::string_view text) {
    constexpr std::array errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
    return std::ranges::any_of(errors, [&](const char* error) { return text.starts_with(error); });
}

std::optional<double> parse_plain(std::string_view text) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc::invalid_argument || end != text.data() + text.size())
        return std::nullopt;
    if (error == std::errc())
        return value;
    const bool tiny = text.find("e-") != std::string_view::npos || text.find("E-") != std::string_view::npos;
    return tiny ? 0 : std::numeric_limits<double>::infinity();
}

/// Whether `whole` is one to three digits, and then groups of three that each follow `mark`.
bool is_grouped(std::string_view whole, char mark) {
    if (whole.starts_with('-'))
        whole.remove_prefix(1);
    if (whole.size() < 5 || whole.size() % 4 == 0 || whole.front() == '0')
        return false;
    for (std::size_t index = 0; index < whole.size(); ++index)
        if ((whole.size() - index) % 4 == 0 ? whole[index] != mark : !is_digit(whole[index]))
            return false;
    return true;
}

std::optional<Number> parse_with_marks(std::string_view cell) {
    std::string text(cell);
    Number number;
    if (const std::size_t last = text.find_last_of(".,"); last != std::string::npos) {
        const char other = text[last] == '.' ? ',' : '.';
        const bool repeated = text.find(text[last]) != last;
        number.mark = repeated ? other : text[last];
        number.ambiguous = !repeated && is_grouped(text, ',');
        if (const char group = repeated ? text[last] : other; text.find(group) != std::string::npos) {
            if (!is_grouped(repeated ? cell : cell.substr(0, last), group))
                return std::nullopt;
            std::erase(text, group);
        }
    }
    std::ranges::replace(text, ',', '.');
    std::ranges::replace(text, 'D', 'e'); // Fortran's exponent
    const auto value = parse_plain(text);
    if (!value)
        return std::nullopt;
    number.value = *value;
    return number;
}

} // namespace

std::size_t split(std::string_view line, char separator, Cells& cells) {
    cells.clear();
    if (separator != ';') // rows of a matrix in source code end so
        while (!line.empty() &&
               (line.back() == ';' || line.back() == ' ' || (separator == blanks && line.back() == ',')))
            line.remove_suffix(1);
    std::size_t start = 0;
    bool quoted = false;
    for (std::size_t index = 0; index <= line.size(); ++index) {
        if (index < line.size()) {
            const char c = line[index];
            quoted = quoted != (c == '"');
            if (quoted || (c != separator && (separator != blanks || c != '\t')))
                continue;
        }
        if (separator != blanks || index > start)
            cells.push_back(unquoted(trimmed(line.substr(start, index - start))));
        start = index + 1;
    }
    const std::size_t count = cells.size();
    while (!cells.empty() && cells.back().empty())
        cells.pop_back();
    return count;
}

std::string_view without_comment(std::string_view line) {
    if (trimmed(line).starts_with('%'))
        return {};
    if (line.find('#') == std::string_view::npos && line.find('/') == std::string_view::npos)
        return line;
    bool quoted = false;
    for (std::size_t index = 0; index < line.size(); ++index) {
        const std::string_view rest = line.substr(index);
        quoted = quoted != (rest[0] == '"');
        const bool in_number = index > 0 && line[index - 1] == '.'; // Microsoft's 1.#INF
        if (!quoted && (rest.starts_with("//") || (rest[0] == '#' && !in_number && !is_formula_error(rest))))
            return line.substr(0, index);
    }
    return line;
}

std::string_view without_brackets(std::string_view line, std::string& storage) {
    constexpr std::string_view brackets = "[]{}";
    if (const std::string_view text = trimmed(line); text.empty() || brackets.find(text[0]) == std::string_view::npos)
        return line;
    storage = line;
    std::erase_if(storage, [&](char c) { return brackets.find(c) != std::string_view::npos; });
    return storage;
}

bool ends_within_quotes(std::string_view line) {
    bool quoted = false;
    for (std::size_t index = line.find('"'); index != std::string_view::npos; index = line.find('"', index + 1)) {
        // A quote within a word stands for inches; two in a row stand for one.
        const bool may_open = index == 0 || std::string_view(",;\t\"").find(line[index - 1]) != std::string_view::npos;
        quoted = !quoted && may_open;
    }
    return quoted;
}

std::string_view in_ascii(std::string_view line, std::string& storage) {
    unsigned char bits = 0;
    for (const char c : line)
        bits |= static_cast<unsigned char>(c);
    if (bits < 0x80)
        return line;
    storage.clear();
    while (!line.empty()) {
        std::size_t length = 1;
        char plain = line[0];
        if (line.starts_with("\u2212") || line.starts_with("\u2013")) {
            length = 3;
            plain = '-';
        } else if (line.starts_with("\u00a0")) {
            length = 2;
            plain = ' ';
        }
        storage += plain;
        line.remove_prefix(length);
    }
    return storage;
}

std::optional<Number> parse_number(std::string_view cell) {
    if (cell.starts_with('+') && !cell.starts_with("+-"))
        cell.remove_prefix(1);
    if (const auto value = parse_plain(cell))
        return Number{*value, cell.find('.') == std::string_view::npos ? '\0' : '.'};
    return starts_like_number(cell) ? parse_with_marks(cell) : std::nullopt;
}

bool starts_like_number(std::string_view cell) {
    if (cell.starts_with('-') || cell.starts_with('+'))
        cell.remove_prefix(1);
    if (cell.starts_with('.') || cell.starts_with(','))
        cell.remove_prefix(1);
    return !cell.empty() && is_digit(cell[0]);
}

} // namespace ridgeline::table
