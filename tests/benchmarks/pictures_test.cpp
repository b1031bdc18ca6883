// mandelbrot, galaxy and raytrace, in this process, on the first device.

#include "app/runner/catalog.h"
#include "benchmarks/galaxy/pipeline.h"
#include "benchmarks/mandelbrot/reference.h"
#include "benchmarks/raytrace/reference.h"
#include "sdk/benchmark.h"
#include "sdk/compute/discovery.h"
#include "tests/support/program.h"

#include <QPluginLoader>
#include <QTest>

using namespace ridgeline;
using namespace ridgeline::test;

namespace {

Variant first_variant(const Axes& axes) {
    Variant variant;
    for (const Axis& axis : axes)
        variant.set(axis.name, axis.values.front());
    return variant;
}

/// The first case's settings, with `changes` as "name=value;name=value".
Settings settings_of(const Plugin& plugin, const QString& changes) {
    Settings settings;
    for (const Parameter& parameter : plugin.manifest.parameters)
        settings[parameter.name] = parameter.default_for(Preset::quick);
    settings.insert(plugin.manifest.cases.front().with);
    settings.insert(parse_pairs(changes));
    return settings;
}

/// A plugin's job, driven as the worker drives it.
struct Driven {
    Driven(const Plugin& plugin, const QString& changes, const DeviceInfo& info, const cl::Context& context)
        : task(settings_of(plugin, changes)), device(info, context, task),
          job(qobject_cast<Benchmark*>(QPluginLoader(plugin.path).instance())->on_device(device, task)) {
        job->build(first_variant(job->axes()));
        iterate();
    }

    void iterate() {
        device.poison();
        job->poison();
        job->enqueue(device.queue());
        device.queue().finish();
    }

    std::vector<float> picture() const { return job->preview().at(0).values; }

    Task task;
    Device device;
    std::unique_ptr<DeviceJob> job;
};

const mandelbrot::View spirals{{-0.743643, 0.131826}, 0.0006, 48, 27, 2048};
const mandelbrot::View interior{{-0.38993, 0.58585}, 0.001, 16, 9, 2048};

double energy_of(const galaxy::Bodies& bodies, double softening) {
    double energy = 0;
    for (std::size_t first = 0; first < bodies.size(); ++first) {
        const galaxy::Body& body = bodies[first];
        for (const double speed : body.velocity)
            energy += body.mass * speed * speed / 2;
        for (std::size_t second = 0; second < first; ++second) {
            double square = softening * softening;
            for (std::size_t axis = 0; axis < 3; ++axis)
                square += std::pow(double{body.position[axis]} - bodies[second].position[axis], 2);
            energy -= double{body.mass} * bodies[second].mass / std::sqrt(square);
        }
    }
    return energy;
}

double momentum_of(const galaxy::Bodies& bodies) {
    std::array<double, 3> sum{};
    for (const galaxy::Body& body : bodies)
        for (std::size_t axis = 0; axis < 3; ++axis)
            sum[axis] += double{body.mass} * body.velocity[axis];
    return std::hypot(sum[0], sum[1], sum[2]);
}

raytrace::Shot small_shot() {
    raytrace::Shot shot{48, 27, 2, 5, 1};
    shot.aim(8, 11, 14);
    return shot;
}

} // namespace

class PicturesTest : public QObject {
    Q_OBJECT

    Catalog catalog_ = Catalog::installed();
    DeviceInfo info_ = discover_devices().at(0);
    cl::Context context_{find_device(info_)};

    Driven drive(const QString& plugin, const QString& changes) const {
        return {catalog_.find(plugin), changes, info_, context_};
    }

private slots:
    void mandelbrot_counts_the_iterations_done_data() {
        QTest::addColumn<QString>("settings");
        QTest::addColumn<double>("iterations");
        QTest::newRow("1, 2, 5, 26") << "center-x=1;center-y=0;width=1;height=1" << 4.0;
        QTest::newRow("escapes at the limit") << "center-x=1;center-y=0;width=1;height=1;limit=4" << 4.0;
        QTest::newRow("inside") << "center-x=0;center-y=0;width=13;height=7;limit=77" << 13.0 * 7 * 77;
        QTest::newRow("several launches") << "center-x=0;center-y=0;width=101;height=53;limit=100000" << 5353e5;
    }
    void mandelbrot_counts_the_iterations_done() {
        QFETCH(QString, settings);
        QFETCH(double, iterations);
        const Driven run = drive("mandelbrot", settings);
        QCOMPARE(run.job->work().amount, iterations);
        QCOMPARE(run.job->work().flops, 8 * iterations);
        QVERIFY(run.job->check().passed());
    }

    void mandelbrot_has_the_imaginary_axis_pointing_up() {
        // The pixels are i, which never escapes, and 2i.
        const auto escapes = mandelbrot::escapes_on_host({{0, 1.5}, 1, 1, 2, 50});
        QCOMPARE(escapes.at(0).count, 3);
        QCOMPARE(escapes.at(1).count, -50);
    }

    void mandelbrot_check_rejects_subtle_faults() {
        using namespace mandelbrot;
        const Reference reference(spirals);
        QVERIFY(reference.check(escapes_on_host(spirals)).passed());

        View shifted = spirals;
        shifted.center += spirals.pixel_size() / 10;
        QVERIFY(!reference.check(escapes_on_host(shifted)).passed());

        std::vector<Escape> banded = escapes_on_host(spirals);
        for (Escape& escape : banded)
            escape.end = std::round(escape.end * 8) / 8;
        QVERIFY(!reference.check(banded).passed());

        View precise = spirals;
        precise.fp64 = true;
        QVERIFY(Reference(precise).check(escapes_on_host(precise)).passed());
        QVERIFY(!Reference(precise).check(escapes_on_host(spirals)).passed());
    }

    void mandelbrot_check_notices_iterations_skipped_inside_the_set() {
        using namespace mandelbrot;
        const Reference reference(interior);
        for (const int skipped : {0, 1, 16, 64, 1024}) {
            View lazy = interior;
            lazy.limit -= skipped;
            std::vector<Escape> escapes = escapes_on_host(lazy);
            for (Escape& escape : escapes) {
                QCOMPARE(escape.count, -lazy.limit);
                escape.count = static_cast<float>(-interior.limit);
            }
            QCOMPARE(reference.check(escapes).passed(), skipped == 0);
        }
    }

    void mandelbrot_says_when_fp32_cannot_resolve_the_view() {
        QCOMPARE(drive("mandelbrot", "width=32;height=8").task.notes(), QStringList());
        const Driven deep = drive("mandelbrot", "width=32;height=8;scale=1e-7");
        VERIFY_CONTAINS(deep.task.notes().join(' '), "fp32 can no longer resolve");
        QVERIFY(deep.job->check().passed());
    }

    void galaxy_check_rejects_subtle_faults() {
        using namespace galaxy;
        const Leapfrog leapfrog{0.04F, 0.3F};
        const Bodies bodies = encounter(1000, 20);
        const Reference reference(bodies, leapfrog);
        QVERIFY(reference.check(step_on_host(bodies, leapfrog)).passed());
        QVERIFY(!reference.check(step_on_host(bodies, {0.04F, 0.3001F})).passed());
        QVERIFY(!reference.check(step_on_host(bodies, {0.04001F, 0.3F})).passed());

        Bodies one_left_out = bodies;
        one_left_out[500].mass = 0;
        Outcome outcome = step_on_host(one_left_out, leapfrog);
        outcome.bodies[500].mass = bodies[500].mass;
        QVERIFY(!reference.check(outcome).passed());
        QVERIFY(!check_balance(outcome).passed());

        outcome = step_on_host(bodies, leapfrog);
        outcome.bodies[77].velocity = bodies[77].velocity;
        QVERIFY(!reference.check(outcome).passed());
    }

    void galaxy_is_right_over_several_slices_and_launches() {
        DeviceInfo one_unit = info_;
        one_unit.compute_units = 1;
        QVERIFY(Driven(catalog_.find("galaxy"), "bodies=12007;start=1", one_unit, context_).job->check().passed());
        QVERIFY(drive("galaxy", "bodies=71").job->check().passed());
    }

    // Through the close passage. Leapfrog's energy error is of second order, at most about (omega step)^2 / 12 of the
    // energy of the fastest orbits, and does not grow. Momentum changes by rounding alone.
    void galaxy_keeps_energy_and_momentum() {
        using namespace galaxy;
        const Bodies start = encounter(300, 6);
        Task task({});
        Device device(info_, context_, task);
        Pipeline pipeline(device, start);
        pipeline.build(first_variant(pipeline.axes()));
        const double energy = energy_of(start, 0.3);
        const auto worst_drift = [&](float step, int steps) {
            pipeline.before().write(start);
            double worst = 0;
            for (int done = 1; done <= steps; ++done) {
                pipeline.enqueue(device.queue(), {step, 0.3F});
                pipeline.move_on();
                if (done % (steps / 20) == 0)
                    worst = std::max(worst, std::abs(energy_of(pipeline.before().download(), 0.3) / energy - 1));
            }
            return worst;
        };
        const double coarse = worst_drift(0.08F, 200);
        const double fine = worst_drift(0.04F, 400);
        QCOMPARE_LT(fine, 5e-4);
        QCOMPARE_GT(coarse / fine, 3.0);
        const Bodies end = pipeline.before().download();
        QCOMPARE_LT(momentum_of(end), 2.2 * 400 * 0x1p-24); // a rounding a step, of a mass of 2.2 at speeds under 1
        QCOMPARE_GT(std::abs(end.back().position[1] - start.back().position[1]), 1.0F);
    }

    void galaxy_plays_and_still_passes_its_check() {
        Driven run = drive("galaxy", "bodies=200");
        const std::vector<float> first = run.picture();
        run.iterate();
        QVERIFY(run.picture() == first);

        QStringList captions;
        run.job->animate([&](const Preview& frame) { captions.append(frame.at(0).caption); });
        QVERIFY(!captions.isEmpty() && captions.removeDuplicates() == 0);
        run.iterate();
        QVERIFY(run.picture() == first);

        QVERIFY(run.job->check().passed());
        run.job->advance([&] { run.iterate(); });
        QVERIFY(run.picture() != first);
        QVERIFY(run.job->check().passed());
    }

    void raytrace_counts_the_rays_traced() {
        // Straight down on bare ground, with no bounce: a camera ray and a shadow ray.
        const QString settings = "spheres=1;width=1;height=1;samples=1;pitch=90;distance=100;bounces=0";
        QCOMPARE(drive("raytrace", settings).job->work().amount, 2);
        const Driven run = drive("raytrace", "spheres=500;width=48;height=27");
        double rays = 0;
        for (const raytrace::Pixel& pixel : raytrace::render_on_host(raytrace::Scene(500, 1), small_shot()))
            rays += pixel.rays;
        QCOMPARE_LT(std::abs(run.job->work().amount / rays - 1), 0.005);
    }

    void raytrace_is_right_over_several_launches() {
        DeviceInfo one_unit = info_;
        one_unit.compute_units = 1;
        const Driven run(catalog_.find("raytrace"), "spheres=500;width=211;height=113;samples=3", one_unit, context_);
        QVERIFY(run.job->check().passed());
    }

    // The kernel passes through glass, and leaves a surface, without looking for other spheres.
    void raytrace_spheres_keep_clear_of_each_other() {
        const std::vector<raytrace::Sphere> spheres = raytrace::Scene(3000, 5).spheres;
        double gap = INFINITY;
        for (std::size_t first = 0; first < spheres.size(); ++first) {
            QVERIFY(spheres[first].center.y >= spheres[first].radius);
            for (std::size_t second = 0; second < first; ++second)
                gap = std::min(gap, length(spheres[first].center - spheres[second].center) - spheres[first].radius -
                                        spheres[second].radius);
        }
        QCOMPARE_GT(gap, 0.0);
    }

    void raytrace_check_rejects_subtle_faults() {
        using namespace raytrace;
        const Scene scene(2000, 1);
        const Shot shot = small_shot();
        const Reference reference(scene, shot);
        QVERIFY(reference.check(render_on_host(scene, shot)).passed());

        Shot shallow = shot;
        shallow.bounces = 4;
        QVERIFY(!reference.check(render_on_host(scene, shallow)).passed());

        Shot shifted = shot;
        shifted.corner = shot.corner + shot.right * 0.002;
        QVERIFY(!reference.check(render_on_host(scene, shifted)).passed());

        Scene tinted = scene;
        tinted.spheres[0].colour = scene.spheres[0].colour * 0.998;
        QVERIFY(!reference.check(render_on_host(tinted, shot)).passed());

        std::vector<Pixel> overcounted = render_on_host(scene, shot);
        for (std::size_t index = 0; index < overcounted.size(); index += 100)
            ++overcounted[index].rays;
        QVERIFY(!reference.check(overcounted).passed());

        Scene clipped = scene;
        clipped.nodes[1].box.high.y -= 0.001;
        QVERIFY(hierarchy_is_sound(scene) && !hierarchy_is_sound(clipped));
    }

    void an_adjusted_job_equals_a_new_one_data() {
        QTest::addColumn<QString>("plugin");
        QTest::addColumn<QString>("settings");
        QTest::addColumn<QString>("cheap");
        QTest::addColumn<QString>("costly");
        QTest::newRow("mandelbrot") << "mandelbrot"
                                    << "width=40;height=30"
                                    << "center-x=-0.7435;center-y=0.132;scale=0.002;limit=99"
                                    << "width";
        QTest::newRow("galaxy") << "galaxy"
                                << "bodies=200"
                                << "step=0.1;softening=0.5;yaw=10;pitch=20"
                                << "start";
        QTest::newRow("raytrace") << "raytrace"
                                  << "spheres=99;width=20;height=12"
                                  << "samples=3;bounces=1;yaw=100;pitch=40;distance=9"
                                  << "spheres";
    }
    void an_adjusted_job_equals_a_new_one() {
        QFETCH(QString, plugin);
        QFETCH(QString, settings);
        QFETCH(QString, cheap);
        QFETCH(QString, costly);
        Driven run = drive(plugin, settings);
        const Row changes = parse_pairs(cheap);
        for (const QString& name : changes.keys()) {
            const std::vector<float> before = run.picture();
            run.task.change(name, changes[name]);
            QVERIFY2(run.job->adjust(name), qPrintable(name));
            run.iterate();
            QVERIFY2(run.picture() != before && run.job->check().passed(), qPrintable(name));
        }
        QVERIFY(run.picture() == drive(plugin, settings + ';' + cheap).picture());
        run.task.change(costly, "17");
        QVERIFY(!run.job->adjust(costly));
    }
};

QTEST_GUILESS_MAIN(PicturesTest)
#include "pictures_test.moc"
