#pragma once

#include "sdk/base/preset.h"

#include <QStringList>

namespace ridgeline {

/// Values by parameter name, each in the spelling that Parameter::canonical gives.
using Settings = QMap<QString, QString>;

/// Gives `name=value;name=value`.
QString to_text(const Settings& settings);

/// The part of a number's range that is worth dragging through.
struct Slider {
    double minimum = 0;
    double maximum = 1;
    bool logarithmic = false;
    double step = 0; ///< between the values that it takes, from `minimum` on; 0 for any

    static void fields(auto& self, auto&& visit) {
        visit("min", self.minimum);
        visit("max", self.maximum);
        visit("logarithmic", self.logarithmic);
        visit("step", self.step);
    }
};

/// One setting of a benchmark, as its manifest declares it.
struct Parameter {
    enum class Type { text, integer, number, bytes, boolean, choice, file };

    QString name;
    QString label;
    QString help;
    Type type = Type::text;
    QString fallback;
    QMap<QString, QString> presets; ///< defaults that differ from `fallback`, by preset name
    std::optional<double> minimum;
    std::optional<double> maximum;
    QStringList choices;    ///< all values of a choice; for a number, words that it takes as well
    QStringList cases;      ///< the cases that read it; empty for all
    bool generated = false; ///< it shapes generated input, so it is void when a file is given
    bool view = false;      ///< only the preview reads it, so it is no part of the work and not among a row's `params`
    std::optional<Slider> slider; ///< the Preview page lets it be dragged

    QString default_for(Preset preset) const;
    bool applies_to(const QString& case_name) const { return cases.isEmpty() || cases.contains(case_name); }

    /// What may be given, in words: "auto or a whole number from 1 to 8".
    QString valid_values() const;

    /// The one spelling of a value. Throws InputError, with the valid values, for anything else.
    QString canonical(const QString& text) const;

    static void fields(auto& self, auto&& visit) {
        visit("name", self.name);
        visit("label", self.label);
        visit("help", self.help);
        visit("type", self.type);
        visit("default", self.fallback);
        visit("presets", self.presets);
        visit("min", self.minimum);
        visit("max", self.maximum);
        visit("choices", self.choices);
        visit("cases", self.cases);
        visit("generated", self.generated);
        visit("view", self.view);
        visit("slider", self.slider);
    }
};

template <>
struct json::Names<Parameter::Type> {
    static constexpr std::array names{"text", "integer", "number", "bytes", "boolean", "choice", "file"};
};

} // namespace ridgeline
