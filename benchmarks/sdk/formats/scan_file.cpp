#include "sdk/formats/scan_file.h"

#include "sdk/base/error.h"
#include "sdk/formats/codecs.h"
#include "sdk/formats/data_exchange.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace ridgeline {
namespace {

/// Pads each run of digits, so that 9 sorts before 10.
QString natural_key(const QString& name) {
    static const QRegularExpression runs(R"(\d+|\D+)");
    QString key;
    for (const QRegularExpressionMatch& run : runs.globalMatch(name))
        key += run.captured().front().isDigit() ? run.captured().rightJustified(20, '0') : run.captured();
    return key;
}

class FolderReader final : public StackReader {
public:
    explicit FolderReader(const QString& path) {
        const QDir folder(path);
        QMap<QString, QString> files;
        for (const QString& name : folder.entryList({"*.tif", "*.tiff"}, QDir::Files))
            files[natural_key(name) + '/' + name] = folder.filePath(name);
        if (files.isEmpty())
            throw InputError(path, "the folder holds no .tif or .tiff file");
        for (const QString& file : files) {
            const StackShape shape = open_stack(file)->shape();
            if (!pages_.empty() && (shape.width != shape_.width || shape.height != shape_.height))
                throw InputError(file, QString("it is %1 x %2, and %3 is %4 x %5")
                                           .arg(shape.width)
                                           .arg(shape.height)
                                           .arg(files.first())
                                           .arg(shape_.width)
                                           .arg(shape_.height));
            for (std::size_t page = 0; page < shape.pages; ++page)
                pages_.emplace_back(file, page);
            shape_ = {pages_.size(), shape.height, shape.width};
        }
    }

    StackShape shape() const override { return shape_; }

    void read(std::size_t page, std::span<float> values) override {
        const auto& [file, page_in_file] = pages_.at(page);
        if (std::exchange(open_name_, file) != file)
            open_ = open_stack(file);
        if (open_->shape().page_size() != values.size())
            throw InputError(file, "it changed while the folder was read");
        open_->read(page_in_file, values);
    }

private:
    StackShape shape_;
    std::vector<std::pair<QString, std::size_t>> pages_;
    QString open_name_;
    std::unique_ptr<StackReader> open_;
};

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

} // namespace

ScanFile open_scan(const QString& path) {
    if (QFileInfo(path).isDir())
        return {std::make_unique<FolderReader>(path)};
    if (QStringList{"h5", "hdf5", "hdf"}.contains(QFileInfo(path).suffix().toLower()))
        return open_data_exchange(path);
    return {open_stack(path)};
}

AngleList read_angle_list(const QString& path) {
    static const QRegularExpression separators(R"([\s,;"\[\]]+)");
    static const QRegularExpression unit_word(R"((?<![a-z])(deg|rad)(rees?|ians?)?(?![a-z]))",
                                              QRegularExpression::CaseInsensitiveOption);
    constexpr qint64 largest_file = 16 << 20;
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw InputError(path, file.errorString());
    if (file.size() > largest_file)
        throw InputError(path, "it is too large for a list of angles");
    if (file.peek(6) == "\x93NUMPY")
        return read_angle_array(path);

    AngleList list;
    int lines_of_numbers = 0;
    int number = 0;
    for (const QString& line : QTextStream(&file).readAll().split(QRegularExpression("\r\n|\r|\n"))) {
        ++number;
        if (const auto unit = unit_word.match(line); unit.hasMatch() && list.values.empty())
            list.units = unit.captured();
        const QStringList words = line.section('#', 0, 0).split(separators, Qt::SkipEmptyParts);
        std::vector<double> values;
        for (const QString& word : words)
            if (bool parsed = false; std::isfinite(word.toDouble(&parsed)) && parsed)
                values.push_back(word.toDouble());
        const bool numbers = std::ssize(values) == words.size();
        if (words.isEmpty() || (!numbers && list.values.empty()))
            continue;
        if (!numbers)
            throw InputError(path, QString("line %1 is not a number: %2").arg(number).arg(line.left(40)));
        std::ranges::copy(values, std::back_inserter(list.values));
        if (++lines_of_numbers > 1 && std::ssize(list.values) != lines_of_numbers)
            throw InputError(path,
                             QString("by line %1 it has several columns, or decimal commas; write one angle on each "
                                     "line, with a decimal point")
                                 .arg(number));
    }
    if (list.values.empty())
        throw InputError(path, "it holds no angles; it must be NPY, or text with one angle on each line");
    return list;
}

} // namespace ridgeline
