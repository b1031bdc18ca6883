#include "app/runner/worker.h"

#include "app/runner/catalog.h"
#include "app/runner/drivers.h"

#include <QRegularExpression>

#include <csignal>
#include <cstring>

#include <sys/prctl.h>
#include <unistd.h>

namespace ridgeline {

Worker::Worker(QObject* parent) : QObject(parent) {
    connect(&deadline_, &Deadline::passed, this,
            [this] { abandon(Status::timeout, QString("no result after %1 s").arg(timeout_seconds_)); });
    patience_.setSingleShot(true);
    connect(&patience_, &QTimer::timeout, this, &Worker::send);
}

Worker::~Worker() {
    retire();
}

void Worker::ask(const Request& request, double timeout_seconds) {
    case_ = case_of(request);
    const QString serves = QStringList{case_.device.library, case_.device.id, case_.plugin}.join('\n');
    if (const QString served = std::exchange(serves_, serves);
        served != serves && served != case_.device.library + "\n\n")
        retire();
    request_ = request;
    phase_.clear();
    last_prints_.clear();
    timeout_seconds_ = timeout_seconds;
    // Wait for the last process to let go of its device, but not for one that is stuck in the kernel.
    constexpr int longest_wait_ms = 3000;
    patience_.start(!retired_.isNull() && retired_->state() != QProcess::NotRunning ? longest_wait_ms : 0);
}

void Worker::deliver(Parcel parcel) {
    undelivered_.push_back(std::move(parcel));
    if (!patience_.isActive())
        write_parcels();
}

void Worker::stop() {
    abandon(Status::cancelled, "stopped by the user");
}

void Worker::send() {
    deadline_.start(timeout_seconds_);
    if (process_.isNull())
        spawn();
    if (!process_.isNull() && request_)
        process_->write(Frame::of(Frame::Kind::request, *request_).bytes());
    write_parcels();
}

void Worker::write_parcels() {
    if (process_.isNull() || !request_ || !std::holds_alternative<ProcessRequest>(*request_))
        return;
    for (Parcel& parcel : std::exchange(undelivered_, {}))
        process_->write(std::move(parcel).frame().bytes());
}

void Worker::spawn() {
    received_.clear();
    printing_.clear();
    process_ = new QProcess;
    if (const QString& library = case_.device.library; !library.isEmpty())
        process_->setProcessEnvironment(with_only_driver(QProcessEnvironment::systemEnvironment(), library));
    process_->setChildProcessModifier([parent = getpid()] {
        // A session of its own keeps the terminal's Ctrl-C away, and lets one signal end a driver's compilers too.
        setsid();
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
            _exit(EXIT_FAILURE);
    });
    connect(process_, &QProcess::readyReadStandardOutput, this, &Worker::read_frames);
    connect(process_, &QProcess::readyReadStandardError, this, &Worker::read_prints);
    connect(process_, &QProcess::finished, this, &Worker::ended);
    connect(process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
            abandon(Status::error, QString("%1 cannot start: %2").arg(process_->program(), process_->errorString()));
    });
    process_->start(private_directory() + "/ridgeline-worker", {});
    if (!process_.isNull())
        paused_along_.emplace(static_cast<pid_t>(process_->processId()));
}

// The QProcess has no parent, because destroying one waits for a process that may never end.
void Worker::retire() {
    paused_along_.reset();
    QProcess* process = std::exchange(process_, nullptr);
    if (process == nullptr)
        return;
    process->disconnect(this);
    if (process->state() == QProcess::NotRunning) {
        process->deleteLater();
        return;
    }
    retired_ = process;
    connect(process, &QProcess::finished, process, &QObject::deleteLater);
    connect(process, &QProcess::finished, this, [this] {
        if (patience_.isActive())
            patience_.start(0);
    });
    if (const auto id = static_cast<pid_t>(process->processId()); id > 0)
        kill(-id, SIGKILL);
    process->kill();
}

void Worker::read_frames() {
    received_ += process_->readAllStandardOutput();
    // A listener may stop the worker, which ends the request.
    while (request_) {
        std::optional<Frame> frame = Frame::take(received_);
        if (!frame)
            return;
        if (frame->kind == Frame::Kind::progress) {
            const auto progress = frame->as<Progress>();
            phase_ = progress.phase;
            case_.row.params.insert(progress.resolved);
            emit progressed(progress);
        } else if (frame->kind == Frame::Kind::sample) {
            emit sampled(frame->as<Sample>());
        } else if (frame->kind == Frame::Kind::observation) {
            deadline_.start(timeout_seconds_);
            emit observed(frame->as<Observation>());
        } else if (frame->kind == Frame::Kind::preview) {
            emit previewed(decode_preview(frame->body));
        } else if (frame->kind == Frame::Kind::parcel) {
            emit posted(Parcel::of(std::move(*frame)));
        } else if (frame->kind == Frame::Kind::reply) {
            read_prints();
            answer(frame->as<Reply>());
        } else {
            abandon(Status::crashed, "the worker sent nonsense");
        }
    }
}

void Worker::read_prints() {
    static const QRegularExpression compiler_chatter(R"(^\d+ warnings? generated\.$)");
    constexpr qsizetype kept_lines = 40;
    constexpr qsizetype longest_line = 1 << 16;
    printing_ += process_->readAllStandardError();
    const bool hold_last = process_->state() != QProcess::NotRunning && printing_.size() < longest_line;
    const QByteArray lines = printing_.left(hold_last ? printing_.lastIndexOf('\n') + 1 : printing_.size());
    printing_.remove(0, lines.size());
    for (const QString& line : QString::fromUtf8(lines).split('\n', Qt::SkipEmptyParts)) {
        if (compiler_chatter.match(line).hasMatch())
            continue;
        last_prints_.append(line);
        if (last_prints_.size() > kept_lines)
            last_prints_.removeFirst();
        emit printed(line);
    }
}

void Worker::ended(int code, QProcess::ExitStatus status) {
    read_prints();
    // After a crash, Qt gives the signal as the exit code.
    abandon(Status::crashed, status == QProcess::CrashExit
                                 ? QString("the worker died of signal %1 (%2)").arg(code).arg(strsignal(code))
                                 : QString("the worker exited with status %1").arg(code));
}

void Worker::abandon(Status status, const QString& message) {
    retire();
    if (!request_)
        return;
    Reply reply{case_.row};
    reply.row.fail(status, phase_.isEmpty() ? message : message + ", while " + phase_);
    answer(std::move(reply));
}

void Worker::answer(Reply reply) {
    deadline_.stop();
    patience_.stop();
    request_.reset();
    if (is_failure(reply.row.status) && !reply.bad_input) {
        reply.row.log = (QStringList(reply.row.log) + last_prints_).join('\n').trimmed();
        retire(); // a failure may have damaged the driver's state
    }
    emit answered(reply);
}

} // namespace ridgeline
