#include "app/results/preview_folder.h"

#include "app/results/pending_file.h"
#include "sdk/base/error.h"

#include <QBuffer>
#include <QDir>
#include <QRegularExpression>

namespace ridgeline {

PreviewFolder::PreviewFolder(QString path) : path_(std::move(path)) {
    if (!QDir().mkpath(path_) || !QFileInfo(path_).isWritable())
        throw InputError(path_, "it is not a folder that can be made and written");
}

void PreviewFolder::save(const Result& row, const Preview& preview) const {
    static const QRegularExpression unsafe("[^a-z0-9.=]+");
    for (const Picture& picture : preview) {
        const QString name = QStringList{row.benchmark, row.title(), row.device_id, picture.title}.join('-');
        QBuffer png;
        render(picture).save(&png, "PNG");
        replace_file(path_ + '/' + name.toLower().replace(unsafe, "-") + ".png", png.data());
    }
}

} // namespace ridgeline
