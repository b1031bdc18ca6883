#pragma once

#include "sdk/base/manifest.h"

namespace ridgeline {

/// A benchmark that was found, but not loaded.
struct Plugin {
    Manifest manifest;
    QString path;
};

/// The folder that holds the worker and the built-in plugins, found from the running program's own place.
QString private_directory();

/// The benchmarks on this machine, in their manifests' order.
class Catalog {
public:
    /// Reads the folders of RIDGELINE_PLUGIN_PATH, then the built-in one; the first plugin of a name wins.
    static Catalog installed();

    explicit Catalog(std::vector<Plugin> plugins, QStringList problems = {});

    const std::vector<Plugin>& plugins() const { return plugins_; }

    /// One line for each file that looked like a plugin and was passed over.
    const QStringList& problems() const { return problems_; }

    /// Throws InputError, with the valid names.
    const Plugin& find(const QString& name) const;

private:
    std::vector<Plugin> plugins_;
    QStringList problems_;
};

} // namespace ridgeline
