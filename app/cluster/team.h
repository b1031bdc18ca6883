#pragma once

#include "app/cli/commands.h"
#include "app/cli/interrupts.h"
#include "app/cluster/placement.h"
#include "app/cluster/post.h"
#include "app/runner/worker.h"

#include <QEventLoop>

#include <deque>

namespace ridgeline {

/// One message between ranks. The body is JSON, but for a parcel.
struct Letter {
    enum class Kind {
        hello,   ///< to rank 0: a Member
        order,   ///< from rank 0: what to do, on which devices
        started, ///< to rank 0: a case is under way
        row,     ///< to rank 0: a case has ended
        done,    ///< to rank 0: the order is carried out
        failure, ///< to rank 0: everything must end
        end,     ///< from rank 0: everything ends, with this status
        parcel,  ///< between two jobs
    };

    int from = 0;
    Kind kind = Kind::hello;
    QByteArray body;

    template <class Message>
    Message as() const {
        return json::read<Message>(QJsonDocument::fromJson(body).object());
    }
};

/// The ranks as one program. Rank 0 leads: it alone prints, writes files and decides how the program ends.
class Team : public QObject {
    Q_OBJECT

public:
    Team();

    int rank() const { return post_.rank(); }
    int size() const { return post_.size(); }
    bool leads() const { return rank() == 0; }

    template <class Message>
    void send(int to, Letter::Kind kind, const Message& message) {
        post_.send(to, static_cast<int>(kind), Frame::of({}, message).body);
    }

    /// Waits for a letter. Throws Quit when this rank is interrupted, on rank 0 when any rank has failed, and on the
    /// others when rank 0 ends the program.
    Letter next();

    /// Ends the program from where nothing may be thrown.
    void fail(const Quit& quit);

    /// Finds this rank's devices. On rank 0 it waits for all ranks' and gives them in order, having made sure that all
    /// have planned the same work.
    std::vector<Member> assemble(Console& console, const std::vector<Request>& plan, const QStringList& selectors,
                                 double case_timeout);

    /// Carries parcels between this worker's job and the others' for as long as the worker lives. Call it before
    /// `assemble`, so that none comes too early.
    void relay(Worker& worker);
    quint64 bytes_relayed() const { return bytes_relayed_; }
    void hurry() { post_.hurry(); }

    /// Takes how this rank's command ended, and gives the status with which all ranks exit. Rank 0 prints the one
    /// message.
    Exit disband(Console& console, const Quit& own);

signals:
    void parcel_arrived(const ridgeline::Parcel& parcel);

private:
    Post post_;
    Interrupts interrupts_;
    QEventLoop waiting_;
    std::deque<Letter> letters_;
    bool interruption_thrown_ = false;
    std::optional<Exit> ended_;
    quint64 bytes_relayed_ = 0;
};

} // namespace ridgeline
