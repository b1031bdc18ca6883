#include "sdk/base/error.h"
#include "sdk/formats/complex_stack.h"
#include "tests/support/arrays.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

#include <QTest>

using namespace ridgeline;
using namespace ridgeline::test;

namespace {

/// Pages, rows and columns.
constexpr std::array<int, 3> lengths{2, 3, 5};

std::complex<float> element(int page, int row, int column) {
    return {static_cast<float>(100 * page + 10 * row + column), -0.5F - static_cast<float>(column)};
}

/// The parts of all elements, with the axes from the fastest to the slowest.
template <class T>
QByteArray laid_out(const std::array<int, 3>& axes) {
    std::vector<T> parts;
    for (int count = 0; count < lengths[0] * lengths[1] * lengths[2]; ++count) {
        std::array<int, 3> at{};
        for (int rest = count; const int axis : axes) {
            at[axis] = rest % lengths[axis];
            rest /= lengths[axis];
        }
        const std::complex<float> value = element(at[0], at[1], at[2]);
        parts.insert(parts.end(), {value.real(), value.imag()});
    }
    return little_endian(parts);
}

QByteArray swapped_floats(QByteArray bytes) {
    qbswap<4>(bytes.data(), bytes.size() / 4, bytes.data());
    return bytes;
}

} // namespace

class ComplexFormatsTest : public QObject {
    Q_OBJECT

    static void add_columns() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QByteArray>("header");
    }

    /// Writes the row's file, and the BART header where it has one.
    static QString write_row(const Scratch& scratch) {
        QFETCH(QString, name);
        QFETCH(QByteArray, content);
        QFETCH(QByteArray, header);
        if (!header.isEmpty())
            scratch.write("a.hdr", header);
        scratch.write(name == "a.hdr" ? "a.cfl" : name, content);
        return scratch.path(name);
    }

private slots:
    void reads_every_layout_data() {
        add_columns();
        const QByteArray none;
        const QByteArray bart = laid_out<float>({1, 2, 0});
        QTest::newRow("complex64") << "a.npy" << npy_array("<c8", "2, 3, 5", laid_out<float>({2, 1, 0})) << none;
        QTest::newRow("complex128") << "a.npy" << npy_array("<c16", "2, 3, 5", laid_out<double>({2, 1, 0})) << none;
        QTest::newRow("Fortran") << "a.npy" << npy_array("<c16", "2, 3, 5", laid_out<double>({0, 1, 2}), true) << none;
        QTest::newRow("big-endian") << "a.npy"
                                    << npy_array(">c8", "2, 3, 5", swapped_floats(laid_out<float>({2, 1, 0}))) << none;
        QTest::newRow("BART, x and y") << "a.cfl" << bart << QByteArray("# Dimensions\n3 5 1 2\n");
        QTest::newRow("BART, x and z, CRLF") << "a.cfl" << bart << QByteArray("# Dimensions\r\n3 1 5 2 1\r\n");
        QTest::newRow("BART by its header, with sections")
            << "a.hdr" << bart << QByteArray("# Command\nfmac a b\n# Dimensions\n1 3 5 2 1 1 \n# Creator\nBART\n");
    }
    void reads_every_layout() {
        const Scratch scratch;
        const auto reader = open_complex_stack(write_row(scratch));
        QVERIFY(reader->shape().pages == 2 && reader->shape().height == 3 && reader->shape().width == 5);
        std::vector<std::complex<float>> values(15);
        for (const int page : {1, 0}) {
            reader->read(page, values);
            for (int index = 0; index < 15; ++index)
                QCOMPARE(values[index], element(page, index / 5, index % 5));
        }
    }

    void refuses_a_bad_file_data() {
        add_columns();
        QTest::addColumn<QString>("cause");
        const QByteArray data = laid_out<float>({2, 1, 0});
        const auto npy = [](const char* row, const QByteArray& content, const char* cause) {
            QTest::newRow(row) << "a.npy" << content << QByteArray() << cause;
        };
        const auto cfl = [&](const char* row, const QByteArray& header, const char* cause) {
            QTest::newRow(row) << "a.cfl" << data << header << cause;
        };
        npy("empty", {}, "a.npy: the file is empty");
        npy("no NPY", "some text", "not NPY");
        npy("real", npy_array("<f8", "2, 3, 5", data), "real numbers, where complex ones are needed");
        npy("long double", npy_array("<c32", "2, 3", data), "neither complex64 nor complex128");
        npy("cut off", npy_array("<c8", "2, 3, 5", data.chopped(1)), "cut off");
        npy("too long", npy_array("<c8", "3, 5", data), "promises 120 bytes of data, but it holds 240");
        npy("huge", npy_array("<c8", "4294967296, 4294967296", data), "cut off");
        npy("no elements", npy_array("<c8", "0, 5", {}), "holds nothing");
        cfl("no header", {}, "a.cfl: its header");
        cfl("no dimensions", "# Dimensions\n", "a.hdr: it gives no dimensions");
        cfl("no number", "# Dimensions\n3 -5\n", "dimension 1 is '-5'");
        cfl("a volume", "# Dimensions\n3 5 2\n", "3 spatial dimensions");
        cfl("echoes", "# Dimensions\n3 5 1 1 1 2\n", "dimension 5 has the length 2");
        cfl("short data", "# Dimensions\n3 5 1 3\n", "a.cfl: the file is cut off");
        cfl("long data", "# Dimensions\n3 5\n", "promises 120 bytes, but it holds 240");
        cfl("huge lengths", "# Dimensions\n4294967296 4294967296\n", "cut off");
    }
    void refuses_a_bad_file() {
        QFETCH(QString, cause);
        const Scratch scratch;
        const QString path = write_row(scratch);
        VERIFY_CONTAINS(thrown_by<InputError>([&] { open_complex_stack(path); }), cause);
    }
};

QTEST_GUILESS_MAIN(ComplexFormatsTest)
#include "complex_formats_test.moc"
