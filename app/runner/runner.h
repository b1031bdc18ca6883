#pragma once

#include "app/runner/device_queue.h"
#include "app/runner/early_builder.h"

namespace ridgeline {

/// Runs planned cases on devices, and tells its listeners what happens. It never blocks.
class Runner : public QObject {
    Q_OBJECT

public:
    static constexpr double default_timeout = 300;

    enum class Schedule {
        in_turn, ///< each benchmark on one device after another, so that none disturbs another's scores
        at_once, ///< every device goes through its cases at its own pace
    };

    explicit Runner(QObject* parent = nullptr);

    /// Has the plugins look at their input first, then measures. `timeout_seconds` is the deadline of one case, or 0
    /// for none.
    void start(const Plan& plan, const std::vector<DeviceInfo>& devices, double timeout_seconds,
               Schedule schedule = Schedule::in_turn);

    /// With these, a roof that a row needs and that no run has measured is measured first, without rows of its own.
    void set_roof_cases(Plan cases) { roof_cases_ = std::move(cases); }

    /// Lets a run use so many of the host's cores to build its kernels before it measures.
    void set_building_cores(std::size_t cores) { building_cores_ = cores; }

    /// What the runs that start from now on are called.
    void set_run_name(QString name) { run_name_ = std::move(name); }

    /// The cases that are under way get the status `cancelled`, and no other starts.
    void stop();

    /// The same for one device.
    void give_up(const QString& device_id);

    bool running() const { return running_; }
    const RunRecord& record() const { return ledger_.record(); }
    std::size_t planned_rows() const { return planned_rows_; }

signals:
    /// `row` has all but the outcome.
    void case_started(const ridgeline::Result& row);
    void progressed(const ridgeline::Progress& progress, const QString& device_id);
    void sampled(double value, const QString& device_id);
    void previewed(const ridgeline::Preview& preview, const QString& device_id);
    void printed(const QString& line);

    /// `row` is the record's last, and `preview` is the latest of its case.
    void case_finished(const ridgeline::Result& row, const ridgeline::Preview& preview);

    /// For each round of a case but the last. `place` reads "round 2 of 6"; `share` is the round's part of the case.
    void round_started(const ridgeline::Result& row, const QString& place);
    void round_finished(const ridgeline::Result& row, double share);

    /// A benchmark that was chosen only by the input's extension cannot read it. The others go on.
    void left_out(const QString& message);

    /// Bad input ended the run. `finished` follows.
    void refused(const QString& message);
    void finished();

private:
    void add_queue(const DeviceInfo& device, const Plan& plan);
    void validate_next();
    void take_validation(const Reply& reply);
    void build_next();
    void dispatch();
    void refuse(const QString& message);

    Worker validator_;
    EarlyBuilder builder_;
    std::size_t building_cores_ = 0;
    std::size_t built_devices_ = 0;
    Plan plan_;
    std::deque<PlannedCase> unvalidated_; ///< the first is with the validator
    QStringList refusals_;                ///< of the benchmarks that were left out
    QStringList given_up_;
    RunLedger ledger_;
    Plan roof_cases_;
    QString run_name_;
    std::deque<DeviceQueue> queues_;
    Schedule schedule_ = Schedule::in_turn;
    std::size_t turn_ = 0;
    std::size_t planned_rows_ = 0;
    double timeout_seconds_ = default_timeout;
    bool preparing_ = false;
    bool running_ = false;
};

} // namespace ridgeline
