#pragma once

#include "sdk/base/device_info.h"

#include <QByteArray>

#include <optional>

namespace ridgeline {

/// One file under the user's cache folder. A cache only saves time, so a missing, damaged or read-only one is
/// never an error.
class CacheEntry {
public:
    /// The entry of one `kind` for this device, this driver and `key`.
    CacheEntry(const QString& kind, const DeviceInfo& device, const QByteArray& key);

    /// Nothing unless the content is exactly what was stored.
    std::optional<QByteArray> load() const;
    void store(const QByteArray& content) const;
    void remove() const;

private:
    QString path_;
};

} // namespace ridgeline
