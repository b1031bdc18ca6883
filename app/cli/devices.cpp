#include "app/cli/supervise.h"
#include "sdk/base/theoretical_peak.h"

#include <QJsonDocument>

namespace ridgeline {
namespace {

void print_json(Console& console, const std::vector<DeviceInfo>& devices) {
    QJsonArray array;
    for (const DeviceInfo& device : devices) {
        QJsonObject object = json::write(device).toObject();
        object["index"] = array.size();
        object["theoretical_peaks"] = json::write(theoretical_peaks(device));
        object["measured_roof"] = json::write(Roof::recall(device).rates);
        array.append(object);
    }
    console.print(QString::fromUtf8(QJsonDocument(array).toJson()).trimmed());
}

void print_properties(Console& console, const std::vector<DeviceInfo>& devices) {
    constexpr qsizetype indent = 5;
    constexpr qsizetype label_width = 20;
    for (std::size_t index = 0; index < devices.size(); ++index) {
        const DeviceInfo& device = devices[index];
        if (index > 0)
            console.print();
        if (index == 0 || device.platform_version != devices[index - 1].platform_version)
            console.print(device.platform);
        console.print(console.paint(QString("%1  %2").arg(index, 3).arg(device.name), Console::Colour::bold));
        for (const auto& [label, value] : properties_with_roof(device))
            console.print(QString(indent, ' ') + console.paint(label.leftJustified(label_width), Console::Colour::dim) +
                          wrap(value, indent + label_width));
    }
}

} // namespace

Exit devices_command(Console& console, bool as_json) {
    const Inventory inventory = find_devices(console);
    (as_json ? print_json : print_properties)(console, inventory.devices);
    if (inventory.devices.empty())
        throw Quit{Exit::no_device, installation_advice()};
    return Exit::ok;
}

} // namespace ridgeline
