#include "app/cluster/summary.h"

#include "app/cluster/placement.h"
#include "app/compare/verdict.h"
#include "sdk/base/units.h"

#include <QSet>

namespace ridgeline {
namespace {

Flaw flaw_of(Flaw::Kind kind, const Contender& contender, const QStringList& cases) {
    return {kind, contender.host, contender.device.name, contender.device.id, some_of(cases)};
}

/// The points of a curve count as one case.
QString case_or_curve(const Result& row) {
    return row.point ? row.benchmark + ' ' + row.point->curve : case_name(row);
}

void add_failures(const Contender& contender, std::vector<Flaw>& flaws) {
    QStringList wrong;
    QStringList failed;
    for (const Result* row : contender.rows) {
        if (row->status == Status::wrong)
            wrong.append(case_or_curve(*row));
        else if (is_failure(row->status))
            failed.append(QString("%1 (%2)").arg(case_or_curve(*row), json::name_of(row->status)));
    }
    if (!wrong.isEmpty())
        flaws.push_back(flaw_of(Flaw::Kind::wrong, contender, wrong));
    if (!failed.isEmpty())
        flaws.push_back(flaw_of(Flaw::Kind::failed, contender, failed));
}

/// A device that has the median row of every case. Of two rows in the middle it has the faster, so that the slower of
/// only two devices shows.
Contender median_of(const std::vector<const Contender*>& model) {
    QMap<QString, std::vector<const Result*>> cases;
    for (const Contender* contender : model)
        for (const Result* row : contender->rows)
            if (row->status == Status::ok)
                cases[QStringList{case_name(*row), QString::number(row->version), to_text(row->params)}.join('\n')]
                    .push_back(row);
    Contender median;
    for (std::vector<const Result*>& rows : cases) {
        const double sign = Unit(rows.front()->unit).higher_is_better() ? 1 : -1;
        const auto middle = rows.begin() + static_cast<std::ptrdiff_t>(rows.size() / 2);
        std::ranges::nth_element(rows, middle, {}, [&](const Result* row) { return sign * row->value.value_or(0); });
        median.rows.push_back(*middle);
    }
    return median;
}

/// The slowest first. Single points are noisy, so a curve is slow when most of its points are.
QStringList slow_cases(const Contender& median, const Contender& contender) {
    struct Tally {
        std::size_t compared = 0;
        std::vector<double> slower;
    };
    QMap<QString, Tally> tallies;
    for (const CaseVerdict& verdict : judge(median, contender, slow_margin)) {
        if (!verdict.ratio)
            continue;
        Tally& counted = tallies[case_or_curve(*verdict.other)];
        ++counted.compared;
        if (verdict.verdict == Verdict::slower)
            counted.slower.push_back(verdict.ratio.value_or(1));
    }
    std::multimap<double, QString> slow;
    for (auto counted = tallies.begin(); counted != tallies.end(); ++counted) {
        std::ranges::sort(counted->slower);
        if (2 * counted->slower.size() > counted->compared)
            slow.emplace(counted->slower[counted->slower.size() / 2], counted.key());
    }
    QStringList cases;
    for (const auto& [ratio, name] : slow)
        cases.append(QString("%1 at %2 the median").arg(name, times(ratio)));
    return cases;
}

QString count_of(std::size_t count, const QString& noun) {
    return QString("%1 %2%3").arg(count).arg(noun, count == 1 ? "" : "s");
}

} // namespace

QString Flaw::line() const {
    const QString subject = device.isEmpty() ? host : QString("%1  %2 (%3)").arg(host, device, device_id);
    return json::name_of(kind).leftJustified(8) + subject + ": " + detail;
}

std::vector<Flaw> find_flaws(const RunRecord& record) {
    std::vector<Flaw> flaws;
    const Contenders contenders = contenders_of(record, {});
    QMap<QString, std::vector<const Contender*>> models;
    for (const Contender& contender : contenders) {
        add_failures(contender, flaws);
        const DeviceInfo& device = contender.device;
        models[QStringList{device.platform, device.vendor, device.name}.join('\n')].push_back(&contender);
    }
    for (const std::vector<const Contender*>& model : std::as_const(models)) {
        const Contender median = median_of(model);
        for (const Contender* contender : model)
            if (const QStringList cases = slow_cases(median, *contender); !cases.isEmpty())
                flaws.push_back(flaw_of(Flaw::Kind::slow, *contender, cases));
    }

    QSet<QString> equipped;
    for (const Roof& roof : record.roofs)
        equipped.insert(roof.host);
    for (const Machine& node : record.nodes)
        if (!equipped.contains(node.host))
            flaws.push_back({Flaw::Kind::absent, node.host, {}, {}, "it has none of the selected devices"});
    std::ranges::stable_sort(flaws, {}, [](const Flaw& flaw) { return std::pair(flaw.kind, flaw.host); });
    return flaws;
}

QStringList summarise_cluster(const RunRecord& record, const std::vector<Flaw>& flaws, double seconds) {
    QStringList lines{QString("%1 on %2: %3 in %4")
                          .arg(count_of(record.devices.size(), "device"), count_of(record.nodes.size(), "node"),
                               tally(record.results), readable_seconds(seconds))};
    for (const Flaw& flaw : flaws)
        lines.append(flaw.line());
    if (flaws.empty())
        lines.append("No device is wrong, or slower than others of its model.");
    return lines;
}

} // namespace ridgeline
