#include "app/runner/catalog.h"

#include "sdk/base/error.h"
#include "sdk/base/units.h"

#include <QCoreApplication>
#include <QDir>
#include <QPluginLoader>

namespace ridgeline {
namespace {

Plugin read_plugin(const QString& path) {
    const QJsonObject metadata = QPluginLoader(path).metaData();
    if (metadata.isEmpty())
        throw Error("it is no Qt plugin for this machine");
    if (const QString api = metadata["IID"].toString(); api != RIDGELINE_PLUGIN_IID)
        throw Error(QString("it is built for %1, not " RIDGELINE_PLUGIN_IID).arg(api));
    return {Manifest::from_json(metadata["MetaData"].toObject()), path};
}

} // namespace

QString private_directory() {
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../lib/ridgeline");
}

Catalog Catalog::installed() {
    QStringList folders = qEnvironmentVariable("RIDGELINE_PLUGIN_PATH").split(':', Qt::SkipEmptyParts);
    folders.append(private_directory() + "/plugins");
    std::vector<Plugin> plugins;
    QStringList problems;
    for (const QString& folder : folders) {
        for (const QFileInfo& file : QDir(folder).entryInfoList({"*.so"}, QDir::Files, QDir::Name)) {
            try {
                Plugin plugin = read_plugin(file.absoluteFilePath());
                const auto same_name = [&](const Plugin& other) { return other.manifest.name == plugin.manifest.name; };
                if (std::ranges::none_of(plugins, same_name))
                    plugins.push_back(std::move(plugin));
            } catch (const Error& failure) {
                problems.append(QString("%1 was passed over: %2").arg(file.filePath(), failure.message()));
            }
        }
    }
    return Catalog(std::move(plugins), problems);
}

Catalog::Catalog(std::vector<Plugin> plugins, QStringList problems)
    : plugins_(std::move(plugins)), problems_(std::move(problems)) {
    std::ranges::stable_sort(plugins_, {}, [](const Plugin& plugin) { return plugin.manifest.order; });
}

const Plugin& Catalog::find(const QString& name) const {
    QStringList names;
    for (const Plugin& plugin : plugins_) {
        if (plugin.manifest.name == name)
            return plugin;
        names.append(plugin.manifest.name);
    }
    throw InputError(QString("there is no benchmark '%1'; choose %2").arg(name, join_alternatives(names)));
}

} // namespace ridgeline
