#pragma once

#include "sdk/base/device_info.h"

#include <QStandardItemModel>

namespace ridgeline {

/// Platforms, each with its devices, which can be ticked.
class DeviceModel : public QStandardItemModel {
public:
    using QStandardItemModel::QStandardItemModel;

    /// Ticks every device, and adds `host`, which is ticked only when there is no other.
    void set_devices(std::vector<DeviceInfo> devices);

    /// Ticks those that the selectors of `--device` match, and no other. Throws InputError if one matches none.
    void tick_only(const QStringList& selectors);

    /// Null for a platform.
    const DeviceInfo* device_at(const QModelIndex& index) const;
    std::vector<DeviceInfo> ticked() const;

    /// Whether those are the devices that a command runs on when it names none.
    bool ticked_as_usual() const;

private:
    std::vector<DeviceInfo> devices_;
    std::vector<QStandardItem*> items_;
};

} // namespace ridgeline
