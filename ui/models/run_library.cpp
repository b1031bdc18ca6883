#include "ui/models/run_library.h"

#include "app/compare/contender.h"
#include "app/results/history.h"
#include "app/results/result_files.h"
#include "app/results/result_reader.h"
#include "sdk/base/error.h"
#include "ui/theme.h"

#include <QDateTime>
#include <QFileInfo>
#include <QTimer>

namespace ridgeline {
namespace {

QString local_time(const RunRecord& record) {
    const QDateTime time = QDateTime::fromString(record.time, Qt::ISODate);
    return time.isValid() ? time.toLocalTime().toString("yyyy-MM-dd HH:mm:ss") : record.time;
}

QString device_names(const RunRecord& record) {
    const Contenders devices = contenders_of(record, {});
    QStringList names;
    for (const Contender& one : devices)
        names.append(one.device.name);
    names.removeDuplicates();
    return (devices.size() > 3 ? QString("%1 devices: ").arg(devices.size()) : QString()) + names.mid(0, 8).join(", ");
}

QString library_text(const RunLibrary::Run& run, int column) {
    switch (column) {
    case RunLibrary::name_column:
        return run.stored() ? run.record->name : run.title();
    case RunLibrary::time_column:
        return local_time(*run.record);
    case RunLibrary::devices_column:
        return device_names(*run.record);
    case RunLibrary::preset_column:
        return run.record->devices.empty() ? QString() : json::name_of(run.record->preset); // a CSV does not say
    default:
        return tally(run.record->results);
    }
}

} // namespace

bool RunLibrary::Run::stored() const {
    return QFileInfo(path).path() == history_folder();
}

QString RunLibrary::Run::title() const {
    if (!record->name.isEmpty())
        return record->name;
    return stored() ? local_time(*record) : QFileInfo(path).fileName();
}

void RunLibrary::scan_history() {
    const bool idle = unread_.isEmpty();
    // A run that a command was still making may have grown since it was read.
    for (const QString& path : history_files()) {
        const QString state = path + QString::number(QFileInfo(path).size());
        if (!seen_.contains(state)) {
            seen_.append(state);
            unread_.append(path);
        }
    }
    if (idle)
        read_some();
}

void RunLibrary::read_some() {
    constexpr double slice_seconds = 0.05;
    for (const Stopwatch stopwatch; !unread_.isEmpty() && stopwatch.seconds() < slice_seconds;) {
        try {
            open(unread_.takeFirst());
        } catch (const InputError& failure) {
            emit complained(failure.message());
        }
    }
    if (!unread_.isEmpty())
        QTimer::singleShot(0, this, &RunLibrary::read_some);
}

QString RunLibrary::open(const QString& path) {
    Run run{QFileInfo(path).absoluteFilePath(), std::make_shared<RunRecord>(read_results(path))};
    if (run.record->results.empty())
        throw InputError(path, "it holds no results");
    put(run);
    return run.path;
}

QString RunLibrary::keep(RunRecord record) {
    QString path = history_path(record);
    if (const auto known = std::ranges::find(runs_, path, &Run::path); known != runs_.end())
        record.name = known->record->name;
    const auto kept = std::make_shared<RunRecord>(std::move(record));
    put({path, kept});
    keep_in_history(*kept);
    return path;
}

void RunLibrary::put(Run run) {
    if (const auto known = std::ranges::find(runs_, run.path, &Run::path); known != runs_.end()) {
        const auto row = static_cast<int>(known - runs_.begin());
        *known = std::move(run);
        emit dataChanged(index(row, 0), index(row, columns - 1));
    } else {
        const auto place =
            std::ranges::find_if(runs_, [&](const Run& other) { return other.record->time <= run.record->time; });
        const auto row = static_cast<int>(place - runs_.begin());
        beginInsertRows({}, row, row);
        runs_.insert(place, std::move(run));
        endInsertRows();
    }
    emit changed();
}

void RunLibrary::remove(const QString& path) {
    const auto run = std::ranges::find(runs_, path, &Run::path);
    if (run == runs_.end())
        return;
    if (QFile file(path); run->stored() && file.exists() && !file.remove())
        throw InputError(path, "it cannot be deleted: " + file.errorString());
    const auto row = static_cast<int>(run - runs_.begin());
    beginRemoveRows({}, row, row);
    runs_.erase(run);
    endRemoveRows();
    emit changed();
}

int RunLibrary::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(runs_.size());
}

int RunLibrary::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : columns;
}

QVariant RunLibrary::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Run& run = runs_[index.row()];
    const bool unnamed = index.column() == name_column && run.stored() && run.record->name.isEmpty();
    if (role == Qt::DisplayRole && unnamed)
        return "unnamed";
    if (role == Qt::DisplayRole || role == Qt::EditRole)
        return library_text(run, index.column());
    if (role == Qt::ForegroundRole && unnamed)
        return quiet_colour;
    if (role == Qt::ToolTipRole)
        return plain_tooltip(index.column() == name_column ? run.path : library_text(run, index.column()));
    return {};
}

QVariant RunLibrary::headerData(int section, Qt::Orientation orientation, int role) const {
    static const QStringList titles{"Name", "Started", "Devices", "Preset", "Cases"};
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? titles.value(section) : QVariant();
}

Qt::ItemFlags RunLibrary::flags(const QModelIndex& index) const {
    Qt::ItemFlags flags = QAbstractTableModel::flags(index);
    return flags.setFlag(Qt::ItemIsEditable, index.column() == name_column && runs_[index.row()].stored());
}

bool RunLibrary::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::EditRole || !flags(index).testFlag(Qt::ItemIsEditable))
        return false;
    try {
        const QString path = runs_[index.row()].path;
        rename_stored_run(path, value.toString().simplified());
        open(path);
        return true;
    } catch (const InputError& failure) {
        emit complained(failure.message());
        return false;
    }
}

void export_run(const RunRecord& record, const QString& path) {
    ResultFile file(path,
                    path.endsWith(".json", Qt::CaseInsensitive) ? ResultFile::Format::json : ResultFile::Format::csv);
    file.update(record);
    file.finish(record);
}

} // namespace ridgeline
