#include "sdk/base/error.h"
#include "sdk/formats/complex_codecs.h"

#include <QFile>

namespace ridgeline {

bool is_cfl(const QString& path) {
    return path.endsWith(".cfl", Qt::CaseInsensitive) || path.endsWith(".hdr", Qt::CaseInsensitive);
}

std::unique_ptr<ComplexReader> open_complex_stack(const QString& path) {
    if (is_cfl(path))
        return open_cfl(path);
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw InputError(path, file.errorString());
    if (const QByteArray start = file.read(6); start != "\x93NUMPY")
        throw InputError(path, start.isEmpty() ? "the file is empty" : "its content is not NPY");
    return open_complex_npy(path);
}

} // namespace ridgeline
