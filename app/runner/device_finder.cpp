#include "app/runner/device_finder.h"

#include "app/results/run_record.h"

#include <QCryptographicHash>

namespace ridgeline {
namespace {

QString notice_for(const Driver& driver, const Reply& reply) {
    const bool listed = !driver.listed_in.isEmpty();
    const QString name = listed ? QString("%1 (from %2)").arg(driver.library, driver.listed_in) : driver.library;
    if (reply.row.status != Status::ok)
        return QString("the driver %1 is broken, and was left out: %2").arg(name, reply.row.message());
    if (listed && reply.answered<Enumeration>().devices.empty())
        return QString("the driver %1 cannot be loaded, or has no device").arg(name);
    if (!listed && !reply.answered<Enumeration>().devices.empty())
        return QString("the driver %1 has no .icd file, so it was loaded directly").arg(name);
    return {};
}

/// Two .icd files may lead to one driver by different names.
bool same_device(const DeviceInfo& one, const DeviceInfo& other) {
    return one.platform_version == other.platform_version && one.name == other.name && one.driver == other.driver &&
           one.platform_index == other.platform_index && one.device_index == other.device_index;
}

} // namespace

DeviceInfo host_device() {
    DeviceInfo host;
    host.id = "host";
    host.name = "host";
    host.type = DeviceInfo::Type::host;
    host.vendor = Machine::current().processor;
    host.platform = "C++ reference";
    host.driver = ridgeline_version();
    host.compute_units = 1;
    return host;
}

void assign_ids(std::vector<DeviceInfo>& devices) {
    QStringList identities;
    for (DeviceInfo& device : devices) {
        const QString place = device.uuid.isEmpty() ? device.pci_address : device.uuid;
        const QString identity = QStringList{device.platform, device.name_in_driver(), place}.join('\n');
        const QByteArray unique = identity.toUtf8() + '\n' + QByteArray::number(identities.count(identity));
        identities.append(identity);
        device.id = QString::fromLatin1(QCryptographicHash::hash(unique, QCryptographicHash::Sha256).toHex().left(12));
    }
}

void DeviceFinder::start(double timeout_seconds, StartedWorkers* kept) {
    drivers_ = list_drivers(QProcessEnvironment::systemEnvironment());
    replies_.assign(drivers_.size(), std::nullopt);
    if (drivers_.empty())
        QTimer::singleShot(0, this, &DeviceFinder::conclude);
    for (std::size_t index = 0; index < drivers_.size(); ++index) {
        auto* worker = new Worker(this);
        connect(worker, &Worker::answered, this, [this, worker, index, kept](const Reply& reply) {
            if (kept != nullptr) {
                worker->disconnect(this);
                worker->setParent(nullptr);
                (*kept)[drivers_[index].library].reset(worker);
            } else {
                worker->stop();
                worker->deleteLater();
            }
            replies_[index] = reply;
            if (std::ranges::all_of(replies_, [](const auto& answer) { return answer.has_value(); }))
                conclude();
        });
        worker->ask(EnumerateRequest{drivers_[index].library}, timeout_seconds);
    }
}

void DeviceFinder::conclude() {
    Inventory inventory;
    for (std::size_t index = 0; index < drivers_.size(); ++index) {
        const Reply reply = replies_[index].value_or(Reply{});
        std::size_t repeats = 0;
        for (Enumeration listed = reply.answered<Enumeration>(); DeviceInfo & device : listed.devices) {
            device.library = drivers_[index].library;
            if (std::ranges::any_of(inventory.devices, [&](const auto& other) { return same_device(device, other); }))
                ++repeats;
            else
                inventory.devices.push_back(std::move(device));
        }
        if (const QString notice = notice_for(drivers_[index], reply); !notice.isEmpty() && repeats == 0)
            inventory.notices.append(notice);
    }
    assign_ids(inventory.devices);
    if (!inventory.devices.empty() && qEnvironmentVariableIsEmpty("OCL_ICD_VENDORS"))
        inventory.notices += advice_for_unserved_gpus(inventory.devices);
    emit found(inventory);
}

} // namespace ridgeline
