#pragma once

#include "app/results/run_record.h"

namespace ridgeline {

/// A device is slow at a case when it is this far below its model's median, and their intervals do not overlap.
constexpr double slow_margin = 0.1;

/// Something that keeps a cluster from being accepted.
struct Flaw {
    enum class Kind { wrong, failed, absent, slow };

    Kind kind = Kind::wrong;
    QString host;
    QString device; ///< empty for a node that has none
    QString device_id;
    QString detail;

    /// "slow    node7  NVIDIA H100 (3fa1c2d4e5f6): memory read at 0.712× of the median"
    QString line() const;
};

template <>
struct json::Names<Flaw::Kind> {
    static constexpr std::array names{"wrong", "failed", "absent", "slow"};
};

/// The worst kinds first.
std::vector<Flaw> find_flaws(const RunRecord& record);

/// The lines with which a run ends.
QStringList summarise_cluster(const RunRecord& record, const std::vector<Flaw>& flaws, double seconds);

} // namespace ridgeline
