#include "app/results/run_summary.h"

#include <QSet>

#include <numeric>
#include <span>

namespace ridgeline {
namespace {

QStringList device_of(const Result& row) {
    return {row.run_id, row.host, row.device_id, row.device};
}

} // namespace

RunSummary RunSummary::of(const RunRecord& record) {
    RunSummary summary{record.run_id, record.time, record.name};
    if (!record.devices.empty())
        summary.preset = record.preset;
    else if (!record.results.empty())
        summary.preset = record.results.front().preset;
    summary.catch_up(record);
    return summary;
}

void RunSummary::catch_up(const RunRecord& record) {
    for (const DeviceInfo& device : record.devices)
        device_indices[device.id] = device.device_index;
    QSet<QStringList> devices;
    for (const BriefRow& first : first_rows)
        devices.insert(device_of(first.row));
    const std::size_t known = std::accumulate(counts.cbegin(), counts.cend(), std::size_t{0});
    for (const Result& row : std::span(record.results).subspan(std::min(known, record.results.size()))) {
        ++counts[json::name_of(row.status)];
        if (const QStringList device = device_of(row); !devices.contains(device)) {
            devices.insert(device);
            first_rows.push_back(json::read<BriefRow>(json::write(BriefRow{row})));
        }
    }
}

RunRecord RunSummary::outline() const {
    RunRecord record{.run_id = run_id, .time = time};
    std::ranges::transform(first_rows, std::back_inserter(record.results), &BriefRow::row);
    for (const auto [id, index] : device_indices.asKeyValueRange())
        record.devices.push_back({.id = id, .device_index = index});
    return record;
}

} // namespace ridgeline
