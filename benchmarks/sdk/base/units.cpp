#include "sdk/base/units.h"

#include "sdk/base/error.h"

#include <QLocale>
#include <QMap>
#include <QRegularExpression>

#include <algorithm>
#include <array>
#include <cmath>

namespace ridgeline {
namespace {

constexpr std::array byte_suffixes{"", "KiB", "MiB", "GiB", "TiB"};

} // namespace

Unit::Unit(const QString& name) : rate_(name.endsWith("/s")) {
    static const QMap<QString, double> times{{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};
    static const QMap<QChar, double> prefixes{{'k', 1e3}, {'M', 1e6}, {'G', 1e9}, {'T', 1e12}};
    if (!rate_ && !times.contains(name))
        throw Error(QString("the unit '%1' is neither a rate (ending in /s) nor ns, us, ms or s").arg(name));
    scale_ = rate_ ? prefixes.value(name.front(), 1) : times.value(name);
}

QString exact_number(double value) {
    const bool plain = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e15);
    return QString::number(value, plain ? 'f' : 'g', QLocale::FloatingPointShortest);
}

QString exact_bytes(quint64 bytes) {
    std::size_t power = 0;
    for (; bytes != 0 && bytes % 1024 == 0 && power + 1 < byte_suffixes.size(); ++power)
        bytes /= 1024;
    return QString::number(bytes) + byte_suffixes[power];
}

std::optional<double> parse_bytes(const QString& text) {
    static const QRegularExpression pattern(R"(^(\d+(?:\.\d+)?)\s*(?:([kmgt])(ib?|b)?|b)?$)");
    const QRegularExpressionMatch match = pattern.match(text.trimmed().toLower());
    if (!match.hasMatch())
        return std::nullopt;
    const qsizetype power = match.captured(2).isEmpty() ? 0 : QString("kmgt").indexOf(match.captured(2)) + 1;
    const double base = match.captured(3) == "b" ? 1000 : 1024;
    return std::round(match.captured(1).toDouble() * std::pow(base, static_cast<double>(power)));
}

QString readable_number(double value) {
    if (value == 0 || !std::isfinite(value))
        return QString::number(value);
    const int decimals = std::clamp(3 - static_cast<int>(std::floor(std::log10(std::abs(value)))), 0, 9);
    return QLocale(QLocale::English, QLocale::UnitedStates).toString(value, 'f', decimals);
}

QString readable_bytes(quint64 bytes) {
    auto value = static_cast<double>(bytes);
    std::size_t power = 0;
    for (; value >= 1024 && power + 1 < byte_suffixes.size(); ++power)
        value /= 1024;
    return QString::number(value, 'g', value < 999.5 ? 3 : 4) + ' ' + (power == 0 ? "B" : byte_suffixes[power]);
}

QString readable_seconds(double seconds) {
    constexpr std::array suffixes{" s", " ms", " us", " ns"};
    std::size_t step = 0;
    for (; seconds > 0 && seconds < 0.9995 && step + 1 < suffixes.size(); ++step)
        seconds *= 1000;
    return QString::number(seconds, 'f', seconds < 9.995 ? 2 : (seconds < 99.95 ? 1 : 0)) + suffixes[step];
}

QString join_alternatives(QStringList words) {
    if (words.size() < 2)
        return words.join(QString());
    const QString last = words.takeLast();
    return words.join(", ") + " or " + last;
}

} // namespace ridgeline
