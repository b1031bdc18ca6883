#include "ui/models/trend.h"

#include "app/compare/figures.h"
#include "app/results/history_index.h"
#include "sdk/base/error.h"

namespace ridgeline {
namespace {

QString device_of(const Result& row) {
    return row.host + '/' + row.device_id;
}

/// None of a run that was deleted or damaged after it was listed; the library's next scan deals with that.
std::vector<Result> scores_if_readable(const QString& path, const Result& like) {
    try {
        return stored_scores(path, like);
    } catch (const InputError&) {
        return {};
    }
}

} // namespace

Trend::Trend() {
    reader_.setMaxThreadCount(1);
}

Trend::~Trend() {
    cancel();
    reader_.waitForDone();
}

void Trend::follow(const RunLibrary& library, const RunLibrary::Run& run, const Result& shown) {
    // As many of the run's devices as a chart can tell apart.
    QStringList devices;
    for (const BriefRow& first : run.summary.first_rows)
        if (devices.size() < qsizetype{Standings::few})
            devices.append(device_of(first.row));
    const auto followed = [devices](const Result& row) { return devices.contains(device_of(row)); };

    RunRecord gathered{.devices = run.summary.outline().devices};
    QStringList paths;
    for (const RunLibrary::Run& other : library.runs()) {
        if (other.held)
            std::ranges::copy_if(scores_of(other, shown), std::back_inserter(gathered.results), followed);
        else if (std::ranges::any_of(other.summary.first_rows, followed, &BriefRow::row))
            paths.append(other.path);
    }
    reader_.start([this, request = ++request_, gathered, paths, shown, followed]() mutable {
        for (const QString& path : std::as_const(paths)) {
            if (request != request_)
                return;
            std::ranges::copy_if(scores_if_readable(path, shown), std::back_inserter(gathered.results), followed);
        }
        const auto deliver = [this, request, gathered = std::move(gathered), shown] {
            if (request == request_)
                emit found(trend_figure(contenders_of(gathered, {}), shown));
        };
        QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    });
}

std::vector<Result> scores_of(const RunLibrary::Run& run, const std::optional<Result>& like) {
    return run.held ? scores_among(run.held->results, like) : stored_scores(run.path, like);
}

std::vector<Result> cases_of(const RunLibrary::Run& run) {
    std::vector<Result> cases;
    QSet<QString> offered;
    for (Result& row : scores_of(run)) {
        if (const QString name = case_name(row); !offered.contains(name)) {
            offered.insert(name);
            cases.push_back(std::move(row));
        }
    }
    return cases;
}

} // namespace ridgeline
