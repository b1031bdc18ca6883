#include "app/results/history.h"

#include "app/results/pending_file.h"
#include "sdk/base/error.h"

#include <QDir>
#include <QJsonDocument>
#include <QStandardPaths>

namespace ridgeline {

QString history_folder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/ridgeline/history";
}

QString history_path(const RunRecord& record) {
    return history_folder() + '/' + record.run_id + ".json";
}

QStringList history_files() {
    QStringList paths;
    // A run's id starts with its time.
    for (const QFileInfo& file :
         QDir(history_folder()).entryInfoList({"*.json"}, QDir::Files, QDir::Name | QDir::Reversed))
        paths.append(file.filePath());
    return paths;
}

void keep_in_history(const RunRecord& record) {
    QDir().mkpath(history_folder());
    replace_file(history_path(record), QJsonDocument(json::write(record).toObject()).toJson(QJsonDocument::Compact));
}

void rename_stored_run(const QString& path, const QString& name) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw InputError(path, file.errorString());
    QJsonObject run = QJsonDocument::fromJson(file.readAll()).object();
    if (run.isEmpty())
        throw InputError(path, "its JSON is damaged");
    run["name"] = name;
    replace_file(path, QJsonDocument(run).toJson(QJsonDocument::Compact));
}

} // namespace ridgeline
