#include "sdk/formats/point_cloud.h"

#include "sdk/base/error.h"
#include "sdk/base/units.h"
#include "sdk/compute/host_memory.h"
#include "sdk/formats/number_table.h"
#include "sdk/formats/ply.h"

#include <QRegularExpression>

#include <cmath>
#include <optional>

namespace ridgeline {
namespace {

/// Takes "x", "X (m)", "pos_x", "x_coord", "Points:0" and "Easting", but not "nx" or "normal x".
int axis_named(std::string_view name) {
    static const QRegularExpression form(
        R"(^(?:(?:pos|position|point|coord|coordinate)[ _.-]?)?)"
        R"((?:(x|east|easting|points:0)|(y|north|northing|points:1)|(z|elev|elevation|height|altitude|points:2)))"
        R"((?:[ _.-]?(?:pos|position|coord|coordinate))?(?:\s*[(\[].*|[ _/](?:m|mm|cm|km|ft))?$)",
        QRegularExpression::CaseInsensitiveOption);
    const auto match = form.match(QString::fromUtf8(name.data(), std::ssize(name)));
    return match.hasMatch() ? match.lastCapturedIndex() - 1 : -1;
}

std::vector<Point> read_point_table(const QString& path, std::size_t dimensions) {
    std::vector<Point> points;
    std::optional<double> promised;
    const auto take = [&](std::size_t line, std::span<const double> row) {
        // Text does not say how long it is, so the room is asked for before each growth.
        if (points.size() == points.capacity()) {
            require_room_for_points(path, points.size() + 1);
            points.reserve(std::max<std::size_t>(2 * points.size(), 1024));
        }
        if (row.size() == 1 && row[0] >= 0 && row[0] == std::floor(row[0]))
            promised = row[0];
        else if (row.size() < dimensions)
            throw InputError(path, QString("line %1: it has no %2").arg(line).arg("xyz"[row.size()]));
        else
            points.push_back({row[0], row[1], dimensions > 2 ? row[2] : 0});
    };
    read_number_table(path, take, {.columns = dimensions, .place_of = [&](std::string_view name) {
                                       const int axis = axis_named(name);
                                       return axis < static_cast<int>(dimensions) ? axis : -1;
                                   }});
    if (const auto count = static_cast<double>(points.size()); promised && *promised != count)
        throw InputError(path, QString("%1its first number promises %2 points, but it holds %3")
                                   .arg(*promised > count ? "the file is cut off: " : "")
                                   .arg(*promised, 0, 'g', 16)
                                   .arg(points.size()));
    return points;
}

} // namespace

void require_room_for_points(const QString& path, std::size_t count) {
    if (count > most_points)
        throw InputError(path, QString("at %1 points it is past the limit of %2").arg(count).arg(most_points));
    // Whoever reads a cloud keeps as much again beside it, and a growing list needs that much too.
    if (const std::size_t needed = 2 * count * sizeof(Point); needed > available_host_memory())
        throw InputError(path, QString("at %1 points it needs %2 of memory, and %3 is free")
                                   .arg(count)
                                   .arg(readable_bytes(needed), readable_bytes(available_host_memory())));
}

std::vector<Point> read_point_cloud(const QString& path, int dimensions) {
    std::vector<Point> points = path.endsWith(".ply", Qt::CaseInsensitive)
                                    ? read_ply_vertices(path, dimensions)
                                    : read_point_table(path, dimensions == 2 ? 2 : 3);
    if (points.empty())
        throw InputError(path, "it holds no points");
    return points;
}

} // namespace ridgeline
