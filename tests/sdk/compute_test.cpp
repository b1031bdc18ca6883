// The OpenCL layer and the FFTs, in this process, on the first device.

#include "sdk/base/cache.h"
#include "sdk/benchmark.h"
#include "sdk/compute/discovery.h"
#include "sdk/compute/noise.h"
#include "sdk/compute/program.h"
#include "sdk/fft/plan.h"
#include "tests/support/program.h"

#include <QTest>

#include <numbers>

using namespace ridgeline;
using namespace ridgeline::test;

namespace {

std::vector<std::complex<double>> transform_by_definition(const std::vector<Complex>& input, const FftShape& shape) {
    const std::size_t plane = shape.width * shape.height;
    std::vector<std::complex<double>> output(input.size());
    for (std::size_t to = 0; to < input.size(); ++to) {
        for (std::size_t from = 0; from < plane; ++from) {
            const std::size_t down = to % plane / shape.width * (from / shape.width);
            const double turns =
                static_cast<double>(to % shape.width * (from % shape.width)) / static_cast<double>(shape.width) +
                static_cast<double>(down) / static_cast<double>(shape.height);
            output[to] += std::complex<double>(input[to - to % plane + from]) *
                          std::polar(1.0, 2 * std::numbers::pi * static_cast<int>(shape.direction) * turns);
        }
    }
    return output;
}

/// A right transform, after which one value is overwritten.
class SpoiledPlan final : public FftPlan {
public:
    SpoiledPlan(std::unique_ptr<FftPlan> plan, Buffer<Complex> buffer)
        : plan_(std::move(plan)), buffer_(std::move(buffer)) {}

    void enqueue(const cl::CommandQueue& queue) override {
        plan_->enqueue(queue);
        buffer_.write(std::vector<Complex>(1), buffer_.size() - 7);
    }

private:
    std::unique_ptr<FftPlan> plan_;
    Buffer<Complex> buffer_;
};

} // namespace

class ComputeTest : public QObject {
    Q_OBJECT

    DeviceInfo info_ = discover_devices().at(0);
    cl::Context context_{find_device(info_)};

private slots:
    void poison_reaches_outputs_and_spares_inputs() {
        Task task({});
        Device device(info_, context_, task);
        const auto input = device.upload(std::vector<float>{1, 2, 3});
        const auto output = device.output<float>(3);
        output.write(input.download());
        device.poison();
        QCOMPARE(input.download(), std::vector<float>({1, 2, 3}));
        QVERIFY(std::ranges::all_of(output.download(), [](float value) { return std::isnan(value); }));
    }

    void a_buffer_that_does_not_fit_is_unsupported() {
        Task task({});
        DeviceInfo small = info_;
        small.global_memory = 8192;
        small.largest_allocation = 4096;
        Device device(small, context_, task);
        QVERIFY_THROWS_EXCEPTION(Unsupported, device.input<char>(4097));
        auto first = device.input<char>(4096);
        QVERIFY_THROWS_EXCEPTION(Unsupported, device.input<char>(4096));
        first = {};
        QCOMPARE(device.input<char>(4096).size(), 4096U);
    }

    // Data that a memory bus could compress would beat its bandwidth.
    void noise_cannot_be_compressed() {
        std::vector<cl_uint> words(1U << 16U);
        Noise{1}.fill(words);
        const auto bytes = static_cast<qsizetype>(std::span(words).size_bytes());
        QCOMPARE_GE(qCompress(reinterpret_cast<const uchar*>(words.data()), bytes).size(), bytes);
    }

    void one_stray_word_shows_anywhere_in_long_noise() {
        Task task({});
        Device device(info_, context_, task);
        const Noise noise{7, 0x00ffffffU, 0x3f000000U};
        std::vector<cl_uint> words((1U << 23U) + 5);
        noise.fill(words);
        QVERIFY(compare_words(words, [&](std::size_t index) { return noise(index); }).passed());
        QVERIFY(compare_words(words, noise).passed());
        const Buffer<cl_uint> buffer = noise.on_device(device, words.size());
        QVERIFY(compare_words(buffer, noise).passed());

        double strays = 0;
        for (const std::size_t index : {0UL, (1UL << 20U) - 1, 1UL << 22U, words.size() - 1}) {
            words[index] ^= 1U;
            buffer.write(words);
            const double share = ++strays / static_cast<double>(words.size());
            QCOMPARE(compare_words(words, noise).error, share);
            QCOMPARE(compare_words(buffer, noise).error, share);
        }
    }

    void skipping_random_numbers_equals_drawing_them() {
        Random drawing(5);
        for (std::uint64_t drawn = 0; drawn < 100; ++drawn) {
            Random skipping(5);
            skipping.skip(drawn);
            QCOMPARE(skipping.bits(), drawing.bits());
        }
    }

    void a_build_failure_carries_the_drivers_log() {
        VERIFY_CONTAINS(thrown_by<Error>([&] { compile_program(context_, "kernel void k() { undeclared_thing; }"); }),
                        "undeclared_thing");
    }

    void a_cache_entry_belongs_to_one_driver() {
        DeviceInfo upgraded = info_;
        upgraded.driver += ".1";
        CacheEntry("test", info_, "key").store("content");
        QCOMPARE(CacheEntry("test", info_, "key").load().value_or(""), "content");
        QVERIFY(!CacheEntry("test", upgraded, "key").load());
        QVERIFY(!CacheEntry("test", info_, "other key").load());
    }

    // A library's own event covers only the last of its kernels.
    void a_stage_spans_all_of_its_commands() {
        Task task({});
        Device device(info_, context_, task);
        const auto buffer = device.output<cl_uint>(1U << 22U);
        Queue& queue = device.queue();
        cl::Event first;
        cl::Event last;
        const auto commands = [&] {
            queue.handle().enqueueFillBuffer(buffer.handle(), 1U, 0, buffer.bytes(), nullptr, &first);
            queue.handle().enqueueFillBuffer(buffer.handle(), 2U, 0, sizeof(cl_uint), nullptr, &last);
        };
        const std::vector<Stage> stages = queue.profile([&] { queue.stage("library", commands); }, task);
        QCOMPARE(stages.size(), 1U);
        const cl_ulong span =
            last.getProfilingInfo<CL_PROFILING_COMMAND_END>() - first.getProfilingInfo<CL_PROFILING_COMMAND_START>();
        QCOMPARE_GE(stages[0].seconds, static_cast<double>(span) * 1e-9);
    }

    void both_libraries_give_the_transform_data() {
        QTest::addColumn<QString>("library");
        QTest::addColumn<int>("width");
        QTest::addColumn<int>("height");
        QTest::addColumn<bool>("inverse");
        QTest::newRow("clFFT rows") << "clfft" << 30 << 1 << false;
        QTest::newRow("clFFT plane") << "clfft" << 16 << 6 << true;
        QTest::newRow("VkFFT large prime") << "vkfft" << 37 << 1 << false;
        QTest::newRow("VkFFT plane") << "vkfft" << 16 << 6 << true;
    }
    void both_libraries_give_the_transform() {
        QFETCH(QString, library);
        QFETCH(int, width);
        QFETCH(int, height);
        QFETCH(bool, inverse);
        const FftShape shape{std::size_t(width), std::size_t(height), 3,
                             inverse ? Direction::inverse : Direction::forward};
        Task task({{"fft", library}});
        Device device(info_, context_, task);
        const auto buffer = device.output<Complex>(shape.elements());
        Fft fft(device, buffer, shape);
        Random random(7);
        std::vector<Complex> input(shape.elements());
        for (Complex& value : input)
            value = std::polar(random.uniform(0, 1), random.uniform(0, 6));
        buffer.write(input);
        fft.enqueue(device.queue(), "fft");
        QCOMPARE_LT(compare(buffer.download(), transform_by_definition(input, shape), 0).error, 2e-6);
        QCOMPARE(task.resolved()["fft"], library);
    }

    void clfft_points_to_vkfft_for_a_large_prime() {
        Task task({{"fft", "clfft"}});
        Device device(info_, context_, task);
        VERIFY_CONTAINS(thrown_by<Unsupported>([&] { const Fft fft(device, device.output<Complex>(591), {591}); }),
                        "VkFFT can");
    }

    void the_self_test_notices_one_wrong_value() {
        Task task({});
        Device device(info_, context_, task);
        const FftShape shape{16, 6, 3, Direction::inverse};
        const auto buffer = device.output<Complex>(shape.elements());
        SpoiledPlan spoiled(plan_vkfft(device, buffer, shape, false), buffer);
        QVERIFY(!self_test(spoiled, device.queue(), buffer, shape).passed());
    }
};

QTEST_GUILESS_MAIN(ComputeTest)
#include "compute_test.moc"
