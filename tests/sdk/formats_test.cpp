#include "sdk/base/error.h"
#include "sdk/formats/image.h"
#include "sdk/random.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

#include <QTest>

#include <tiffio.h>

#include <bit>
#include <numeric>

using namespace ridgeline;
using namespace ridgeline::test;

namespace {

QByteArray npy(const char* type, const char* shape, const QByteArray& data, const char* fortran = "False") {
    const QByteArray header =
        QString("{'descr': '%1', 'fortran_order': %2, 'shape': %3, }\n").arg(type, fortran, shape).toLatin1();
    return QByteArray("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

Stack counting(const StackShape& shape) {
    Stack stack{shape, std::vector<float>(shape.pages * shape.page_size())};
    std::iota(stack.values.begin(), stack.values.end(), -5);
    return stack;
}

/// Writes `counting` as signed 16-bit samples, in a way that the program itself never does.
void write_foreign_tiff(const QString& path, const StackShape& shape, const char* mode, int compression, bool tiled) {
    constexpr std::uint32_t block = 16;
    const Stack stack = counting(shape);
    TIFF* tiff = TIFFOpen(QFile::encodeName(path), mode);
    const std::size_t block_width = tiled ? block : shape.width;
    for (std::size_t page = 0; page < shape.pages; ++page) {
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, std::uint32_t(shape.width));
        TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, std::uint32_t(shape.height));
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 16);
        TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT);
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        TIFFSetField(tiff, TIFFTAG_COMPRESSION, compression);
        TIFFSetField(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, block);
        if (tiled)
            TIFFSetField(tiff, TIFFTAG_TILEWIDTH, block);
        std::uint32_t number = 0;
        for (std::size_t top = 0; top < shape.height; top += block) {
            for (std::size_t left = 0; left < shape.width; left += block_width) {
                const std::size_t rows = std::min<std::size_t>(block, shape.height - top);
                std::vector<std::int16_t> samples(block_width * (tiled ? block : rows));
                for (std::size_t y = 0; y < rows; ++y)
                    std::copy_n(&stack.values[(page * shape.height + top + y) * shape.width + left],
                                std::min(block_width, shape.width - left), &samples[y * block_width]);
                (tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, number++, samples.data(),
                                                                       std::ssize(samples) * 2);
            }
        }
        TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
}

/// A page of 16-bit samples, with further tags that take one integer each.
void append_page(TIFF* tiff, std::uint32_t width, std::vector<std::uint16_t> samples, const QMap<int, int>& tags = {}) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, std::uint32_t(samples.size() / width));
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 16);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    for (const auto [tag, value] : tags.asKeyValueRange())
        TIFFSetField(tiff, tag, value);
    TIFFWriteEncodedStrip(tiff, 0, samples.data(), std::ssize(samples) * 2);
    TIFFWriteDirectory(tiff);
}

/// As ImageJ writes a large stack: one directory for a page of 2 x 1, its description, and then all samples.
QByteArray one_directory_stack(const QByteArray& description, const std::vector<quint16>& samples) {
    constexpr quint32 text_start = 100;
    constexpr quint32 data_start = 200;
    const QMap<quint32, quint32> tags{{256, 2},          {257, 1},          {258, 16}, {262, 1},
                                      {270, text_start}, {273, data_start}, {279, 4}};
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly); // big-endian
    stream << quint16{0x4D4D} << quint16{42} << quint32{8} << quint16(tags.size());
    for (const auto [tag, value] : tags.asKeyValueRange())
        stream << quint16(tag) << quint16(tag == 270 ? TIFF_ASCII : TIFF_LONG)
               << quint32(tag == 270 ? description.size() + 1 : 1) << value;
    stream << quint32{0};
    bytes = (bytes.leftJustified(text_start, '\0') + description).leftJustified(data_start, '\0');
    for (const quint16 sample : samples)
        bytes.append(static_cast<char>(sample >> 8U)).append(static_cast<char>(sample));
    return bytes;
}

} // namespace

class FormatsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void what_is_written_reads_back() {
        for (const char* name : {"a.npy", "a.tif"}) {
            for (const StackShape shape : {StackShape{1, 3, 5, true}, StackShape{4, 7, 2, false}}) {
                const Stack read = read_stack(scratch_.write(name, counting(shape)));
                QCOMPARE(read.values, counting(shape).values);
                QCOMPARE(read.shape.width, shape.width);
                QCOMPARE(read.shape.flat, shape.flat);
            }
        }
    }

    void any_stack_reads_back_bit_for_bit() {
        Random random(5);
        for (int trial = 0; trial < 100; ++trial) {
            Stack stack = counting({1 + random.bits() % 6, 1 + random.bits() % 40, 1 + random.bits() % 40});
            for (float& value : stack.values)
                value = std::bit_cast<float>(static_cast<std::uint32_t>(random.bits()));
            const Stack read = read_stack(scratch_.write(trial % 2 == 0 ? "any.npy" : "any.tif", stack));
            QVERIFY(read.shape.pages == stack.shape.pages && read.shape.width == stack.shape.width);
            QVERIFY(std::ranges::equal(std::as_bytes(std::span(read.values)), std::as_bytes(std::span(stack.values))));
        }
    }

    // The last shape is too large for one of the reader's slabs.
    void fortran_order_gives_the_same_pages() {
        for (const StackShape shape : {StackShape{1, 5, 17}, {7, 3, 33}, {3, 16, 1}, {130, 509, 515}}) {
            const auto sample = [](std::size_t page, std::size_t y, std::size_t x) {
                return static_cast<uchar>(page * 7 + y * 3 + x * 11);
            };
            std::string data;
            for (std::size_t x = 0; x < shape.width; ++x)
                for (std::size_t y = 0; y < shape.height; ++y)
                    for (std::size_t page = 0; page < shape.pages; ++page)
                        data.push_back(static_cast<char>(sample(page, y, x)));
            const QString lengths = QString("(%1, %2, %3)").arg(shape.pages).arg(shape.height).arg(shape.width);
            const auto reader = open_stack(
                scratch_.write("f.npy", npy("|u1", qPrintable(lengths), QByteArray::fromStdString(data), "True")));
            std::vector<float> values(shape.page_size());
            for (const std::size_t page : {shape.pages - 1, shape.pages / 2, std::size_t{0}}) {
                reader->read(page, values);
                for (std::size_t index = 0; index < values.size(); ++index)
                    QVERIFY(values[index] == sample(page, index / shape.width, index % shape.width));
            }
        }
    }

    void npy_is_read_in_any_type_and_order_data() {
        QTest::addColumn<QByteArray>("content");
        QTest::newRow("bytes") << npy("|u1", "(2, 3)", "\1\2\3\4\5\6");
        QTest::newRow("big-endian") << npy(">i2", "(3, 2)", QByteArray::fromHex("000100020003000400050006"));
        QTest::newRow("half") << npy("<f2", "(1, 2, 3)", QByteArray::fromHex("003c00400042004400450046"));
        QTest::newRow("Fortran") << npy("|u1", "(2, 3)", "\1\4\2\5\3\6", "True");
        QTest::newRow("Fortran stack") << npy("|u1", "(3, 1, 2)", "\1\3\5\2\4\6", "True");
    }
    void npy_is_read_in_any_type_and_order() {
        QFETCH(QByteArray, content);
        QCOMPARE(read_stack(scratch_.write("a.npy", content)).values, std::vector<float>({1, 2, 3, 4, 5, 6}));
    }

    void tiff_is_read_in_any_layout_data() {
        QTest::addColumn<QString>("mode");
        QTest::addColumn<int>("compression");
        QTest::addColumn<bool>("tiled");
        QTest::newRow("big-endian strips") << "wb" << COMPRESSION_NONE << false;
        QTest::newRow("LZW tiles") << "wl" << COMPRESSION_LZW << true;
        QTest::newRow("deflated BigTIFF") << "w8" << COMPRESSION_ADOBE_DEFLATE << false;
    }
    void tiff_is_read_in_any_layout() {
        QFETCH(QString, mode);
        QFETCH(int, compression);
        QFETCH(bool, tiled);
        const StackShape shape{3, 21, 37};
        write_foreign_tiff(scratch_.path("b.tif"), shape, qPrintable(mode), compression, tiled);
        QCOMPARE(read_stack(scratch_.path("b.tif")).values, counting(shape).values);
    }

    void pages_that_only_the_description_lists_are_read() {
        for (const char* description : {"ImageJ=1.54f\nimages=3\n", R"({"shape": [3, 1, 2], "truncated": true})"}) {
            const QByteArray whole = one_directory_stack(description, {1, 2, 3, 4, 5, 600});
            QCOMPARE(read_stack(scratch_.write("all.tif", whole)).values, std::vector<float>({1, 2, 3, 4, 5, 600}));
            VERIFY_CONTAINS(read_image(scratch_.path("all.tif")).remark, "only the first page");
            VERIFY_CONTAINS(thrown_by<InputError>([&] { open_stack(scratch_.write("cut.tif", whole.chopped(1))); }),
                            "promises 3 pages, and it holds 2");
        }
    }

    void thumbnails_are_passed_over() {
        const QString path = scratch_.path("thumbnails.tif");
        TIFF* tiff = TIFFOpen(QFile::encodeName(path), "w");
        append_page(tiff, 1, {9}, {{TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE}});
        append_page(tiff, 2, {1, 2, 3, 4});
        append_page(tiff, 1, {9}, {{TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE}});
        TIFFClose(tiff);
        QCOMPARE(read_stack(path).values, std::vector<float>({1, 2, 3, 4}));
        QCOMPARE(read_image(path).values, std::vector<float>({1, 2, 3, 4}));
        QCOMPARE(read_image(path).remark, "");
    }

    void a_volume_within_one_page_is_refused() {
        TIFF* tiff = TIFFOpen(QFile::encodeName(scratch_.path("deep.tif")), "w");
        append_page(tiff, 2, {1, 2, 3, 4}, {{TIFFTAG_IMAGEDEPTH, 3}});
        TIFFClose(tiff);
        VERIFY_CONTAINS(thrown_by<InputError>([&] { open_stack(scratch_.path("deep.tif")); }), "a volume of 3 planes");
    }

    void a_file_cut_anywhere_is_refused_when_opened() {
        for (const QString name : {"cut.npy", "cut.tif"}) {
            const QByteArray whole = read_file(scratch_.write(name, counting({3, 4, 5})));
            for (qsizetype length = 0; length < whole.size(); ++length)
                QVERIFY2(
                    thrown_by<InputError>([&] { open_stack(scratch_.write(name, whole.left(length))); }).contains(name),
                    qPrintable(QString("%1 at %2 of %3").arg(name).arg(length).arg(whole.size())));
        }
    }

    void a_bad_file_is_refused_with_its_cause_data() {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("cause");
        QTest::newRow("text") << QByteArray("1,2,3\n") << "neither TIFF nor NPY";
        QTest::newRow("complex") << npy("<c8", "(1, 1)", QByteArray(8, 0)) << "complex";
        QTest::newRow("objects") << npy("|O", "(1, 1)", QByteArray(8, 0)) << "no plain integer or float";
        QTest::newRow("one dimension") << npy("|u1", "(3,)", "abc") << "2 or 3 dimensions";
        QTest::newRow("empty") << npy("|u1", "(0, 3)", "") << "holds nothing";
        QTest::newRow("overflowing") << npy("<f4", "(4294967296, 4294967296)", "abcd") << "cut off";
    }
    void a_bad_file_is_refused_with_its_cause() {
        QFETCH(QByteArray, content);
        QFETCH(QString, cause);
        VERIFY_CONTAINS(thrown_by<InputError>([&] { open_stack(scratch_.write("bad.npy", content)); }), cause);
    }

    void a_full_disk_is_reported() {
        for (const char* name : {"full.npy", "full.tif"}) {
            QVERIFY(QFile::link("/dev/full", scratch_.path(name)));
            VERIFY_CONTAINS(thrown_by<InputError>([&] { scratch_.write(name, counting({2, 3, 4})); }), name);
        }
    }

    void a_public_big_endian_scan_is_read() {
        const QString path = public_file("ct/sinogram_360_neutron_image.tif");
        if (path.isEmpty())
            QSKIP("RIDGELINE_TEST_DATA is not set");
        const Stack scan = read_stack(path);
        QCOMPARE(scan.shape.height, 459U);
        QCOMPARE(std::ranges::count(scan.values, 0.0F), 214);
    }
};

QTEST_GUILESS_MAIN(FormatsTest)
#include "formats_test.moc"
