#include "sdk/base/error.h"
#include "sdk/formats/codecs.h"
#include "sdk/formats/scan_file.h"
#include "sdk/formats/table_cells.h"

#include <QFile>
#include <QRegularExpression>
#include <QTextStream>

#include <algorithm>
#include <cmath>

namespace ridgeline {
namespace {

AngleList read_angle_array(const QString& path) {
    const std::unique_ptr<StackReader> array = open_npy_list(path);
    const StackShape shape = array->shape();
    if (shape.pages > 1 || std::min(shape.width, shape.height) > 1)
        throw InputError(path, "it has several rows and columns, where a list of angles is needed");
    std::vector<float> values(shape.page_size());
    array->read(0, values);
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
        throw InputError(path, "some of its angles are not finite");
    return {{values.begin(), values.end()}, {}};
}

struct AngleLine {
    int number = 0;
    QString text;
};

/// Parted by the separator that is least likely to mean anything else.
QStringList cells_in(const QString& line) {
    const std::string text = line.toStdString();
    table::Cells cells;
    for (const char separator : {';', '\t', ',', table::blanks}) {
        table::split(text, separator, cells);
        if (text.find(separator) != std::string::npos)
            break;
    }
    QStringList words;
    for (const std::string_view cell : cells)
        words.append(QString::fromUtf8(cell.data(), std::ssize(cell)));
    return words;
}

std::optional<double> angle_in(const QString& cell) {
    const auto number = table::parse_number(cell.toStdString());
    return number && std::isfinite(number->value) ? std::optional(number->value) : std::nullopt;
}

QStringList words_in(const QString& line) {
    static const QRegularExpression separators(R"([\s,;"]+)");
    return line.split(separators, Qt::SkipEmptyParts);
}

class AngleText {
public:
    AngleText(const QString& path, const QString& text) : path_(path) {
        static const QRegularExpression line_end("\r\n|\r|\n");
        int number = 0;
        for (const QString& whole : text.split(line_end)) {
            const QString line = whole.section('#', 0, 0).remove('[').remove(']').trimmed();
            ++number;
            if (lines_.empty() && !starts_data(line))
                note_title(whole);
            else if (!words_in(line).isEmpty())
                lines_.push_back({number, line});
        }
        if (lines_.empty())
            throw InputError(path, "it holds no angles; it must be NPY, or text with one angle on each line");
    }

    AngleList angles() const {
        AngleList list{{}, units_};
        if (lines_.size() == 1) {
            for (const QString& word : words_in(lines_.front().text))
                list.values.push_back(number_of(lines_.front(), word));
            return list;
        }
        // A title of two words, such as "Angle list", does not make the rows' numbers angles.
        const bool doubt = header_is_prose_ && named_ == 0 && under_header(lines_.front().text) && has_row_numbers();
        const bool named = !doubt && under_header(lines_.front().text);
        const bool commas = !named && has_decimal_commas();
        const bool counted = !named && !doubt && !commas && has_row_numbers();
        const qsizetype column = named ? named_ : qsizetype{counted ? 1 : 0};
        const qsizetype width = named ? header_width_ : column + 1;
        for (const AngleLine& line : lines_) {
            const QStringList cells = commas ? QStringList(line.text) : cells_in(line.text);
            if (cells.size() > width)
                throw InputError(path_, QString("in line %1 it is unclear which column holds the angles, or whether "
                                                "commas mark decimals; use decimal points, and name the column 'angle'")
                                            .arg(line.number));
            list.values.push_back(number_of(line, cells.value(column)));
        }
        return list;
    }

private:
    bool under_header(const QString& line) const { return named_ >= 0 && cells_in(line).size() == header_width_; }

    bool starts_data(const QString& line) const {
        const QStringList words = words_in(line);
        return (!words.isEmpty() && std::ranges::all_of(words, [](const QString& word) { return !!angle_in(word); })) ||
               (under_header(line) && angle_in(cells_in(line)[named_]));
    }

    void note_title(const QString& line) {
        static const QRegularExpression comment_mark(R"(^\s*#+)");
        static const QRegularExpression unit(R"((?<![a-z])(deg|rad)(rees?|ians?)?(?![a-z]))",
                                             QRegularExpression::CaseInsensitiveOption);
        static const QRegularExpression name(R"(^(rotation[ _]?)?(angles?|theta|omega|rotation)(?![a-z]))",
                                             QRegularExpression::CaseInsensitiveOption);
        const QString plain = QString(line).remove(comment_mark).trimmed();
        const QStringList cells = cells_in(plain);
        const QStringList names = cells.filter(name);
        if (names.size() == 1 && cells.size() > 1) {
            named_ = cells.indexOf(names.front());
            header_width_ = cells.size();
            header_is_prose_ = cells.join(' ') == plain.simplified() && !plain.contains('\t');
        }
        for (const QString& text : {line, names.value(0)})
            if (const auto match = unit.match(text); match.hasMatch())
                units_ = match.captured();
    }

    /// Two columns of whole numbers look the same, unless a row lacks the second or repeats the first.
    bool has_decimal_commas() const {
        static const QRegularExpression form(R"(^-?\d+(,\d+([eE][-+]?\d+)?)?$)");
        const auto whole_part = [](const AngleLine& line) { return line.text.section(',', 0, 0); };
        return std::ranges::all_of(lines_, [](const AngleLine& line) { return form.match(line.text).hasMatch(); }) &&
               (std::ranges::any_of(lines_, [](const AngleLine& line) { return !line.text.contains(','); }) ||
                std::ranges::adjacent_find(lines_, {}, whole_part) != lines_.end());
    }

    /// Whether the first of two columns counts from 0 or 1, and cannot be the whole part of a number.
    bool has_row_numbers() const {
        static const QRegularExpression one_number(R"(^\d+,\d+$)");
        int count = cells_in(lines_.front().text).value(0) == "1" ? 1 : 0;
        bool clear = false;
        for (const AngleLine& line : lines_) {
            const QStringList cells = cells_in(line.text);
            if (cells.size() != 2 || cells[0] != QString::number(count++))
                return false;
            clear = clear || !one_number.match(line.text).hasMatch();
        }
        return clear;
    }

    double number_of(const AngleLine& line, const QString& cell) const {
        const std::optional<double> angle = angle_in(cell);
        if (!angle)
            throw InputError(path_, QString("line %1 is not a number: %2").arg(line.number).arg(line.text.left(40)));
        return *angle;
    }

    const QString& path_;
    std::vector<AngleLine> lines_;
    QString units_;
    qsizetype named_ = -1; ///< the column that a header calls the angle
    qsizetype header_width_ = 0;
    bool header_is_prose_ = false; ///< only spaces part its words
};

} // namespace

AngleList read_angle_list(const QString& path) {
    constexpr qint64 largest_file = 16 << 20;
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw InputError(path, file.errorString());
    if (file.size() > largest_file)
        throw InputError(path, "it is too large for a list of angles");
    if (file.peek(6) == "\x93NUMPY")
        return read_angle_array(path);
    return AngleText(path, QTextStream(&file).readAll()).angles();
}

} // namespace ridgeline
