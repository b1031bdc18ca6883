#include "ui/widgets/settings_form.h"

#include "sdk/base/error.h"
#include "ui/theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QStyle>
#include <QToolButton>

namespace ridgeline {
namespace {

QString name_filter(const FileKind& kind) {
    QStringList patterns;
    for (const QString& extension : kind.extensions)
        if (extension != "/")
            patterns.append("*." + extension);
    return QString("Input files (%1)").arg(patterns.join(' '));
}

/// Why a field's text is no value or sweep for its parameter; empty when it is one.
QString mistake_in(const Parameter& parameter, const QString& text) {
    try {
        if (!text.isEmpty())
            parse_values(parameter, text);
        return {};
    } catch (const InputError& failure) {
        return failure.message();
    }
}

} // namespace

SettingsForm::SettingsForm(const Manifest& manifest, QWidget* parent)
    : QWidget(parent), manifest_(manifest), form_(new QFormLayout(this)), mistake_(make_label("mistake")) {
    setObjectName(manifest.name);
    form_->setContentsMargins(0, 6, 6, 0);
    form_->setVerticalSpacing(5);
    QLabel* summary = make_quiet_label(manifest.summary);
    for (QLabel* label : {summary, mistake_}) {
        label->setWordWrap(true);
        form_->addRow(label);
    }
    if (manifest.input) {
        input_ = new QLineEdit;
        input_->setObjectName("input");
        input_->setPlaceholderText("generated");
        input_->setClearButtonEnabled(true);
        input_->setToolTip(plain_tooltip(manifest.input->summary + "\nTakes " + manifest.input->valid_extensions()));
        form_->addRow("Input file", with_browse_button(input_, name_filter(*manifest.input)));
        connect(input_, &QLineEdit::textChanged, this, &SettingsForm::revalidate);
    }
    for (const Parameter& parameter : manifest.parameters)
        if (!parameter.view)
            add_field(parameter);
    auto* defaults = new QPushButton("Restore defaults");
    connect(defaults, &QPushButton::clicked, this, &SettingsForm::reset);
    form_->addRow(QString(), defaults);
    reset();
}

void SettingsForm::add_field(const Parameter& parameter) {
    QWidget* editor = nullptr;
    QWidget* row = nullptr;
    QString help = QString("%1\n%2 takes %3.").arg(parameter.help, parameter.name, parameter.valid_values());
    if (parameter.type == Parameter::Type::boolean) {
        row = editor = new QCheckBox;
    } else if (parameter.type == Parameter::Type::choice) {
        auto* box = new QComboBox;
        box->addItems(parameter.choices);
        row = editor = box;
    } else {
        auto* line = new QLineEdit;
        connect(line, &QLineEdit::textChanged, this, &SettingsForm::revalidate);
        editor = line;
        row = parameter.type == Parameter::Type::file ? with_browse_button(line, {}) : line;
        help += " Several values, with commas between, make a sweep.";
    }
    editor->setObjectName(parameter.name);
    QLabel* label = make_label({}, parameter.label.isEmpty() ? parameter.name : parameter.label);
    label->setBuddy(editor);
    label->setToolTip(plain_tooltip(help));
    editor->setToolTip(label->toolTip());
    form_->addRow(label, row);
    fields_.push_back({&parameter, editor});
}

QWidget* SettingsForm::with_browse_button(QLineEdit* line, const QString& filter) {
    auto* button = new QToolButton;
    button->setText("…");
    button->setToolTip("Choose a file");
    connect(button, &QToolButton::clicked, this, [this, line, filter] {
        if (const QString path = QFileDialog::getOpenFileName(this, {}, line->text(), filter); !path.isEmpty())
            line->setText(path);
    });
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(line);
    layout->addWidget(button);
    return row;
}

QString SettingsForm::default_of(const Field& field, Preset preset) const {
    const bool typed = qobject_cast<QLineEdit*>(field.editor) != nullptr;
    return typed && manifest_.is_curve_axis(*field.parameter) ? QString() : field.parameter->default_for(preset);
}

QString SettingsForm::value_of(const Field& field) const {
    if (const auto* tick = qobject_cast<QCheckBox*>(field.editor))
        return tick->isChecked() ? "true" : "false";
    if (const auto* box = qobject_cast<QComboBox*>(field.editor))
        return box->currentText();
    const QString text = static_cast<QLineEdit*>(field.editor)->text().trimmed();
    return text.isEmpty() ? default_of(field, preset_) : text;
}

void SettingsForm::show_value(const Field& field, const QString& value) {
    if (auto* tick = qobject_cast<QCheckBox*>(field.editor)) {
        tick->setChecked(value == "true");
    } else if (auto* box = qobject_cast<QComboBox*>(field.editor)) {
        box->setCurrentText(value);
    } else {
        auto* line = static_cast<QLineEdit*>(field.editor);
        const QString fallback = default_of(field, preset_);
        line->setPlaceholderText(fallback.isEmpty() ? "the preset's points" : fallback);
        line->setText(value == fallback ? QString() : value);
    }
}

void SettingsForm::set_preset(Preset preset) {
    QStringList values;
    for (const Field& field : fields_) {
        const bool changed = value_of(field) != default_of(field, preset_);
        values.append(changed ? value_of(field) : default_of(field, preset));
    }
    preset_ = preset;
    for (const Field& field : fields_)
        show_value(field, values.takeFirst());
}

void SettingsForm::set_input(const QString& path) {
    if (input_ != nullptr)
        input_->setText(path);
}

void SettingsForm::reset() {
    for (const Field& field : fields_)
        show_value(field, default_of(field, preset_));
    set_input({});
    revalidate();
}

void SettingsForm::revalidate() {
    const bool has_input = input_ != nullptr && !input_->text().isEmpty();
    QStringList mistakes;
    for (const Field& field : fields_) {
        const bool void_field = field.parameter->generated && has_input;
        const QString mistake = void_field ? QString() : mistake_in(*field.parameter, value_of(field));
        if (!mistake.isEmpty())
            mistakes.append(mistake);
        form_->setRowVisible(form_->indexOf(field.editor) < 0 ? field.editor->parentWidget() : field.editor,
                             !void_field);
        field.editor->setProperty("invalid", !mistake.isEmpty());
        field.editor->style()->polish(field.editor);
    }
    mistake_->setText(mistakes.join('\n'));
    form_->setRowVisible(mistake_, !mistakes.isEmpty());
}

RunOptions SettingsForm::options() const {
    RunOptions options;
    options.benchmarks = QStringList(manifest_.name);
    options.preset = preset_;
    options.input = input_ != nullptr ? input_->text() : QString();
    options.previews = true;
    options.animations = true;
    for (const Field& field : fields_) {
        const Parameter& parameter = *field.parameter;
        if (value_of(field) != default_of(field, preset_) && (!parameter.generated || options.input.isEmpty()))
            options.assignments.push_back({manifest_.name, parameter.name, value_of(field)});
    }
    return options;
}

} // namespace ridgeline
