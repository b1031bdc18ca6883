#include "ui/models/device_model.h"

#include "app/compare/contender.h"
#include "app/runner/device_finder.h"
#include "app/runner/device_selection.h"
#include "ui/theme.h"

namespace ridgeline {

void DeviceModel::set_devices(std::vector<DeviceInfo> devices) {
    clear();
    items_.clear();
    devices_ = std::move(devices);
    devices_.push_back(host_device());
    QStandardItem* platform = nullptr;
    for (std::size_t index = 0; index < devices_.size(); ++index) {
        const DeviceInfo& device = devices_[index];
        if (index == 0 || device.platform_version != devices_[index - 1].platform_version) {
            platform = new QStandardItem(device.platform);
            platform->setFlags(Qt::ItemIsEnabled);
            platform->setForeground(quiet_colour);
            platform->setToolTip(plain_tooltip(device.platform_version));
            appendRow(platform);
        }
        auto* item = new QStandardItem(swatch(device_colour(QSysInfo::machineHostName(), device.id)), device.name);
        item->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable | Qt::ItemIsUserCheckable);
        item->setCheckState(!device.is_host() || index == 0 ? Qt::Checked : Qt::Unchecked);
        item->setToolTip(
            plain_tooltip(device.is_host() ? "Plain single-threaded C++: the baseline for a speed-up" : device.name));
        items_.push_back(item);
        platform->appendRow(item);
    }
}

void DeviceModel::tick_only(const QStringList& selectors) {
    const std::vector<DeviceInfo> chosen = select_devices({devices_.begin(), devices_.end() - 1}, selectors);
    for (std::size_t index = 0; index < items_.size(); ++index) {
        const bool wanted = std::ranges::find(chosen, devices_[index].id, &DeviceInfo::id) != chosen.end();
        items_[index]->setCheckState(wanted ? Qt::Checked : Qt::Unchecked);
    }
}

const DeviceInfo* DeviceModel::device_at(const QModelIndex& index) const {
    const auto found = std::ranges::find(items_, itemFromIndex(index));
    return found == items_.end() ? nullptr : &devices_[found - items_.begin()];
}

std::vector<DeviceInfo> DeviceModel::ticked() const {
    std::vector<DeviceInfo> chosen;
    for (std::size_t index = 0; index < items_.size(); ++index)
        if (items_[index]->checkState() == Qt::Checked)
            chosen.push_back(devices_[index]);
    return chosen;
}

bool DeviceModel::ticked_as_usual() const {
    const std::vector<DeviceInfo> chosen = ticked();
    return chosen.size() + 1 == devices_.size() && std::ranges::none_of(chosen, &DeviceInfo::is_host);
}

} // namespace ridgeline
