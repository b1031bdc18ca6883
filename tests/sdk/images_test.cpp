#include "sdk/base/error.h"
#include "sdk/formats/image.h"
#include "sdk/random.h"
#include "tests/support/arrays.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

#include <QBuffer>
#include <QDir>
#include <QTest>

#include <tiffio.h>

using namespace ridgeline;
using namespace ridgeline::test;

namespace {

using Values = std::vector<float>;

QByteArray bytes_of(std::initializer_list<int> values) {
    QByteArray bytes;
    for (const int value : values)
        bytes.append(static_cast<char>(value));
    return bytes;
}

/// A 2 x 2 picture; `palette` is its first entry, its length and its bits.
QByteArray tga(int type, int bits, int descriptor, const QByteArray& rest, std::array<int, 3> palette = {}) {
    return bytes_of({2, palette[1] > 0 ? 1 : 0, type, palette[0], 0, palette[1], 0, palette[2], 0, 0, 0, 0, 2, 0, 2, 0,
                     bits, descriptor}) +
           "id" + rest;
}

Image noise(std::size_t channels, std::optional<float> white) {
    Image image{13, 7, channels, Values(91 * channels), white};
    Random random(channels);
    for (float& value : image.values)
        value = static_cast<float>(white ? std::floor(random.uniform(0, *white + 1)) : random.uniform(-1e9, 1e9));
    return image;
}

QByteArray saved_by_qt(const QImage& image, const char* format) {
    QBuffer buffer;
    image.save(&buffer, format, 100);
    return buffer.data();
}

/// One strip or one 16 x 16 tile of `data`, with `tags` that take one integer each.
QByteArray tiff(const char* mode, const QMap<int, int>& tags, QByteArray data) {
    const Scratch scratch;
    TIFF* file = TIFFOpen(QFile::encodeName(scratch.path("made.tif")), mode);
    for (const auto [tag, value] : tags.asKeyValueRange())
        TIFFSetField(file, tag, value);
    std::array<std::uint16_t, 4> ramp{0, 0x1111, 0x2200, 0xFFFF};
    std::array<std::uint16_t, 4> zeros{};
    if (tags[TIFFTAG_PHOTOMETRIC] == PHOTOMETRIC_PALETTE)
        TIFFSetField(file, TIFFTAG_COLORMAP, ramp.data(), zeros.data(), ramp.data());
    (tags.contains(TIFFTAG_TILEWIDTH) ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(file, 0, data.data(),
                                                                                      data.size());
    TIFFClose(file);
    return read_file(scratch.path("made.tif"));
}

/// A 2 x 2 picture of one strip.
QByteArray small_tiff(int bits, int photometric, const QByteArray& data, QMap<int, int> tags = {},
                      const char* mode = "w") {
    tags.insert({{TIFFTAG_IMAGEWIDTH, 2},
                 {TIFFTAG_IMAGELENGTH, 2},
                 {TIFFTAG_BITSPERSAMPLE, bits},
                 {TIFFTAG_PHOTOMETRIC, photometric},
                 {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG}});
    return tiff(mode, tags, data);
}

} // namespace

class ImagesTest : public QObject {
    Q_OBJECT

private slots:
    void reads_true_values_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<Values>("planes");
        const auto row = [](const char* name, const QByteArray& content, const Values& planes) {
            QTest::newRow(name) << name << content << planes;
        };
        row("plain.pgm", "P2\r\n# a comment\r\n2 2 # another\r\n15\r\n1 2\r\n# amid\r\n3 15", {1, 2, 3, 15});
        row("deep.pgm", "P5 2 2 1000\n" + bytes_of({0, 10, 1, 0, 3, 232, 0, 32}), {10, 256, 1000, 32});
        row("white-space-pixels.pgm", "P5 2 2 255\n\n #\r", {10, 32, 35, 13});
        row("windows.pgm", "P5\r\n2 2\r\n255\r\nabcd", {97, 98, 99, 100});
        row("plain.ppm", "P3 2 2 9 1 2 3 4 5 6 7 8 9 0 0 0\n", {1, 4, 7, 0, 2, 5, 8, 0, 3, 6, 9, 0});
        row("misnamed.png", "P5 2 2 255 abcd", {97, 98, 99, 100});

        const QByteArray four = bytes_of({1, 2, 3, 4});
        row("bottom-left.tga", tga(3, 8, 0x00, four), {3, 4, 1, 2});
        row("bottom-right.tga", tga(3, 8, 0x10, four), {4, 3, 2, 1});
        row("top-left.tga", tga(3, 8, 0x20, four), {1, 2, 3, 4});
        row("top-right.tga", tga(3, 8, 0x30, four), {2, 1, 4, 3});
        row("run-across-rows.tga", tga(10, 24, 0x20, bytes_of({0x82, 1, 2, 3, 0, 4, 5, 6})),
            {3, 3, 3, 6, 2, 2, 2, 5, 1, 1, 1, 4});
        row("offset-palette.tga", tga(1, 8, 0x20, bytes_of({1, 2, 3, 9, 4, 5, 6, 9, 7, 8, 8, 7}), {7, 2, 32}),
            {3, 6, 6, 3, 2, 5, 5, 2, 1, 4, 4, 1});

        row("twelve-bits.tif", small_tiff(12, PHOTOMETRIC_MINISBLACK, bytes_of({0x12, 0x3F, 0xFF, 0, 0x10, 2})),
            {0x123, 0xFFF, 1, 2});
        row("palette.tif", small_tiff(2, PHOTOMETRIC_PALETTE, bytes_of({0x10, 0xB0})),
            {0, 17, 34, 255, 0, 0, 0, 0, 0, 17, 34, 255});
        row("white-is-zero.tif", small_tiff(8, PHOTOMETRIC_MINISWHITE, four), {254, 253, 252, 251});
        row("turned.tif", small_tiff(8, PHOTOMETRIC_MINISBLACK, four, {{TIFFTAG_ORIENTATION, ORIENTATION_RIGHTTOP}}),
            {3, 1, 4, 2});
        row("inks.tif",
            small_tiff(8, PHOTOMETRIC_SEPARATED, bytes_of({255, 0, 0, 0, 0, 255, 0, 0, 0, 0, 255, 0, 0, 0, 0, 255}),
                       {{TIFFTAG_SAMPLESPERPIXEL, 4}}),
            {0, 255, 255, 0, 255, 0, 255, 0, 255, 255, 0, 0});
        row("turned-inks.tif",
            small_tiff(8, PHOTOMETRIC_SEPARATED, bytes_of({255, 0, 0, 0, 0, 255, 0, 0, 0, 0, 255, 0, 0, 0, 0, 255}),
                       {{TIFFTAG_SAMPLESPERPIXEL, 4}, {TIFFTAG_ORIENTATION, ORIENTATION_RIGHTTOP}}),
            {255, 0, 0, 255, 255, 255, 0, 0, 0, 255, 0, 255});
        std::vector<quint16> tile(std::size_t{16} * 16 * 3);
        std::iota(tile.begin(), tile.end(), 40000);
        row("big-endian-tiled-bigtiff.tif",
            small_tiff(16, PHOTOMETRIC_RGB, little_endian(tile),
                       {{TIFFTAG_SAMPLESPERPIXEL, 3},
                        {TIFFTAG_TILEWIDTH, 16},
                        {TIFFTAG_TILELENGTH, 16},
                        {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE}},
                       "w8b"),
            {40000, 40003, 40048, 40051, 40001, 40004, 40049, 40052, 40002, 40005, 40050, 40053});

        QImage indexed(2, 2, QImage::Format_Indexed8);
        indexed.setColorTable({qRgba(1, 2, 3, 0), qRgb(4, 5, 6)});
        indexed.fill(0);
        indexed.setPixel(1, 0, 1);
        row("palette.png", saved_by_qt(indexed, "PNG"), {1, 4, 1, 1, 2, 5, 2, 2, 3, 6, 3, 3});
        QImage deep(2, 2, QImage::Format_Grayscale16);
        deep.fill(0x1234U);
        row("deep.png", saved_by_qt(deep, "PNG"), Values(4, 0x1234));
        QImage grey(2, 2, QImage::Format_Grayscale8);
        grey.fill(77U);
        row("grey.jpg", saved_by_qt(grey, "JPEG"), Values(4, 77));
        row("fortran.npy", npy_array("|u1", "2, 2, 2", bytes_of({1, 2, 3, 4, 5, 6, 7, 8}), true),
            {1, 3, 2, 4, 5, 7, 6, 8});
    }
    void reads_true_values() {
        QFETCH(QString, name);
        QFETCH(QByteArray, content);
        QFETCH(Values, planes);
        const Scratch scratch;
        const Image image = read_image(scratch.write(name, content));
        QVERIFY(image.width == 2 && image.height == 2);
        QCOMPARE(image.values, planes);
    }

    void reads_what_it_writes() {
        const Scratch scratch;
        for (std::size_t channels = 1; channels <= 4; ++channels) {
            std::vector<std::pair<QString, std::optional<float>>> kinds{
                {"npy", {}}, {"tif", {}}, {"png", 255}, {"png", 65535}, {"tga", 255}};
            if (channels % 2 == 1)
                kinds.emplace_back(channels == 1 ? "pgm" : "ppm", 1023);
            for (const auto& [extension, white] : kinds) {
                const Image image = noise(channels, white);
                write_image(scratch.path("a." + extension), image);
                const Image read = read_image(scratch.path("a." + extension));
                QVERIFY2(read.width == 13 && read.values == image.values && read.white == white, qPrintable(extension));
            }
        }
    }

    void scales_measurements_to_eight_bits() {
        const Scratch scratch;
        write_image(scratch.path("a.png"), {3, 1, 1, {-1, 0, 4}});
        QCOMPARE(read_image(scratch.path("a.png")).values, Values({0, 51, 255}));
    }

    void refuses_every_cut_off_file() {
        const Scratch scratch;
        QMap<QString, QByteArray> files{{"jpg", saved_by_qt(render(noise(3, 255).picture({})), "JPEG")}};
        for (const QString extension : {"npy", "png", "ppm", "tga", "tif"}) {
            write_image(scratch.path("whole." + extension), noise(3, 255));
            files[extension] = read_file(scratch.path("whole." + extension));
        }
        for (const auto [extension, whole] : files.asKeyValueRange()) {
            for (qsizetype size = 0; size < whole.size() - 8; size += 1 + size / 8) {
                const QString path = scratch.write("cut." + extension, whole.first(size));
                VERIFY_CONTAINS(thrown_by<InputError>([&] { read_image(path); }), path);
            }
        }
    }

    void names_the_cause_data() {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("cause");
        QTest::newRow("huge") << QByteArray("P5 2000000000 2000000000 255 x") << "promises 2000000000 x 2000000000";
        QTest::newRow("no pixels") << QByteArray("P5 0 7 255 ") << "holds nothing";
        QTest::newRow("above maxval") << QByteArray("P2 2 1 9 1 10") << "above its largest value";
        QTest::newRow("text") << QByteArray("P2 2 1 9 1 x") << "'x' stands where";
        QTest::newRow("other") << QByteArray("GIF89a") << "not PNG, JPEG";
        QTest::newRow("nan") << npy_array("<f4", "1, 2", little_endian<float>({1, NAN})) << "row 0, column 1";
        QTest::newRow("channels first") << npy_array("|u1", "1, 1, 65", QByteArray(65, 'a')) << "(H,W,C)";
    }
    void names_the_cause() {
        QFETCH(QByteArray, content);
        QFETCH(QString, cause);
        const Scratch scratch;
        VERIFY_CONTAINS(thrown_by<InputError>([&] { read_image(scratch.write("bad.pgm", content)); }), cause);
    }

    void public_twins_agree() {
        const QDir folder(public_file("images"));
        if (public_file("images").isEmpty())
            QSKIP("RIDGELINE_TEST_DATA is not set");
        for (const auto& [left, right] : {std::pair{"200x32_l.png", "200x32_l_tl_rle.tga"},
                                          {"200x32_p.png", "200x32_p_bl_rle.tga"},
                                          {"200x32_rgba.png", "200x32_rgba_tl_raw.tga"},
                                          {"hopper_16bit.pgm", "hopper_16bit_plain.pgm"},
                                          {"16bit.cropped.tif", "16bit.MM.cropped.tif"}})
            QVERIFY2(read_image(folder.filePath(left)).values == read_image(folder.filePath(right)).values, left);
    }
};

QTEST_GUILESS_MAIN(ImagesTest)
#include "images_test.moc"
