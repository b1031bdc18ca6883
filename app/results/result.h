#pragma once

#include "app/results/reading.h"
#include "sdk/base/note.h"
#include "sdk/base/parameter.h"
#include "sdk/base/stage.h"

namespace ridgeline {

/// The version of the CSV and JSON layout.
constexpr int result_format = 1;

enum class Status { error, ok, unsupported, wrong, crashed, timeout, cancelled };

template <>
struct json::Names<Status> {
    static constexpr std::array names{"error", "ok", "unsupported", "wrong", "crashed", "timeout", "cancelled"};
};

constexpr bool is_failure(Status status) {
    return status != Status::ok && status != Status::unsupported && status != Status::cancelled;
}

constexpr QLatin1StringView shared_device_note("another Ridgeline process used this device at the same time");

/// A variant that the tuner tried.
struct Trial {
    Settings variant;
    std::optional<double> value; ///< its best short run, in the row's unit: a guide, not a score
    QString failure;

    static void fields(auto& self, auto&& visit) {
        visit("variant", self.variant);
        visit("value", self.value);
        visit("failure", self.failure);
    }
};

/// A row's place on a curve.
struct Point {
    QString curve;
    QString axis;
    double x = 0;
    bool bytes = false;  ///< x is a size
    bool levels = false; ///< the curve's plateaus are the caches

    static void fields(auto& self, auto&& visit) {
        visit("curve", self.curve);
        visit("axis", self.axis);
        visit("x", self.x);
        visit("bytes", self.bytes);
        visit("levels", self.levels);
    }
};

/// When a sample was taken, in seconds.
struct SampleTime {
    double start = 0;
    double end = 0;
    quint64 iterations = 0;

    double seconds() const { return end - start; }
    double seconds_each() const { return seconds() / static_cast<double>(iterations); }

    static void fields(auto& self, auto&& visit) {
        visit("start", self.start);
        visit("end", self.end);
        visit("iterations", self.iterations);
    }
};

/// A small copy of a picture of the preview, for reports.
struct Thumbnail {
    QString title;
    QString png; ///< in base64

    static void fields(auto& self, auto&& visit) {
        visit("title", self.title);
        visit("png", self.png);
    }
};

/// One case on one device: a row of the CSV, and what JSON adds to it. docs/results.md describes each field.
struct Result {
    QString run_id;
    QString time;
    QString host;
    QString platform;
    QString device;
    QString device_id;
    QString driver;
    QString benchmark;
    int version = 0;
    QString label;
    Settings params;
    std::optional<double> value;
    QString unit;
    std::optional<double> low;
    std::optional<double> high;
    int samples = 0;
    std::optional<double> seconds;
    std::optional<double> check_error;
    Status status = Status::error;
    std::vector<Note> notes;
    std::vector<Stage> stages;
    QString bound;
    std::optional<double> roof_share;
    std::optional<double> peak;
    std::optional<double> peak_share;

    std::optional<Point> point;
    Settings swept; ///< the parameters that took several values in this run
    std::vector<double> sample_values;
    std::vector<SampleTime> sample_times; ///< one for each value, from the start of the run
    quint64 batch = 0;
    std::optional<double> tolerance;
    double flops = 0;
    double bytes = 0;
    Settings variant;
    std::vector<Trial> trials;
    QString log;
    std::vector<Thumbnail> thumbnails;
    std::optional<Preset> preset; ///< an older CSV does not say
    QString run_name;             ///< from a CSV, whose rows may be of several runs; otherwise the record has it
    QString kernels;              ///< "native" or "portable"; empty where none ran, and in an older file

    // From the sensors, while it was sampled.
    std::optional<double> watts;
    std::optional<double> per_watt;
    std::optional<double> celsius;
    std::optional<double> clock_mhz;
    QString throttle;              ///< "power;thermal"
    std::vector<Reading> readings; ///< their times are as those of the samples

    /// Half the interval, as a share of the value.
    double spread() const { return value && low && high ? (*high - *low) / 2 / *value : 0; }

    /// The notes in one line.
    QString message() const {
        QStringList texts;
        for (const Note& note : notes)
            texts.append(note.text);
        return texts.join("; ");
    }

    /// For an older file, which has only that line, or one in which it was edited. The status must be set.
    void adopt_message(const QString& line) {
        if (!line.isEmpty() && line != message())
            notes = {{status == Status::ok ? Severity::warning : Severity::error, line}};
    }

    /// Ends the case without a score.
    void fail(Status outcome, const QString& cause) {
        status = outcome;
        notes.insert(notes.begin(), {Severity::error, cause});
    }

    /// The case with what was swept: "slices size=512".
    QString title() const { return swept.isEmpty() ? label : label + ' ' + to_text(swept).replace(';', ' '); }

    /// The same without a point's place on its curve: "latency".
    QString curve_title() const { return point ? point->curve + title().mid(label.size()) : title(); }

    static void fields(auto& self, auto&& visit) {
        visit("run_id", self.run_id);
        visit("time", self.time);
        visit("host", self.host);
        visit("platform", self.platform);
        visit("device", self.device);
        visit("device_id", self.device_id);
        visit("driver", self.driver);
        visit("benchmark", self.benchmark);
        visit("version", self.version);
        visit("case", self.label);
        visit("params", self.params);
        visit("value", self.value);
        visit("unit", self.unit);
        visit("low", self.low);
        visit("high", self.high);
        visit("samples", self.samples);
        visit("seconds", self.seconds);
        visit("check_error", self.check_error);
        visit("status", self.status);
        visit("notes", self.notes);
        QString line = self.message();
        visit("message", line);
        if constexpr (requires { self.adopt_message(line); })
            self.adopt_message(line);
        visit("stages", self.stages);
        visit("bound", self.bound);
        visit("roof_share", self.roof_share);
        visit("peak", self.peak);
        visit("peak_share", self.peak_share);
        visit("point", self.point);
        visit("swept", self.swept);
        visit("sample_values", self.sample_values);
        visit("sample_times", self.sample_times);
        visit("batch", self.batch);
        visit("tolerance", self.tolerance);
        visit("flops", self.flops);
        visit("bytes", self.bytes);
        visit("variant", self.variant);
        visit("trials", self.trials);
        visit("log", self.log);
        visit("thumbnails", self.thumbnails);
        visit("preset", self.preset);
        visit("kernels", self.kernels);
        visit("watts", self.watts);
        visit("per_watt", self.per_watt);
        visit("celsius", self.celsius);
        visit("clock_mhz", self.clock_mhz);
        visit("throttle", self.throttle);
        visit("readings", self.readings);
    }
};

} // namespace ridgeline
