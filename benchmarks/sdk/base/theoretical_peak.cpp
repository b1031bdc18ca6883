#include "sdk/base/theoretical_peak.h"

#include <QRegularExpression>

namespace ridgeline {
namespace {

/// Multiply-adds that one compute unit finishes in a cycle; 0 where cards of one architecture differ.
struct Lanes {
    int fp32 = 0;
    int fp64 = 0;
    int int32 = 0;
};

Lanes lanes_of(const QString& architecture) {
    static const QMap<QString, Lanes> nvidia{
        {"sm_30", {192, 8, 32}},  {"sm_35", {192, 0, 32}}, {"sm_37", {192, 64, 32}}, {"sm_50", {128, 4}},
        {"sm_52", {128, 4}},      {"sm_60", {64, 32}},     {"sm_61", {128, 4}},      {"sm_70", {64, 32, 64}},
        {"sm_75", {64, 2, 64}},   {"sm_80", {64, 32, 64}}, {"sm_86", {128, 2, 64}},  {"sm_89", {128, 2, 64}},
        {"sm_90", {128, 64, 64}}, {"sm_100", {128, 64}},   {"sm_120", {128, 2}}};
    static const QRegularExpression gcn("^gfx([6-8]..|90[0-9c])$");
    return gcn.match(architecture).hasMatch() ? Lanes{64} : nvidia.value(architecture);
}

} // namespace

QMap<QString, double> theoretical_peaks(const DeviceInfo& device) {
    const Lanes lanes = lanes_of(device.architecture);
    QMap<QString, double> peaks;
    for (const auto& [type, count] : {std::pair("fp32", lanes.fp32), {"fp64", lanes.fp64}, {"int32", lanes.int32}})
        if (count > 0 && device.clock_mhz > 0)
            peaks[type] = 2.0 * count * device.compute_units * device.clock_mhz / 1000;
    return peaks;
}

} // namespace ridgeline
