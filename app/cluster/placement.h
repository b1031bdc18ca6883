#pragma once

// Which rank takes which device. Ranks with the same host name share a node.

#include "app/results/run_record.h"

namespace ridgeline {

/// What a rank tells rank 0 of itself.
struct Member {
    Machine machine;
    QString plan; ///< a digest of the work that its arguments ask for
    QStringList selectors;
    int cores = 0;                   ///< that it may run on
    std::vector<DeviceInfo> devices; ///< all that it sees, and `host` last
    QStringList notices;

    static void fields(auto& self, auto&& visit) {
        visit("machine", self.machine);
        visit("plan", self.plan);
        visit("selectors", self.selectors);
        visit("cores", self.cores);
        visit("devices", self.devices);
        visit("notices", self.notices);
    }
};

/// For `run`: the devices of each rank. Every selected device of a node goes to exactly one rank that sees it. Devices
/// that are the same hardware go to the same rank, since they would slow each other down: a processor or a card under
/// several drivers. Throws Quit when no rank has a device, and InputError for a selector that matches on no node.
std::vector<std::vector<DeviceInfo>> divide_devices(const std::vector<Member>& members);

/// For `process`: a device for each rank. The ranks of a node spread over its devices of the best kind, and share them
/// when there are too few. Throws likewise, but for any one rank.
std::vector<DeviceInfo> spread_over_devices(const std::vector<Member>& members);

/// "rank 3 on node7"
QString rank_name(std::size_t rank, const QString& host);

/// "a, b, c and 97 more", without repeats.
QString some_of(QStringList names);

} // namespace ridgeline
