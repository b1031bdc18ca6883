#pragma once

#include <QElapsedTimer>
#include <QTimer>

#include <memory>

namespace ridgeline {

/// Carries messages between ranks, from the event loop. It is the only user of MPI, and until `close` it never waits
/// for another rank: so a rank can always hear that the run has ended.
class Post : public QObject {
    Q_OBJECT

public:
    /// Starts MPI; there is one for the life of the program.
    Post();
    ~Post() override;
    Q_DISABLE_COPY_MOVE(Post)

    int rank() const { return rank_; }
    int size() const { return size_; }

    /// Messages from one rank to another, or to itself, arrive in the order sent.
    void send(int to, int tag, QByteArray body);

    /// MPI must be polled. That is done rarely, so as not to disturb a measurement, until jobs wait for each other.
    void hurry();

    /// Waits until every rank has called it, dropping what still arrives, and ends MPI.
    void close();

signals:
    void arrived(int from, int tag, const QByteArray& body);

private:
    struct Transfers;

    void poll();
    void schedule();

    int rank_ = 0;
    int size_ = 1;
    std::unique_ptr<Transfers> transfers_;
    QTimer timer_;
    QElapsedTimer quiet_; ///< since the last message in or out
    bool hurried_ = false;
};

} // namespace ridgeline
