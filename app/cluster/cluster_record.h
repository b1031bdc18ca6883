#pragma once

#include "app/cluster/placement.h"

#include <QSet>

namespace ridgeline {

/// A row, and what its rank now knows of the row's device.
struct RowReport {
    Result row;
    Roof roof;
    std::vector<Level> levels;

    /// For the last row of a rank's own record.
    static RowReport latest(const RunRecord& record);

    static void fields(auto& self, auto&& visit) {
        visit("row", self.row);
        visit("roof", self.roof);
        visit("levels", self.levels);
    }
};

/// All ranks' rows as one run. Adding a row takes the same time however many there are.
class ClusterRecord {
public:
    /// `divided` holds each member's devices.
    ClusterRecord(Preset preset, const std::vector<Member>& members,
                  const std::vector<std::vector<DeviceInfo>>& divided);

    void add(RowReport report);

    /// Without the levels, which take longer to bring up to date.
    const RunRecord& rows() const { return record_; }
    const RunRecord& whole();

    /// Whether files that hold the whole run should be written again: after every row while they are small, and then
    /// whenever the rows have grown by an eighth. All the writing then stays in proportion to the run.
    bool outgrew_files() const;
    bool has_unwritten_rows() const { return record_.results.size() > rows_written_; }
    void mark_written() { rows_written_ = record_.results.size(); }

private:
    RunRecord record_;
    QHash<QString, std::size_t> places_;     ///< of each device, by host and id
    std::vector<std::vector<Level>> levels_; ///< for each device
    QSet<QString> pictured_;
    std::size_t rows_written_ = 0;
};

} // namespace ridgeline
