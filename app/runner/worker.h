#pragma once

#include "app/protocol/frame.h"
#include "app/protocol/messages.h"
#include "app/protocol/observation.h"
#include "app/runner/deadline.h"
#include "app/runner/pausing.h"
#include "sdk/base/preview.h"

#include <QPointer>
#include <QProcess>
#include <QTimer>

namespace ridgeline {

/// Supervises worker processes, one at a time, without ever blocking. A process serves one plugin on one device,
/// and is replaced when either changes or when it can no longer be trusted. One that has only listed its driver's
/// devices may go on to serve any of them.
class Worker : public QObject {
    Q_OBJECT

public:
    explicit Worker(QObject* parent = nullptr);
    ~Worker() override;
    Q_DISABLE_COPY_MOVE(Worker)

    /// `answered` follows exactly once, and never from within this call. A timeout of 0 is none.
    void ask(const Request& request, double timeout_seconds);

    /// Hands a peer's parcel to the job. One that comes before the job's request is kept for it.
    void deliver(Parcel parcel);

    /// Ends the process now. A request that is under way is answered as cancelled.
    void stop();

signals:
    void progressed(const ridgeline::Progress& progress);
    void sampled(const ridgeline::Sample& sample);
    /// The timeout counts anew from each.
    void observed(const ridgeline::Observation& observation);
    void previewed(const ridgeline::Preview& preview);
    /// A line that a driver or a library wrote.
    void printed(const QString& line);
    void posted(const ridgeline::Parcel& parcel);
    void answered(const ridgeline::Reply& reply);

private:
    void send();
    void write_parcels();
    void spawn();
    void retire();
    void read_frames();
    void read_prints();
    void ended(int code, QProcess::ExitStatus status);
    void abandon(Status status, const QString& message);
    void answer(Reply reply);

    QPointer<QProcess> process_;
    QPointer<QProcess> retired_; ///< killed, but it may still hold the device
    QString serves_;
    std::optional<Request> request_;
    CaseRequest case_; ///< the request's
    std::optional<PausedAlong> paused_along_;
    Deadline deadline_;
    double timeout_seconds_ = 0;
    QTimer patience_;
    QByteArray received_;
    std::vector<Parcel> undelivered_;
    QByteArray printing_; ///< the start of a line
    QString phase_;
    QStringList last_prints_;
};

} // namespace ridgeline
