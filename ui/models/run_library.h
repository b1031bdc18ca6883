#pragma once

#include "app/results/run_record.h"

#include <QAbstractTableModel>

#include <memory>

namespace ridgeline {

/// The runs that the window knows: those of the history, the one under way among them, and files that were opened.
class RunLibrary : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { name_column, time_column, devices_column, preset_column, cases_column, columns };

    struct Run {
        QString path;
        std::shared_ptr<const RunRecord> record;

        /// Whether it lies in the history, rather than in a file of the user's.
        bool stored() const;

        /// Its name, or else its file's, or else its local time.
        QString title() const;
    };

    using QAbstractTableModel::QAbstractTableModel;

    const std::vector<Run>& runs() const { return runs_; }

    /// Takes up the history's files that it does not have yet, a few at a time, so that the window stays alive.
    void scan_history();

    /// These give the run's path. They throw InputError, and then change nothing but what `keep` has in memory.
    QString open(const QString& path);
    QString keep(RunRecord record);

    /// Deletes a stored run; a file of the user's is only closed. Throws InputError.
    void remove(const QString& path);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    void changed();
    void complained(const QString& message);

private:
    void put(Run run);
    void read_some();

    std::vector<Run> runs_; ///< the newest first
    QStringList unread_;
    QStringList seen_;
};

/// Writes JSON for a path that ends in .json, or else CSV. Throws InputError.
void export_run(const RunRecord& record, const QString& path);

} // namespace ridgeline
