// Tables of numbers and point clouds.

#include "sdk/base/error.h"
#include "sdk/formats/number_table.h"
#include "sdk/formats/point_cloud.h"
#include "sdk/random.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

#include <QDataStream>
#include <QStringEncoder>
#include <QTest>

using namespace ridgeline;
using namespace ridgeline::test;

namespace {

using Rows = std::vector<std::vector<double>>;

const std::vector<Point> two_points{{1.5, -2, 3}, {4, 5.25, 6}};

Rows rows_of(const QString& path) {
    Rows rows;
    read_number_table(
        path, [&](std::size_t /*line*/, std::span<const double> row) { rows.emplace_back(row.begin(), row.end()); });
    return rows;
}

void add_file(const char* name, const QByteArray& content) {
    QTest::newRow(name) << content;
}

void add_bad_file(const char* name, const QByteArray& content, const QString& cause) {
    QTest::newRow(name) << content << cause;
}

QByteArray mixed_ply_header(const QByteArray& format) {
    return "ply\r\nformat " + format +
           " 1.0\r\ncomment \"odd\r\nelement camera 1\r\nproperty list uchar short x\r\nelement vertex 2\r\n"
           "property int16 z\r\nproperty list int uchar seen\r\nproperty double x\r\nproperty float y\r\n"
           "element face 1\r\nproperty list uchar int vertex_index\r\nend_header\r\n";
}

QByteArray mixed_binary_ply(QDataStream::ByteOrder order) {
    QByteArray body;
    QDataStream stream(&body, QIODevice::WriteOnly);
    stream.setByteOrder(order);
    stream << quint8{2} << qint16{10} << qint16{13};
    for (const Point& point : two_points) {
        stream << static_cast<qint16>(point[2]) << qint32{1} << quint8{9};
        stream.setFloatingPointPrecision(QDataStream::DoublePrecision);
        stream << point[0];
        stream.setFloatingPointPrecision(QDataStream::SinglePrecision);
        stream << point[1];
    }
    stream << quint8{2} << qint32{0} << qint32{1};
    return mixed_ply_header(order == QDataStream::BigEndian ? "binary_big_endian" : "binary_little_endian") + body;
}

QByteArray mixed_ascii_ply() {
    return mixed_ply_header("ascii") + "2 10 13\n3 1 9 1.5 -2\n6 0 4 5.25 \n2 0 1";
}

} // namespace

class TextFormatsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void reads_a_table_as_people_save_it_data() {
        QTest::addColumn<QByteArray>("content");
        add_file("spaces", "  1.5  -2 3\n4 5.25 +6");
        add_file("tabs and spaces", "1.5\t-2\t3\t\n4 5.25\t6\n");
        add_file("aligned with tabs", "\t1.5\t\t-2\t3\n\t4\t5.25\t\t6\n");
        add_file("commas", "1.5, -2, 3,\r\n4,5.25,6,\r\n");
        add_file("semicolons", "1,5;-2;3\r;;;\r4;5,25;6;;\r");
        add_file("decimal commas and spaces", "1,5 -2 3\n4 5,25 6\n");
        add_file("decimal commas and tabs", "1,500\t-2\t3\n4\t5,25\t6\n");
        add_file("quotes", "\"1,5\",\"-2\",3\n\"4\",\"5,25\",\"6\"\n");
        add_file("source code", "1.5 -2 3; // top\n4 5.25 6;\n");
        add_file("titles", "3x3 scan, day 2\n2024 survey\n\n# 7 8 9\na,b,c\n1.5,-2,3 # one\n4,5.25,6\n");
        add_file("labels", "P1 1.5 -2 3\nP2 4 5.25 6\n");
        add_file("labels and notes", "row,a,b,c,note\ntop,1.5,-2,3,oak\nbottom,4,5.25,6,\n");
        add_file("brackets", "[[1.5 -2 3]\n [4 5.25 6]]\n");
        add_file("braces", "{\n{1.5, -2, 3},\n{4, 5.25, 6}\n}\n");
        add_file("MATLAB's comments", "% 1 2 3\n1.5 -2 3\n % next\n4 5.25 6\n");
        add_file("empty first column", ";1.5;-2;3\n;4;5.25;6\n");
        add_file("mark and minus", "\ufeff1.5 \u22122 3\n4 0.525D+01 6e0\n");
        QStringEncoder encoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom);
        add_file("UTF-16", encoder(QString("1.5\t-2\t3\r\n4\t5.25\t6\r\n")));
    }
    void reads_a_table_as_people_save_it() {
        QFETCH(QByteArray, content);
        const QString path = scratch_.write("table.txt", content);
        QCOMPARE(rows_of(path), Rows({{1.5, -2, 3}, {4, 5.25, 6}}));
        QCOMPARE(read_point_cloud(path), two_points);
    }

    void reads_one_column_and_groups_of_thousands() {
        QCOMPARE(rows_of(scratch_.write("table.txt", "weights\n1\n2.5\n1\n")), Rows({{1}, {2.5}, {1}}));
        QCOMPARE(rows_of(scratch_.write("table.txt", "1.234,5;2.000.000\n")), Rows({{1234.5, 2e6}}));
    }

    void takes_text_after_the_numbers() {
        QCOMPARE(rows_of(scratch_.write("table.txt", "1 2 x\n3 4 old oak\n")), Rows({{1, 2}, {3, 4}}));
    }

    void counts_lines_across_chunks() {
        std::size_t rows = 0;
        read_number_table(scratch_.write("long.txt", QByteArray("1 2\r\n").repeated(300000)),
                          [&](std::size_t line, std::span<const double> row) {
                              rows += line == rows + 1 && row.size() == 2 ? 1 : 0;
                          });
        QCOMPARE(rows, 300000U);
    }

    void refuses_a_doubtful_table_data() {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("cause");
        add_bad_file("empty", "", "the file is empty");
        add_bad_file("words", "a b c\n", "no row of numbers");
        add_bad_file("typo first", "l 2 3\n4 5 6\n", "line 1: 'l' is not a number");
        add_bad_file("label lost", "a 1 2 3\nb 1 2 3\n1 2 3 4\n", "line 3: it lacks the label");
        add_bad_file("typo within", "1 2 3\n\n4 x 6\n", "line 3: 'x' is not a number");
        add_bad_file("typo last", "1 2 3x\n", "line 1: '3x' is not a number");
        add_bad_file("text between", "1 2 3\nsecond scan\n4 5 6\n", "line 2: 'second'");
        add_bad_file("gap", "1,2,3\n4,,6\n", "line 2: column 2 is empty");
        add_bad_file("gap between tabs", "1\t2\t3\t0\n4\t\t6\t0\n", "line 2: column 2 is empty");
        add_bad_file("failed formula", "1,2,3\n#N/A,5,6\n", "line 2: '#N/A'");
        add_bad_file("not finite", "1 2 3\n4 nan 6\n", "line 2: 'nan' is not finite");
        add_bad_file("too large", "1e999 2 3\n", "line 1: '1e999' is not finite");
        add_bad_file("both marks", "1.5;2;3\n4,5;5;6\n", "line 2: '4,5' is ambiguous");
        add_bad_file("thousands or not", "1\t2\t3\n1,234\t5\t6\n", "line 2: the comma in '1,234'");
        add_bad_file("endless line", QByteArray(2000000, '1'), "line 1: it is longer");
    }
    void refuses_a_doubtful_table() {
        QFETCH(QByteArray, content);
        QFETCH(QString, cause);
        const QString path = scratch_.write("bad.txt", content);
        VERIFY_CONTAINS(thrown_by<InputError>([&] { rows_of(path); }), cause);
        VERIFY_CONTAINS(thrown_by<InputError>([&] { read_point_cloud(path); }), cause);
    }

    void finds_the_coordinates_data() {
        QTest::addColumn<QByteArray>("content");
        add_file("count", "2\n1.5 -2 3 255\n4 5.25 6 0\n");
        add_file("header and count", "//Z Y X\n2\n3 -2 1.5\n6 5.25 4\n");
        add_file("further columns", "1.5,-2,3,oak,7\n4,5.25,6,,2024-01-02\n");
        add_file("names", "Point ID;Northing;Easting;Z (m);nx\nP1;-2;1,5;3;0\nP2;5,25;4;6;1\n");
        add_file("line break in a cell", "1.5,-2,3,\"an \"\"old\"\"\noak\"\n4,5.25,6,12\" pipe\n");
        add_file("index", ",x,y,z\n0,1.5,-2,3\n1,4,5.25,6\n");
        add_file("units", "# columns: id X [m] Y [m] Z [m]\n7 1.5 -2 3\n8 4 5.25 6\n");
        add_file("prose", "# holds x y z of a scan\n1.5 -2 3\n4 5.25 6\n");
        add_file("ascii PLY", mixed_ascii_ply());
        add_file("little-endian PLY", mixed_binary_ply(QDataStream::LittleEndian));
        add_file("big-endian PLY", mixed_binary_ply(QDataStream::BigEndian));
    }
    void finds_the_coordinates() {
        QFETCH(QByteArray, content);
        QCOMPARE(read_point_cloud(scratch_.write(content.startsWith("ply") ? "in.ply" : "in.xyz", content)),
                 two_points);
    }

    void refuses_a_bad_cloud_data() {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("cause");
        const QByteArray text = mixed_ascii_ply();
        const QByteArray binary = mixed_binary_ply(QDataStream::LittleEndian);
        add_bad_file("count", "3\n1 2 3\n", "cut off: its first number promises 3 points, but it holds 1");
        add_bad_file("two columns", "1 2\n", "line 1: column 3 is missing");
        add_bad_file("summary", "id,x,y,z\n1,1,2,3\nTotal,1,2,3\n", "line 3: 'Total' marks a summary");
        add_bad_file("open quote", "1,2,3,\"oak\n4,5,6,elm\n", "line 1: a quote is never closed");
        add_bad_file("no z", "x,y,weight\n1,2,3\n", "line 2: it has no z");
        add_bad_file("shifted", "1 2 3 9\n4 6 9\n", "line 2: it has 3 numbers, where the rows above have 4");
        add_bad_file("split decimals", "x,y,z\n1,5,2,5,3,5\n", "decimal commas need");
        add_bad_file("unclear header", "Point ID X Y Z\n1 2 3 4\n", "the header in line 1 has 5");
        add_bad_file("PLY header", text.left(text.indexOf("element face")), "cut off within its header");
        add_bad_file("PLY faces", binary.chopped(1), "cut off after 0 of 1 'face'");
        add_bad_file("PLY promise", QByteArray(binary).replace("vertex 2", "vertex 4000000000000"), "promises");
        add_bad_file("PLY count", QByteArray(text).replace("vertex 2", "vertex -2"), "'-2' is no count");
        add_bad_file("PLY axis", QByteArray(text).replace("float y", "float w"), "one property 'y'");
        add_bad_file("PLY value", QByteArray(text).replace("5.25", "inf"), "vertex 1, counting from 0, is not finite");
    }
    void refuses_a_bad_cloud() {
        QFETCH(QByteArray, content);
        QFETCH(QString, cause);
        const QString path = scratch_.write(content.startsWith("ply") ? "bad.ply" : "bad.xyz", content);
        const QString message = thrown_by<InputError>([&] { read_point_cloud(path); });
        VERIFY_CONTAINS(message, path);
        VERIFY_CONTAINS(message, cause);
    }

    void gives_finite_points_or_a_message_for_damaged_files() {
        Random random(3);
        const QByteArray alphabet = "0129 \t\n\r,;.-e\"#x\xff";
        for (const QByteArray& whole :
             {mixed_ascii_ply(), mixed_binary_ply(QDataStream::BigEndian),
              QByteArray("id;x;y;z\n2\n\"a\";1,5;2;3\nb;4;5;6\n"), QByteArray(",1,2,3\n,4,5,6")}) {
            for (int trial = 0; trial < 500; ++trial) {
                QByteArray content = whole;
                for (int edit = 0; edit <= trial % 3; ++edit)
                    content[static_cast<qsizetype>(random.bits() % content.size())] =
                        alphabet[static_cast<qsizetype>(random.bits() % alphabet.size())];
                const QString path = scratch_.write(whole.startsWith("ply") ? "in.ply" : "in.xyz", content);
                std::vector<Point> points;
                const QString message = thrown_by<InputError>([&] { points = read_point_cloud(path); });
                QCOMPARE(message.isEmpty(), !points.empty());
                for (const Point& point : points)
                    QVERIFY(std::isfinite(point[0]) && std::isfinite(point[1]) && std::isfinite(point[2]));
            }
        }
    }
};

QTEST_GUILESS_MAIN(TextFormatsTest)
#include "text_formats_test.moc"
