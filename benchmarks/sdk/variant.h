#pragma once

#include <QMap>
#include <QStringList>

#include <initializer_list>
#include <vector>

namespace ridgeline {

/// Macros for building a kernel, by name.
class Defines {
public:
    /// A number or a piece of source.
    struct Value {
        Value(QString source) : text(std::move(source)) {}
        Value(const char* source) : text(source) {}
        Value(std::integral auto number) : text(QString::number(number)) {}
        QString text;
    };

    Defines() = default;
    Defines(std::initializer_list<std::pair<QString, Value>> macros) {
        for (const auto& [name, value] : macros)
            set(name, value);
    }

    void set(const QString& name, const Value& value) { values_[name] = value.text; }
    int integer(const QString& name) const { return values_.value(name).toInt(); }
    std::size_t count(const QString& name) const { return values_.value(name).toULongLong(); }
    QString text(const QString& name) const { return values_.value(name); }
    const QMap<QString, QString>& values() const { return values_; }

    Defines operator+(Defines other) const {
        other.values_.insert(values_);
        return other;
    }

private:
    QMap<QString, QString> values_;
};

/// One value from each axis. Its names are macros, so it can go straight to Device::kernel.
using Variant = Defines;

/// One way in which a job's kernels may vary. The tuner starts from the first value of each axis.
struct Axis {
    QString name;
    std::vector<Defines::Value> values;
};

using Axes = std::vector<Axis>;

/// The first value of each axis.
inline Variant usual_variant(const Axes& axes) {
    Variant usual;
    for (const Axis& axis : axes)
        usual.set(axis.name, axis.values.at(0));
    return usual;
}

} // namespace ridgeline
