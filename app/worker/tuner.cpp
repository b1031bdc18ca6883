#include "app/worker/tuner.h"

namespace ridgeline {
namespace {

constexpr const char* unsupported_prefix = "unsupported: ";

/// The best of a few short runs: disturbances only ever slow one down.
double best_iteration_seconds(Subject& subject) {
    constexpr double run_seconds = 0.01;
    constexpr double total_seconds = 0.06;
    subject.time(1);
    double best = subject.time(1);
    const auto batch = static_cast<std::size_t>(std::clamp(run_seconds / std::max(best, 1e-9), 1.0, 1000.0));
    double spent = best;
    for (int run = 0; run < 6 && spent < total_seconds; ++run) {
        const double seconds = subject.time(batch);
        spent += seconds;
        best = std::min(best, seconds / static_cast<double>(batch));
    }
    return best;
}

bool offers(const Axes& axes, const QString& name, const QString& value) {
    const auto axis = std::ranges::find(axes, name, &Axis::name);
    return axis != axes.end() && std::ranges::count(axis->values, value, &Defines::Value::text) > 0;
}

class Search {
public:
    Search(Subject& subject, const Unit& unit) : subject_(subject), unit_(unit) {}

    bool tried(const Settings& variant) const {
        return std::ranges::find(entries_, variant, &Entry::variant) != entries_.end();
    }

    /// Times a variant, and checks it if it would take the lead.
    void consider(const Settings& variant) {
        if (!tried(variant))
            entries_.push_back({variant});
        Entry& entry = *std::ranges::find(entries_, variant, &Entry::variant);
        try {
            subject_.build(to_variant(variant));
            subject_.poison();
            entry.rate = std::max(entry.rate, subject_.job().work().amount / best_iteration_seconds(subject_));
            if (const Entry* ahead = leader(); entry.checked || (ahead != nullptr && entry.rate <= ahead->rate))
                return;
            if (const Check check = subject_.job().check(); !check.passed())
                throw WrongResult(check.verdict());
            entry.checked = true;
        } catch (const LostWork&) {
            throw;
        } catch (const WrongResult& failure) {
            entry = {variant, 0, false, "wrong: " + failure.message()};
            failure_ = std::current_exception();
        } catch (const Unsupported& failure) {
            entry = {variant, 0, false, unsupported_prefix + failure.message()};
            failure_ = failure_ ? failure_ : std::current_exception();
        } catch (const std::exception& failure) {
            entry = {variant, 0, false, "error: " + describe(failure).section('\n', 0, 0)};
            failure_ = failure_ ? failure_ : std::current_exception();
        }
    }

    /// The variants close enough to the lead for noise to have ranked them.
    std::vector<Settings> contenders() const {
        std::vector<Entry> ranked = entries_;
        std::ranges::sort(ranked, std::greater(), &Entry::rate);
        std::vector<Settings> close;
        for (const Entry& entry : ranked)
            if (close.size() < 3 && entry.rate > 0.5 * ranked.front().rate)
                close.push_back(entry.variant);
        return close.size() > 1 ? close : std::vector<Settings>();
    }

    std::optional<Settings> best() const {
        return leader() != nullptr ? std::optional(leader()->variant) : std::nullopt;
    }

    Tuning conclude() const {
        if (leader() == nullptr)
            std::rethrow_exception(failure_);
        Tuning tuning{leader()->variant, {}};
        for (const Entry& entry : entries_)
            tuning.trials.push_back({entry.variant,
                                     entry.rate > 0 ? std::optional(unit_.score(entry.rate, 1)) : std::nullopt,
                                     entry.failure});
        return tuning;
    }

private:
    struct Entry {
        Settings variant;
        double rate = 0;
        bool checked = false;
        QString failure;
    };

    const Entry* leader() const {
        const Entry* found = nullptr;
        for (const Entry& entry : entries_)
            if (entry.checked && (found == nullptr || entry.rate > found->rate))
                found = &entry;
        return found;
    }

    Subject& subject_;
    Unit unit_;
    std::vector<Entry> entries_;
    std::exception_ptr failure_;
};

} // namespace

Variant to_variant(const Settings& values) {
    Variant variant;
    for (const auto [name, value] : values.asKeyValueRange())
        variant.set(name, value);
    return variant;
}

Settings starting_variant(const Axes& axes, const Settings& preferred) {
    Settings start = usual_variant(axes).values();
    for (const auto [name, value] : preferred.asKeyValueRange())
        if (offers(axes, name, value))
            start[name] = value;
    return start;
}

Tuning tune(Subject& subject, const Unit& unit, const Task& task, const Settings& from) {
    constexpr int rounds = 2;
    const Axes axes = subject.axes();
    const Settings start = starting_variant(axes, from);
    Search search(subject, unit);
    search.consider(start);
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t index = 0; index < axes.size(); ++index) {
            task.progress("tuning", (round + static_cast<double>(index) / static_cast<double>(axes.size())) / rounds);
            Settings variant = search.best().value_or(start);
            for (const Defines::Value& value : axes[index].values) {
                variant[axes[index].name] = value.text;
                if (!search.tried(variant))
                    search.consider(variant);
            }
        }
    }
    // The choice is kept for later runs, so a busy moment must not decide it.
    const Stopwatch playoff;
    for (int round = 0; round < 3 && playoff.seconds() < 0.5; ++round)
        for (const Settings& contender : search.contenders())
            search.consider(contender);
    return search.conclude();
}

std::optional<Tuning> confirm(const Trial& known, Subject& subject, const Unit& unit) {
    constexpr double close_enough = 0.97;
    const Axes axes = subject.axes();
    Settings variant = starting_variant(axes);
    for (const auto [name, value] : known.variant.asKeyValueRange()) {
        if (!offers(axes, name, value))
            return std::nullopt;
        variant[name] = value;
    }
    const auto unsearched = [&](const Axis& axis) {
        return axis.values.size() > 1 && !known.variant.contains(axis.name);
    };
    if (known.value && std::ranges::any_of(axes, unsearched))
        return std::nullopt;
    Search search(subject, unit);
    search.consider(variant);
    if (!search.best())
        return std::nullopt;
    const Tuning tuning = search.conclude();
    const double value = tuning.trials.front().value.value_or(0);
    const double ratio = value / known.value.value_or(value);
    return (unit.higher_is_better() ? ratio : 1 / ratio) >= close_enough ? std::optional(tuning) : std::nullopt;
}

void adopt(const Tuning& tuning, Subject& subject, Task& task, Result& row) {
    row.variant = tuning.variant;
    row.trials = tuning.trials;
    if (const QString note = failed_variants_note(tuning); !note.isEmpty())
        task.note(note);
    subject.build(to_variant(tuning.variant));
}

QString failed_variants_note(const Tuning& tuning) {
    QStringList failed;
    for (const Trial& trial : tuning.trials)
        if (!trial.failure.isEmpty() && !trial.failure.startsWith(unsupported_prefix))
            failed.append(
                QString("%1 (%2)").arg(to_text(trial.variant).replace(';', ' '), trial.failure.section(':', 0, 0)));
    return failed.isEmpty() ? QString() : "variants that failed were passed over: " + failed.join(", ");
}

} // namespace ridgeline
