#include "angles.h"

#include "geometry.h"
#include "sdk/base/error.h"

#include <numbers>

namespace ridgeline::dfi {
namespace {

constexpr double degree = std::numbers::pi / 180;

std::vector<double> in_radians(Task& task, const QString& source, AngleList list, std::size_t rows) {
    if (list.values.size() != rows)
        throw InputError(source, QString("it has %1 angles for %2 projections").arg(list.values.size()).arg(rows));
    if (!std::ranges::all_of(list.values, [](double angle) { return std::isfinite(angle); }))
        throw InputError(source, "one of its angles is not finite");
    const auto [lowest, highest] = std::ranges::minmax(list.values);
    if (lowest == highest)
        throw InputError(source, "all of its angles are the same; set range to space them evenly instead");

    const QString stated = list.units.trimmed().toLower().left(3);
    // Only the span tells: a stage that has turned many times starts at hundreds of radians.
    const bool radians = stated == "rad" || (stated != "deg" && highest - lowest <= 4.1 * std::numbers::pi);
    if (stated != "rad" && stated != "deg")
        task.note(QString("the angles have no units, and span %1, so they were read as %2")
                      .arg(highest - lowest)
                      .arg(radians ? "radians" : "degrees"));
    const double scale = radians ? 1 : degree;
    task.resolve("angle-units", radians ? "radians" : "degrees");
    task.resolve("range", std::round((highest - lowest) * scale / degree * 1e3) / 1e3);
    task.resolve("endpoint", "true");
    for (double& angle : list.values)
        angle *= scale;
    return list.values;
}

} // namespace

bool angles_are_even(const Task& task, const AngleList& in_file) {
    return task.text("angles") == "none" && (task.text("range") != "auto" || in_file.values.empty());
}

std::vector<double> resolve_angles(Task& task, const QString& source, std::size_t rows, const AngleList& in_file) {
    std::vector<double> angles;
    if (angles_are_even(task, in_file)) {
        const double range = task.text("range") == "auto" ? 180 : task.number("range");
        if (range == 0)
            throw InputError(source, "range cannot be 0; it takes the degrees that the rows span, such as 180 or 360");
        if (task.text("range") == "auto" && !task.input().isEmpty())
            task.note("the file gives no angles, so its rows were taken to span 180 degrees");
        task.resolve("range", range);
        angles = even_angles(rows, range, task.flag("endpoint"));
    } else if (const QString list = task.text("angles"); list != "none") {
        if (task.text("range") != "auto")
            throw InputError(list, "angles and range both give the angles; set one of them");
        angles = in_radians(task, list, read_angle_list(list), rows);
    } else {
        angles = in_radians(task, source, in_file, rows);
    }
    if (const double wedge = missing_wedge(angles); wedge > 0)
        task.note(QString("%1 degrees of the half turn were never measured, which blurs edges along them")
                      .arg(wedge / degree, 0, 'f', 0));
    return angles;
}

} // namespace ridgeline::dfi
