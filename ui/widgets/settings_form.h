#pragma once

#include "app/runner/plan.h"

#include <QWidget>

class QFormLayout;
class QLabel;
class QLineEdit;

namespace ridgeline {

/// The settings of one benchmark, made from its manifest. A field that is left empty keeps the preset's default.
class SettingsForm : public QWidget {
public:
    explicit SettingsForm(const Manifest& manifest, QWidget* parent = nullptr);

    void set_preset(Preset preset);
    void set_input(const QString& path);

    /// This benchmark alone, with what the user changed.
    RunOptions options() const;

private:
    struct Field {
        const Parameter* parameter;
        QWidget* editor;
    };

    void add_field(const Parameter& parameter);
    QWidget* with_browse_button(QLineEdit* line, const QString& filter);

    /// Empty for a curve's axis, which has points rather than a default.
    QString default_of(const Field& field, Preset preset) const;
    QString value_of(const Field& field) const;
    void show_value(const Field& field, const QString& value);
    void reset();
    void revalidate();

    const Manifest& manifest_;
    Preset preset_ = Preset::standard;
    QFormLayout* form_;
    QLineEdit* input_ = nullptr;
    QLabel* mistake_;
    std::vector<Field> fields_;
};

} // namespace ridgeline
