#pragma once

#include "app/results/pending_file.h"
#include "app/results/run_record.h"
#include "app/runner/worker.h"

#include <deque>

namespace ridgeline {

/// Runs planned cases on devices, one after another, and tells its listeners what happens. It never blocks.
class Runner : public QObject {
    Q_OBJECT

public:
    static constexpr double default_timeout = 300;

    explicit Runner(QObject* parent = nullptr);

    /// Has the plugins look at their input first, then runs each benchmark on each device in turn.
    /// `timeout_seconds` is the deadline of one case, or 0 for none.
    void start(const std::vector<Request>& cases, const std::vector<DeviceInfo>& devices, double timeout_seconds);

    /// With these, a roof that a row needs and that no run has measured is measured first, without rows of its own.
    void set_roof_cases(std::vector<Request> cases) { roof_cases_ = std::move(cases); }

    /// The case that is under way gets the status `cancelled`, and no other starts.
    void stop();

    bool running() const { return running_; }
    const RunRecord& record() const { return record_; }
    std::size_t planned_rows() const { return planned_rows_; }

signals:
    /// `row` has all but the outcome.
    void case_started(const ridgeline::Result& row);
    void progressed(const ridgeline::Progress& progress);
    void sampled(double value);
    void previewed(const ridgeline::Preview& preview);
    void printed(const QString& line);
    void case_finished(const ridgeline::Result& row);

    /// For each round of a case but the last. `place` reads "round 2 of 6"; `share` is the round's part of the case.
    void round_started(const ridgeline::Result& row, const QString& place);
    void round_finished(const ridgeline::Result& row, double share);

    /// Bad input ended the run. `finished` follows.
    void refused(const QString& message);
    void finished();

private:
    void advance();
    void queue_missing_roof(const Request& request);
    void queue_next_round(Reply reply);
    void raise_roof(const Result& row);
    void record_row(Result row);
    Roof& roof_of(const DeviceInfo& device);
    void receive(Reply reply);
    void refuse(const QString& message);

    Worker worker_;
    RunRecord record_;
    std::deque<Request> waiting_;
    std::vector<Request> roof_cases_;
    QStringList sought_; ///< parts of roofs, by device, that this run has tried to measure
    Request current_;
    Preview preview_; ///< the current case's latest
    std::optional<PendingFile> output_;
    std::size_t planned_rows_ = 0;
    double timeout_seconds_ = default_timeout;
    bool running_ = false;
};

} // namespace ridgeline
