#include "sdk/base/cache.h"

#include <QCryptographicHash>
#include <QDir>
#include <QFile>
#include <QSaveFile>
#include <QStandardPaths>

namespace ridgeline {
namespace {

constexpr auto digest_kind = QCryptographicHash::Sha256;

QByteArray digest(const QByteArray& bytes) {
    return QCryptographicHash::hash(bytes, digest_kind);
}

} // namespace

CacheEntry::CacheEntry(const QString& kind, const DeviceInfo& device, const QByteArray& key) {
    const QStringList identity{device.platform, device.platform_version, device.name,
                               device.version,  device.driver,           QString::number(device.compute_units)};
    path_ = QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/ridgeline/" + kind + '/' +
            QString::fromLatin1(digest(identity.join('\n').toUtf8() + '\n' + key).toHex());
}

// A file is the digest of its content, then the content: drivers crash on damaged binaries rather than refuse them.
std::optional<QByteArray> CacheEntry::load() const {
    QFile file(path_);
    if (!file.open(QIODevice::ReadOnly))
        return std::nullopt;
    const QByteArray stored = file.read(QCryptographicHash::hashLength(digest_kind));
    QByteArray content = file.readAll();
    if (digest(content) != stored)
        return std::nullopt;
    return content;
}

void CacheEntry::store(const QByteArray& content) const {
    QSaveFile file(path_);
    if (QDir().mkpath(QFileInfo(path_).path()) && file.open(QIODevice::WriteOnly)) {
        file.write(digest(content) + content);
        file.commit();
    }
}

void CacheEntry::remove() const {
    QFile::remove(path_);
}

} // namespace ridgeline
