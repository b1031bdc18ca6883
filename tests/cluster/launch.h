#pragma once

#include "tests/support/program.h"

#include <QCoreApplication>

#include <unistd.h>

namespace ridgeline::test {

/// How one rank differs from the others.
struct Rank {
    Environment environment;
    QString folder; ///< its working directory
    QString host;   ///< a name of its own, which makes it a node
    QStringList more_arguments;
};

/// What runs the command that follows it under another host name.
inline QStringList under_host_name(const QString& host) {
    const QStringList rights = geteuid() == 0 ? QStringList() : QStringList{"--map-current-user", "--keep-caps"};
    return QStringList{"unshare", "--uts"} + rights + QStringList{"sh", "-c", R"(hostname "$0" && exec "$@")", host};
}

inline bool can_name_hosts() {
    const QStringList command = under_host_name("trial");
    return QProcess::execute(command.front(), command.mid(1) << "true") == 0;
}

/// `mpirun ridgeline-mpi`. Ranks talk through shared memory, and nodes over the loopback interface. A deadlock ends
/// with mpirun's own deadline.
inline Program launch(const std::vector<Rank>& ranks, const QStringList& arguments) {
    QStringList line = QProcess::splitCommand(u"--allow-run-as-root --oversubscribe --timeout 300 --mca "
                                              "oob_tcp_if_include lo --mca btl_tcp_if_include lo --mca btl");
    line << (ranks.front().host.isEmpty() ? "self,vader" : "self,tcp");
    for (const Rank& rank : ranks) {
        if (&rank != &ranks.front())
            line << ":";
        line << "-n"
             << "1";
        if (!rank.folder.isEmpty())
            line << "--wdir" << rank.folder;
        line << "env";
        for (const auto [name, value] : rank.environment.asKeyValueRange())
            line << name + '=' + value;
        if (!rank.host.isEmpty())
            line << under_host_name(rank.host);
        line << QCoreApplication::applicationDirPath() + "/../bin/ridgeline-mpi" << arguments << rank.more_arguments;
    }
    return {MPIRUN, line, {}};
}

inline Program launch(int ranks, const QStringList& arguments) {
    return launch(std::vector<Rank>(ranks), arguments);
}

} // namespace ridgeline::test
