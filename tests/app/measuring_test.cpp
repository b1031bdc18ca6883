// The tuner and the sampler, on a subject whose clock is made up.

#include "app/worker/sampler.h"
#include "app/worker/tuner.h"
#include "tests/support/program.h"

#include <QTest>

using namespace ridgeline;

namespace {

class FakeSubject final : public Subject, public Job {
public:
    std::function<double(const Variant&)> seconds = [](const Variant&) { return 1e-3; };
    std::function<bool(const Variant&)> right = [](const Variant&) { return true; };
    double overhead = 0;

    Job& job() override { return *this; }
    Axes axes() const override { return {{"A", {1, 2, 3}}, {"B", {1, 2, 3}}}; }
    void build(const Variant& variant) override { variant_ = variant; }
    double time(std::size_t iterations) override {
        return overhead + static_cast<double>(iterations) * seconds(variant_);
    }
    Work work() const override { return {1}; }
    Check check() override { return {right(variant_) ? 0.0 : 1.0, 0}; }

private:
    Variant variant_;
};

Tuning tuned(FakeSubject& subject) {
    return tune(subject, Unit("items/s"), Task({}));
}

double faster_when_larger(const Variant& variant) {
    return 1e-3 / (variant.integer("A") * variant.integer("B"));
}

std::size_t sample_count(FakeSubject& subject, Preset preset) {
    return take_samples(subject, 1, SamplingRules::of(preset, false), [](double, double) {}).size();
}

} // namespace

class MeasuringTest : public QObject {
    Q_OBJECT

private slots:
    void the_tuner_finds_the_fastest_without_trying_all() {
        FakeSubject subject;
        subject.seconds = faster_when_larger;
        const Tuning tuning = tuned(subject);
        QCOMPARE(to_text(tuning.variant), "A=3;B=3");
        QCOMPARE_LT(tuning.trials.size(), 9U);
        QCOMPARE(failed_variants_note(tuning), "");
    }

    void the_tuner_passes_over_a_faster_variant_that_is_wrong() {
        FakeSubject subject;
        subject.seconds = faster_when_larger;
        subject.right = [](const Variant& variant) { return variant.integer("A") != 3; };
        const Tuning tuning = tuned(subject);
        QCOMPARE(to_text(tuning.variant), "A=2;B=3");
        VERIFY_CONTAINS(failed_variants_note(tuning), "A=3 B=1 (wrong)");
    }

    void the_tuner_passes_quietly_over_what_the_device_cannot_run() {
        FakeSubject subject;
        subject.seconds = [](const Variant& variant) {
            return variant.integer("A") == 1 ? throw Unsupported("too wide") : faster_when_larger(variant);
        };
        const Tuning tuning = tuned(subject);
        QCOMPARE(to_text(tuning.variant), "A=3;B=3");
        QCOMPARE(failed_variants_note(tuning), "");
    }

    void the_tuner_reports_wrong_when_no_variant_is_right() {
        FakeSubject subject;
        subject.right = [](const Variant&) { return false; };
        QVERIFY_THROWS_EXCEPTION(WrongResult, tuned(subject));
    }

    void a_sample_dwarfs_the_timers_cost() {
        FakeSubject subject;
        subject.seconds = [](const Variant&) { return 1e-4; };
        subject.overhead = 1e-3;
        QCOMPARE_GE(subject.time(warm_up(subject, {})), 200 * subject.overhead);
    }

    void warming_up_ends_when_the_driver_takes_no_time() {
        FakeSubject subject;
        subject.seconds = [](const Variant&) { return 0.0; };
        QCOMPARE(warm_up(subject, {}), 65536U);
    }

    void slow_work_still_gets_the_least_number_of_samples() {
        FakeSubject subject;
        subject.seconds = [](const Variant&) { return 60.0; };
        QCOMPARE(sample_count(subject, Preset::standard), 10U);
        QCOMPARE(sample_count(subject, Preset::quick), 6U);
    }

    void steady_work_stops_early_and_noisy_work_at_the_budget() {
        FakeSubject subject;
        subject.seconds = [](const Variant&) { return 1.0 / 32; };
        QCOMPARE(sample_count(subject, Preset::standard), 13U);
        subject.seconds = [turn = 0](const Variant&) mutable { return (++turn % 2 == 0 ? 3.0 : 1.0) / 64; };
        QCOMPARE(sample_count(subject, Preset::standard), 24U);
    }
};

QTEST_GUILESS_MAIN(MeasuringTest)
#include "measuring_test.moc"
