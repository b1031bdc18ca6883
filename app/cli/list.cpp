#include "app/cli/commands.h"
#include "sdk/base/units.h"

#include <QJsonDocument>

namespace ridgeline {
namespace {

void print_entry(Console& console, const QString& name, const QString& text) {
    constexpr qsizetype name_width = 16;
    console.print("  " + console.paint((name + ' ').leftJustified(name_width), Console::Colour::bold) +
                  wrap(text, 2 + name_width));
}

QString defaults_of(const Manifest& manifest, const Parameter& parameter) {
    if (manifest.is_curve_axis(parameter))
        return "the preset's points";
    QString text = parameter.fallback;
    for (const auto [preset, value] : parameter.presets.asKeyValueRange())
        text += QString(", %1 when %2").arg(value, preset);
    QMap<QString, QStringList> cases_by_default;
    for (const Case& measured : manifest.cases)
        for (const auto [key, value] : measured.with.asKeyValueRange())
            if (key.section('@', 0, 0) == parameter.name)
                cases_by_default[key.contains('@') ? value + " when " + key.section('@', 1) : value].append(
                    measured.name);
    for (const auto [value, cases] : cases_by_default.asKeyValueRange())
        text += QString("; %1 for %2").arg(value, join_alternatives(cases));
    return text;
}

void print_manifest(Console& console, const Manifest& manifest) {
    console.print(QString("%1: %2 (version %3)")
                      .arg(console.paint(manifest.name, Console::Colour::bold), manifest.title)
                      .arg(manifest.version));
    console.print(wrap(manifest.summary, 0));
    console.print("\nCases");
    for (const Case& measured : manifest.cases)
        print_entry(console, measured.name, QString("%1 [%2]").arg(measured.summary, measured.unit));
    if (!manifest.parameters.empty())
        console.print("\nParameters");
    for (const Parameter& parameter : manifest.parameters) {
        print_entry(console, parameter.name, parameter.help);
        print_entry(console, {},
                    QString("Takes %1. Default: %2.").arg(parameter.valid_values(), defaults_of(manifest, parameter)));
    }
    if (manifest.input || manifest.output)
        console.print("\nFiles");
    for (const auto& [name, kind] : {std::pair("input", manifest.input), std::pair("output", manifest.output)})
        if (kind)
            print_entry(console, name, QString("%1 (%2)").arg(kind->summary, kind->valid_extensions()));
}

} // namespace

Exit list_command(Console& console, const Catalog& catalog, const QString& benchmark, bool as_json) {
    const auto print_json = [&](const auto& value) {
        console.print(QString::fromUtf8(QJsonDocument(value).toJson()).trimmed());
    };
    if (!benchmark.isEmpty()) {
        const Manifest& manifest = catalog.find(benchmark).manifest;
        as_json ? print_json(json::write(manifest).toObject()) : print_manifest(console, manifest);
    } else if (as_json) {
        QJsonArray manifests;
        for (const Plugin& plugin : catalog.plugins())
            manifests.append(json::write(plugin.manifest));
        print_json(manifests);
    } else {
        for (const Plugin& plugin : catalog.plugins())
            print_entry(console, plugin.manifest.name, plugin.manifest.summary);
    }
    return Exit::ok;
}

} // namespace ridgeline
