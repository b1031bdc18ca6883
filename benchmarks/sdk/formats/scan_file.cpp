#include "sdk/formats/scan_file.h"

#include "sdk/base/error.h"
#include "sdk/formats/data_exchange.h"

#include <QDir>
#include <QRegularExpression>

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

} // namespace

ScanFile open_scan(const QString& path) {
    if (QFileInfo(path).isDir())
        return {std::make_unique<FolderReader>(path)};
    if (QStringList{"h5", "hdf5", "hdf"}.contains(QFileInfo(path).suffix().toLower()))
        return open_data_exchange(path);
    return {open_stack(path)};
}

} // namespace ridgeline
