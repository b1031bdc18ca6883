#include "sdk/base/error.h"
#include "sdk/formats/codecs.h"

#include <QFile>
#include <QFileInfo>

namespace ridgeline {

std::unique_ptr<StackReader> open_stack(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw InputError(path, file.errorString());
    const QByteArray start = file.read(6);
    if (start.isEmpty())
        throw InputError(path, "the file is empty");
    if (start == "\x93NUMPY")
        return open_npy(path);
    if (start.startsWith("II") || start.startsWith("MM"))
        return open_tiff(path);
    throw InputError(path, "its content is neither TIFF nor NPY");
}

std::unique_ptr<StackWriter> create_stack(const QString& path, const StackShape& shape) {
    const QString extension = QFileInfo(path).suffix().toLower();
    if (extension == "npy")
        return create_npy(path, shape);
    if (extension == "tif" || extension == "tiff")
        return create_tiff(path, shape);
    if (extension == "png" || extension == "pgm")
        return create_picture(path, shape);
    throw InputError(path, "the extension must be .tif, .tiff, .npy, .png or .pgm");
}

} // namespace ridgeline
