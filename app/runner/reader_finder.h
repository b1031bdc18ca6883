#pragma once

#include "app/runner/catalog.h"
#include "app/runner/worker.h"

namespace ridgeline {

/// Finds the benchmark that a file is meant for. An extension such as .npy settles little, so each candidate in turn
/// looks at the file, in a worker.
class ReaderFinder : public QObject {
    Q_OBJECT

public:
    explicit ReaderFinder(QObject* parent = nullptr);

    /// Tries those of `plugins` that read its kind, in their order. It replaces a search that is under way.
    void start(const QString& path, std::vector<const Plugin*> plugins);

signals:
    void found(const ridgeline::Plugin* plugin, const QString& path);
    void refused(const QString& message);

private:
    void try_next();

    Worker worker_;
    QString path_;
    std::vector<const Plugin*> candidates_;
    QStringList refusals_;
};

} // namespace ridgeline
