#pragma once

#include "app/results/brief_row.h"
#include "app/results/run_record.h"

namespace ridgeline {

/// What a list of runs shows of one. Its size does not depend on the number of rows.
struct RunSummary {
    QString run_id;
    QString time;
    QString name;
    std::optional<Preset> preset; ///< a CSV does not say
    StatusCounts counts;
    std::vector<BriefRow> first_rows;  ///< of each device
    QMap<QString, int> device_indices; ///< by id, where the run says; they tell identical cards apart

    static RunSummary of(const RunRecord& record);

    /// Takes up the rows that the record has gained since.
    void catch_up(const RunRecord& record);

    /// A run with only the first row of each device, which is enough to name the devices.
    RunRecord outline() const;

    static void fields(auto& self, auto&& visit) {
        visit("run_id", self.run_id);
        visit("time", self.time);
        visit("name", self.name);
        visit("preset", self.preset);
        visit("counts", self.counts);
        visit("first_rows", self.first_rows);
        visit("device_indices", self.device_indices);
    }
};

} // namespace ridgeline
