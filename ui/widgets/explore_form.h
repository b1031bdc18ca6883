#pragma once

#include "app/protocol/messages.h"
#include "sdk/base/manifest.h"

#include <QWidget>

class QComboBox;
class QLineEdit;
class QSlider;

namespace ridgeline {

/// The parameters of one case for the Preview page, with sliders first. Every change is announced at once.
class ExploreForm : public QWidget {
    Q_OBJECT

public:
    /// It has a field for each parameter among `defaults`.
    ExploreForm(const Manifest& manifest, Settings defaults);

    /// What differs from the defaults.
    const Settings& values() const { return values_; }
    double number(const QString& name) const { return value_of(name).toDouble(); }

    /// Keeps the numbers within their parameters' ranges.
    void set_numbers(const QMap<QString, double>& numbers);

    /// Shows what `auto` came to, and fits the sliders to the input.
    void show_reply(const Reply& reply);

signals:
    void changed();

private:
    struct Field {
        const Parameter* parameter;
        QComboBox* combo = nullptr;
        QLineEdit* line = nullptr;
        QSlider* slider = nullptr;
        Slider range;
    };

    QWidget* make_editor(std::size_t index);
    QString value_of(const QString& name) const { return values_.value(name, defaults_.value(name)); }
    void take(const QString& name, const QString& value);
    void show_values();

    Settings defaults_;
    Settings values_;
    Settings resolved_;
    std::vector<Field> fields_;
};

} // namespace ridgeline
