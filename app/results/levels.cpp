#include "app/results/levels.h"

#include "app/results/statistics.h"
#include "sdk/base/units.h"

namespace ridgeline {
namespace {

constexpr double smallest_cache = 16 << 10;
constexpr double past_caches = 256 << 20;
constexpr double flat = 1.4; ///< how far the points of one level may lie from their median

using Points = std::vector<std::pair<double, double>>;

struct Plateau {
    std::vector<double> sizes;
    std::vector<double> costs; ///< rises with the size, whichever way the unit runs

    double cost() const { return estimate(costs).median; }
};

/// Runs of like costs. A lone point is the slope between two levels, unless the curve ends with it.
std::vector<Plateau> plateaus_of(const Points& points) {
    std::vector<Plateau> runs;
    for (const auto& [size, cost] : points) {
        if (runs.empty() || cost > flat * runs.back().cost())
            runs.emplace_back();
        runs.back().sizes.push_back(size);
        runs.back().costs.push_back(cost);
    }
    std::vector<Plateau> plateaus;
    for (const Plateau& run : runs) {
        if (run.sizes.size() == 1 && &run != &runs.back())
            continue;
        // Noise, and address translation within one level, make steps too small for another cache.
        if (plateaus.empty() || run.cost() > 1.45 * plateaus.back().cost()) {
            plateaus.push_back(run);
        } else {
            std::ranges::copy(run.sizes, std::back_inserter(plateaus.back().sizes));
            std::ranges::copy(run.costs, std::back_inserter(plateaus.back().costs));
        }
    }
    return plateaus;
}

/// The sizes and costs of one device's curve, from the smallest size up.
Points points_of(const std::vector<Result>& rows, const Result& member) {
    const bool rate = Unit(member.unit).higher_is_better();
    Points points;
    for (const Result& row : rows)
        if (row.value && row.device_id == member.device_id && same_curve(row, member))
            points.emplace_back(row.point->x, rate ? 1 / *row.value : *row.value);
    std::ranges::sort(points);
    return points;
}

/// The same curve as an idle machine would give it: disturbances only ever add to a cost, and a larger size never
/// costs less. Nothing, when the curve is so noisy that steps would be found where there are none.
Points undisturbed(const std::vector<Result>& rows, const Result& member) {
    constexpr double noisy = 0.12;
    std::vector<Result> best;
    std::vector<double> spreads;
    for (const Result& row : rows) {
        if (!row.value || row.device_id != member.device_id || !same_curve(row, member))
            continue;
        spreads.push_back(row.spread());
        best.push_back({.device_id = row.device_id,
                        .benchmark = row.benchmark,
                        .value = (Unit(row.unit).higher_is_better() ? row.high : row.low).value_or(*row.value),
                        .point = row.point,
                        .swept = row.swept});
    }
    if (spreads.empty() || estimate(spreads).median > noisy)
        return {};
    Points points = points_of(best, member);
    for (std::size_t index = points.size(); index-- > 1;)
        points[index - 1].second = std::min(points[index - 1].second, points[index].second);
    return points;
}

/// Whether no cache can hide before the points or between two of them.
bool is_dense(const Points& points) {
    const auto apart = [](const auto& one, const auto& next) { return next.first > 2 * one.first; };
    return !points.empty() && points.front().first <= smallest_cache &&
           std::ranges::adjacent_find(points, apart) == points.end();
}

/// Names the plateaus of `guide`, and gives the curve of `member` over each.
void add_levels(const Points& guide, bool processor_latency, const Points& points, const Result& member,
                std::vector<Level>& levels) {
    int number = 0;
    for (const Plateau& plateau : plateaus_of(guide)) {
        // A processor's memory has two plateaus, before and after address translation runs out of its own cache.
        constexpr double slowest_processor_cache = 70; // ns
        const bool memory =
            plateau.sizes.back() >= past_caches || (processor_latency && plateau.cost() > slowest_processor_cache);
        if (!memory && plateau.sizes.size() == 1)
            return;
        const QString name = memory ? "memory" : QString("L%1").arg(++number);
        const double last = memory ? guide.back().first : plateau.sizes.back();
        std::vector<double> costs;
        for (const auto& [size, cost] : points)
            if (size >= plateau.sizes.front() && size <= last)
                costs.push_back(cost);
        if (!costs.empty()) {
            const double cost = estimate(costs).median;
            levels.push_back({member.device_id, member.benchmark, member.point->curve, name, plateau.sizes.front(),
                              last, Unit(member.unit).higher_is_better() ? 1 / cost : cost, member.unit});
        }
        if (memory)
            return;
    }
}

} // namespace

QString Level::title() const {
    return name == "memory" ? name : name + " to " + readable_bytes(static_cast<quint64>(last_bytes));
}

bool same_curve(const Result& one, const Result& other) {
    return one.point && other.point && one.benchmark == other.benchmark && one.point->curve == other.point->curve &&
           one.swept == other.swept;
}

std::vector<Level> find_levels(const std::vector<Result>& rows, const std::vector<DeviceInfo>& devices) {
    std::vector<Level> levels;
    for (auto row = rows.begin(); row != rows.end(); ++row) {
        const auto same = [&](const Result& other) {
            return other.device_id == row->device_id && same_curve(other, *row);
        };
        if (!row->point || !row->point->levels || std::any_of(rows.begin(), row, same))
            continue;
        const auto latency = std::ranges::find_if(rows, [&](const Result& other) {
            return other.point && other.point->levels && other.device_id == row->device_id &&
                   other.benchmark == row->benchmark && !Unit(other.unit).higher_is_better();
        });
        const bool processor_latency = latency != rows.end() && latency->unit == "ns" &&
                                       std::ranges::any_of(devices, [&](const DeviceInfo& device) {
                                           return device.id == row->device_id && device.is_cpu();
                                       });
        if (const Points guide = undisturbed(rows, latency == rows.end() ? *row : *latency); is_dense(guide))
            add_levels(guide, processor_latency, points_of(rows, *row), *row, levels);
    }
    return levels;
}

} // namespace ridgeline
