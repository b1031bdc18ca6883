// The operands and checks of `matrix` and `gemm`, and what a user sees of the two.

#include "app/results/result_reader.h"
#include "benchmarks/gemm/reference.h"
#include "benchmarks/matrix/step_pair.h"
#include "sdk/compute/retarget.h"
#include "tests/support/program.h"

#include <QFloat16>
#include <QTest>

using namespace ridgeline;
using namespace ridgeline::test;

namespace {

std::uint64_t bits_in(const QString& type, int value) {
    std::array<std::byte, 8> bytes{};
    MatrixType::named(type).encode(value, bytes.data());
    return std::bit_cast<std::uint64_t>(bytes);
}

/// Sums in the type's own precision, as a device does. Each operand first passes through `rounded`.
template <class Sum>
std::vector<Sum> product_of(const gemm::Problem& problem, const std::function<int(int)>& rounded = std::identity()) {
    std::vector<Sum> c(problem.m * problem.n);
    for (std::size_t index = 0; index < c.size(); ++index)
        for (std::size_t term = 0; term < problem.k; ++term)
            c[index] += static_cast<Sum>(rounded(problem.a(index / problem.n, term))) *
                        static_cast<Sum>(rounded(problem.b(term, index % problem.n)));
    return c;
}

template <class Sum>
bool passes(const gemm::Reference& reference, const std::vector<Sum>& c) {
    const auto read = [&](std::span<std::byte> bytes, std::size_t first) {
        std::ranges::copy(std::as_bytes(std::span(c)).subspan(first, bytes.size()), bytes.begin());
    };
    return reference.check(read).passed();
}

/// There are more elements than the reference samples.
template <class Sum>
void verify_notices_any_skipped_term(const MatrixType& type) {
    const gemm::Problem problem{type, 23, 41, 37};
    const gemm::Reference reference(problem);
    std::vector<Sum> c = product_of<Sum>(problem);
    QVERIFY(passes(reference, c));
    for (std::size_t index = 0; index < c.size(); ++index) {
        const std::size_t term = index % problem.k;
        const Sum right = c[index];
        c[index] -=
            static_cast<Sum>(problem.a(index / problem.n, term)) * static_cast<Sum>(problem.b(term, index % problem.n));
        QVERIFY2(!passes(reference, c), qPrintable(QString::number(index)));
        c[index] = right;
    }
    std::swap(c[100], c[101]);
    QVERIFY(!passes(reference, c));
}

/// The sums after `steps`, of which those from `skipped_from` up to `skipped_to` are left out.
std::vector<double> sums_after(const matrix::StepPair& pair, std::size_t steps, std::size_t skipped_from = 0,
                               std::size_t skipped_to = 0) {
    std::vector<double> sums(pair.rows * pair.columns);
    for (std::size_t step = 0; step < steps; ++step)
        for (std::size_t index = 0; index < sums.size() && (step < skipped_from || step >= skipped_to); ++index)
            for (std::size_t term = 0; term < pair.depth; ++term)
                sums[index] +=
                    1.0 * pair.left(index / pair.columns, term) * pair.right(step % 2, index % pair.columns, term);
    return sums;
}

} // namespace

class MatricesTest : public QObject {
    Q_OBJECT

    static void add_types() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"fp64", "fp32", "tf32", "fp16", "bf16", "fp8", "int8"})
            QTest::newRow(name) << name;
    }

private slots:
    void operands_have_the_standard_encodings() {
        for (int value = -2047; value <= 2047; ++value) {
            const auto single = static_cast<float>(value);
            QCOMPARE(bits_in("fp64", value), std::bit_cast<std::uint64_t>(static_cast<double>(value)));
            QCOMPARE(bits_in("tf32", value), std::bit_cast<std::uint32_t>(single));
            QCOMPARE(bits_in("fp16", value), std::bit_cast<std::uint16_t>(qfloat16(single)));
        }
        QCOMPARE(bits_in("bf16", -255), 0xC37FU);
        QCOMPARE(bits_in("fp8", 1), 0x38U);
        QCOMPARE(bits_in("fp8", -448), 0xFEU);
        QCOMPARE(bits_in("int8", -127), 0x81U);
    }

    void gemm_notices_one_skipped_term_in_any_element_data() { add_types(); }
    void gemm_notices_one_skipped_term_in_any_element() {
        QFETCH(QString, name);
        const MatrixType type = MatrixType::named(name);
        type.with_sum([&]<class Sum>(Sum /*value*/) { verify_notices_any_skipped_term<Sum>(type); });
    }

    void the_longest_sums_are_exact_data() { add_types(); }
    void the_longest_sums_are_exact() {
        QFETCH(QString, name);
        const gemm::Problem problem{MatrixType::named(name), 3, 5, 65536};
        QVERIFY(problem.type.with_sum(
            [&]<class Sum>(Sum /*value*/) { return passes(gemm::Reference(problem), product_of<Sum>(problem)); }));
    }

    void gemm_notices_operands_of_a_smaller_type() {
        const auto to_bits = [](unsigned kept) {
            return [kept](int value) {
                const int width = std::bit_width(static_cast<unsigned>(std::abs(value)));
                const int unit = 1 << std::max(0, width - static_cast<int>(kept));
                return value / unit * unit;
            };
        };
        const gemm::Problem single{MatrixType::named("fp32"), 7, 19, 9};
        QVERIFY(passes(gemm::Reference(single), product_of<float>(single, to_bits(24))));
        QVERIFY(!passes(gemm::Reference(single), product_of<float>(single, to_bits(11))));
        const gemm::Problem wide{MatrixType::named("fp64"), 7, 19, 9};
        QVERIFY(!passes(gemm::Reference(wide), product_of<double>(wide, to_bits(24))));
    }

    void gemm_checks_the_last_piece_of_a_large_product() {
        const gemm::Problem problem{MatrixType::named("fp32"), 4300, 1000, 1};
        const gemm::Reference reference(problem);
        std::vector<float> c = product_of<float>(problem);
        QVERIFY(passes(reference, c));
        for (const float wrong : {c.back() + 0.25F, 1e30F, std::numeric_limits<float>::quiet_NaN()}) {
            c.back() = wrong;
            QVERIFY(!passes(reference, c));
        }
    }

    void matrix_notices_skipped_steps_data() { add_types(); }
    void matrix_notices_skipped_steps() {
        QFETCH(QString, name);
        const matrix::StepPair pair{MatrixType::named(name), 4, 6, 8};
        QVERIFY(pair.check<double>(sums_after(pair, 101), 101).passed());
        for (const auto& [from, to] : {std::pair(0, 1), {51, 52}, {100, 101}, {50, 52}, {1, 101}})
            QVERIFY(!pair.check<double>(sums_after(pair, 101, from, to), 101).passed());
    }

    void the_sums_of_fp8_fit_hoppers_14_bits() {
        const matrix::StepPair pair{MatrixType::named("fp8"), 64, 256, 32};
        const std::vector<double> first = sums_after(pair, 1);
        const std::vector<double> both = sums_after(pair, 2);
        constexpr std::size_t pairs = matrix::StepPair::most_fp8_steps / 2;
        for (std::size_t index = 0; index < first.size(); ++index)
            QVERIFY(std::abs(both[index]) == 1 && std::abs(first[index]) + pairs < 8192);
    }

    void retargeting_restores_the_hidden_lines() {
        const QByteArray ptx = ".version 8.8\n.target sm_90, texmode_independent\n\t//sm_90a wgmma.fence;\n// x\n";
        QCOMPARE(retargeted(ptx + '\0'),
                 QByteArray(".version 8.8\n.target sm_90a, texmode_independent\n\twgmma.fence;\n// x\n") + '\0');
        QVERIFY(!retargeted(QByteArray(ptx).replace("target sm_90", "target sm_89")));
        QVERIFY(!retargeted(QByteArray(ptx).replace("//sm_90a wgmma.fence;", "")));
        QVERIFY(!retargeted({}));
    }

    void a_driver_that_cannot_be_retargeted_falls_back_in_silence() {
        Program run({"run", "matrix", "--case=fp16,fp8", "--set=steps=3", "--set=groups=1", "--preset=quick",
                     "--no-history", "--json=-"},
                    with_fault("hopper,twins,twins:unretargeted"));
        VERIFY_STATUS(run, 0);
        const std::vector<Result> rows = parse_results("run", run.output()).results;
        QCOMPARE(rows.at(0).variant["INSTRUCTION"], "mma");
        QCOMPARE(rows.at(0).kernels, "native");
        QVERIFY(!rows.at(0).message().contains("passed over"));
        VERIFY_CONTAINS(rows.at(0).trials.at(0).failure, "sm_90a");
        QCOMPARE(rows.at(1).status, Status::unsupported);
    }

    void a_unit_that_skips_a_term_gets_no_score() {
        Program run = quick_run("matrix gemm --case int8 --set steps=3 --set groups=1 --set size=9",
                                with_fault("turing,twins,twins:skip"));
        VERIFY_STATUS(run, 1);
        QCOMPARE(run.rows().size(), 2U);
        for (const Row& row : run.rows())
            QVERIFY(row["status"] == "wrong" && row["value"].isEmpty());
    }

    void what_cannot_run_says_why_data() {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("fault");
        QTest::addColumn<QString>("reason");
        const auto row = [](const char* arguments, const char* fault, const char* reason) {
            QTest::newRow(arguments) << arguments << fault << reason;
        };
        row("matrix --case fp16", "cpu", "the device has no matrix units that OpenCL can use");
        row("gemm --case bf16", "turing", "the device has no matrix units for bf16");
        row("matrix --case fp64", "ada", "the device has no matrix units for fp64");
        row("matrix --case int8 --kernels portable", "hopper", "portable kernels cannot use matrix units");
        row("gemm --case fp32 --set size=1024 --set k=5", "small",
            "matrices of 1024 x 5 and 5 x 1024 need a buffer of 4 MiB, and the device's largest is 3 MiB");
    }
    void what_cannot_run_says_why() {
        QFETCH(QString, arguments);
        QFETCH(QString, fault);
        QFETCH(QString, reason);
        Program run = quick_run(arguments, with_fault(fault));
        QCOMPARE(run.rows().at(0)["status"], "unsupported");
        VERIFY_CONTAINS(run.rows().at(0)["message"], reason);
    }
};

QTEST_GUILESS_MAIN(MatricesTest)
#include "matrices_test.moc"
