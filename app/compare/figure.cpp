#include "app/compare/figure.h"

#include <QStringList>

#include <algorithm>
#include <cmath>

namespace ridgeline {
namespace {

constexpr int most_ticks = 7;

QString tick_text(double value, const Scale::Wording& wording) {
    return wording ? wording(value) : QString::number(value, 'g', 7);
}

} // namespace

Scale Scale::linear(const QString& label, double low, double high, const Wording& wording) {
    Scale scale{label, low, high > low ? high : low + 1};
    const double least = (scale.high - low) / most_ticks;
    double step = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {2.0, 2.5, 2.0})
        step *= step < least ? factor : 1;
    const double first = std::ceil(low / step);
    for (int index = 0; index <= most_ticks && (first + index) * step <= scale.high; ++index)
        scale.ticks.emplace_back((first + index) * step, tick_text((first + index) * step, wording));
    return scale;
}

Scale Scale::powers(const QString& label, double low, double high, double base, const Wording& wording) {
    Scale scale{label, low, high, true};
    const double stride = std::max(1.0, std::ceil(std::log(high / low) / std::log(base) / most_ticks));
    const double first = std::ceil(std::log(low) / std::log(base) / stride - 1e-9);
    const bool few_decades = base == 10 && high / low < 500;
    for (int index = -1; index <= most_ticks; ++index)
        for (const double factor : {1.0, 2.0, 5.0})
            if (const double tick = factor * std::pow(base, (first + index) * stride);
                low <= tick && tick <= high && (few_decades || factor == 1))
                scale.ticks.emplace_back(tick, tick_text(tick, wording));
    return scale;
}

Scale Scale::fitting(const QString& label, const std::vector<double>& values) {
    const double lowest = values.empty() ? 0 : std::ranges::min(values);
    const double highest = values.empty() ? 0 : std::ranges::max(values);
    return lowest > 0 && highest > 20 * lowest ? powers(label, lowest / 2, highest * 2.5, 10)
                                               : linear(label, 0, highest * 1.15);
}

Scale Scale::rows(const QStringList& names) {
    Scale scale{{}, 0.5 - static_cast<double>(names.size()), 0.5};
    for (const QString& name : names)
        scale.ticks.emplace_back(-static_cast<double>(scale.ticks.size()), shortened(name, 36));
    return scale;
}

double Scale::share(double value) const {
    return logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

QString shortened(const QString& name, qsizetype longest) {
    return name.size() <= longest ? name : name.left(longest / 2) + "…" + name.right(longest - longest / 2 - 1);
}

} // namespace ridgeline
