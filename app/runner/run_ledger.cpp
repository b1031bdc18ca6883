#include "app/runner/run_ledger.h"

#include "app/results/preview_folder.h"
#include "app/results/roof_history.h"

#include <QDateTime>

namespace ridgeline {

RunLedger::RunLedger(Preset preset, std::vector<DeviceInfo> devices, const QString& name)
    : record_(RunRecord::begin(preset, std::move(devices), name)), start_(monotonic_seconds()) {}

void RunLedger::sign(Result& row, const DeviceInfo& device) const {
    row.run_id = record_.run_id;
    row.preset = record_.preset;
    row.host = record_.machine.host;
    row.platform = device.platform;
    row.device = device.name;
    row.device_id = device.id;
    row.driver = device.driver;
}

std::size_t RunLedger::place_of(const DeviceInfo& device) const {
    return std::ranges::find(record_.devices, device.id, &DeviceInfo::id) - record_.devices.begin();
}

bool RunLedger::has_roof(const DeviceInfo& device, const QString& part) const {
    return own_best_.value(device.id).contains(part) ||
           RoofHistory::load(device).is_current(part, QDateTime::currentSecsSinceEpoch());
}

void RunLedger::learn_roof(const PlannedCase& planned, const Result& row) {
    const DeviceInfo& device = planned.request.device;
    if (planned.roof.isEmpty() || !row.value || device.is_host())
        return;
    RoofHistory history = RoofHistory::load(device);
    // A score that had only part of the device would lower the roof of later runs.
    if (std::ranges::count(row.notes, shared_device_note, &Note::text) == 0) {
        history.add(planned.roof, row.benchmark + ' ' + row.label, *row.value, QDateTime::currentSecsSinceEpoch());
        history.store(device);
    }
    // Within its own run, no score lies above the roof.
    double& best = own_best_[device.id][planned.roof];
    best = std::max(best, *row.value);
    record_.roofs.at(place_of(device)).rates[planned.roof] = std::max(best, history.rates().value(planned.roof));
}

void RunLedger::renew_score(const DeviceInfo& device) {
    std::vector<const Result*> rows;
    for (const std::size_t index : std::as_const(listed_[device.id]))
        rows.push_back(&record_.results[index]);
    record_.scores.at(place_of(device)) = Score::of(record_.machine.host, device.id, rows);
}

const Result& RunLedger::enter(const PlannedCase& planned, Result row, const Preview& preview, bool curve_goes_on) {
    const DeviceInfo& device = planned.request.device;
    learn_roof(planned, row);
    if (!planned.precision.isEmpty())
        place_under_roof(row, record_.roofs.at(place_of(device)), planned.precision);
    compare_with_peak(row, device, planned.peak);
    const auto within_run = [this](double time) { return std::round((time - start_) * 1e6) / 1e6; };
    for (SampleTime& time : row.sample_times)
        time = {within_run(time.start), within_run(time.end), time.iterations};
    for (Reading& reading : row.readings)
        reading.time = within_run(reading.time);
    // A file grows by pictures once for each benchmark: every right result looks the same.
    if (row.status == Status::ok && !preview.empty() && !pictured_.contains(row.benchmark)) {
        pictured_.insert(row.benchmark);
        row.thumbnails = thumbnails_of(preview);
    }
    const Result& entered = record_.results.emplace_back(std::move(row));
    if (is_on_score_list(entered)) {
        listed_[device.id].push_back(record_.results.size() - 1);
        renew_score(device);
    }
    // Finding levels reads every row, which a long sweep cannot afford for each point.
    constexpr std::size_t short_run = 500;
    if (entered.point && entered.point->levels && (!curve_goes_on || record_.results.size() < short_run))
        record_.levels = find_levels(record_.results, record_.devices);
    return entered;
}

} // namespace ridgeline
