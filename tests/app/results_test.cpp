#include "app/results/csv.h"
#include "app/results/pending_file.h"
#include "app/results/result_reader.h"
#include "app/results/run_record.h"
#include "app/results/statistics.h"
#include "sdk/base/error.h"
#include "tests/support/comparing.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

#include <QJsonDocument>
#include <QRegularExpression>
#include <QStringEncoder>
#include <QTest>

#include <numeric>

using namespace ridgeline;
using namespace ridgeline::test;

namespace {

Result awkward_row() {
    return {.run_id = "run",
            .time = "2026-01-02T03:04:05Z",
            .host = "nöde",
            .platform = "A, Inc.",
            .device = "The \"Fast\" One",
            .device_id = "0a1b",
            .driver = "1.0",
            .benchmark = "flops",
            .version = 2,
            .label = "fp32",
            .params = {{"a", "1"}, {"b", "x"}},
            .value = 0.1 + 0.2,
            .unit = "GFLOP/s",
            .low = 0.25,
            .high = 1234567.0,
            .samples = 10,
            .seconds = 1.5e-7,
            .check_error = 0.0,
            .status = Status::ok,
            .notes = {{Severity::warning, "two\nlines"}},
            .stages = {{"build", 0.5}},
            .sample_values = {0.25, 0.5}};
}

} // namespace

class ResultsTest : public QObject {
    Q_OBJECT

private slots:
    void the_csv_format_is_pinned() {
        QVERIFY(csv_header().startsWith(
            "format,run_id,time,host,platform,device,device_id,driver,benchmark,version,"
            "case,params,value,unit,low,high,samples,seconds,check_error,status,message,stages"));
        QLocale::setDefault(QLocale::German);
        const QByteArray row = csv_row(awkward_row());
        QVERIFY2(row.startsWith("1,run,2026-01-02T03:04:05Z,nöde,\"A, Inc.\",\"The \"\"Fast\"\" One\",0a1b,1.0,flops,2,"
                                "fp32,\"a=1;b=x\",0.30000000000000004,GFLOP/s,0.25,1234567,10,1.5e-07,0,ok,"
                                "\"two\nlines\",build=0.5"),
                 row);
        QCOMPARE(parse_csv(csv_header() + row).at(0)["device"], "The \"Fast\" One");
    }

    void json_reads_back_whole() {
        RunRecord record = RunRecord::begin(Preset::full, {{.id = "0a1b", .global_memory = 80ULL << 30U}});
        record.results = {awkward_row(), {.check_error = NAN, .status = Status::wrong}};
        const auto read = json::read<RunRecord>(QJsonDocument::fromJson(record.to_json()).object());
        QCOMPARE(read.to_json(), record.to_json());
        QCOMPARE(csv_row(read.results.at(0)), csv_row(awkward_row()));
        QVERIFY(!read.results.at(1).value);
    }

    // The ranks are those of the sign test's tables.
    void the_interval_is_the_right_pair_of_ranks_data() {
        QTest::addColumn<int>("count");
        QTest::addColumn<double>("low");
        for (const auto& [count, low] : {std::pair(1, 1.0), {6, 1}, {10, 2}, {20, 6}, {100, 40}, {1000, 469}})
            QTest::addRow("%d", count) << count << low;
    }
    void the_interval_is_the_right_pair_of_ranks() {
        QFETCH(int, count);
        QFETCH(double, low);
        std::vector<double> samples(count);
        std::iota(samples.rbegin(), samples.rend(), 1);
        const Estimate found = estimate(samples);
        QCOMPARE(found.median, (count + 1) / 2.0);
        QCOMPARE(found.low, low);
        QCOMPARE(found.high, count + 1 - low);
    }

    void drift_is_told_from_noise() {
        QCOMPARE(drift(std::vector<double>{10, 10, 10, 11, 11, 11, 12, 12, 12}).value_or(0), 0.2);
        QVERIFY(!drift(std::vector<double>{10, 13, 10, 11, 11, 11, 12, 9, 12}));
    }

    void replacing_a_file_keeps_its_links_and_permissions() {
        const Scratch scratch;
        const QString target = scratch.write("target", "earlier");
        QVERIFY(QFile::setPermissions(target, QFile::ReadOwner | QFile::WriteOwner));
        const QFile::Permissions permissions = QFile::permissions(target);
        QVERIFY(QFile::link(target, scratch.path("link")));
        replace_file(scratch.path("link"), "later");
        QCOMPARE(read_file(target), "later");
        QCOMPARE(QFile::permissions(target), permissions);
        QVERIFY(QFileInfo(scratch.path("link")).isSymLink());
    }

    void reads_a_csv_that_a_spreadsheet_saved_data() {
        QTest::addColumn<QByteArray>("content");
        const QString names = "status;Value;low;high;unit;device;benchmark;case;version;params;seconds;notes\r\n";
        const QString row = "ok;%1;1200;1300;GB/s;Büro;flops;fp32;1;\"fft=vkfft;size=1.5\";%2;\"a \"\"b\"\"\nc\"\r\n";
        const QString german = names + row.arg("1234,5", "1,25E-05");
        QTest::newRow("semicolons") << ("\uFEFFsep=;\r\nMy runs;;;\r\n;;;\r\n" + german + ";;;\r\n").toUtf8();
        QTest::newRow("grouped") << (names + row.arg("1.234,5", "0,0000125")).toUtf8();
        QTest::newRow("latin-1") << german.toLatin1();
        QTest::newRow("utf-16") << QByteArray(
            QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(german));
        const auto with_commas = [](QString text) {
            return text.replace(QRegularExpression(";(?!size)"), ",").toUtf8();
        };
        QTest::newRow("quoted decimal commas") << with_commas(names + row.arg("\"1234,5\"", "\"0,0000125\""));
        QTest::newRow("quoted thousands") << with_commas(names + row.arg("\"1,234.50\"", "1.25E-05"));
    }
    void reads_a_csv_that_a_spreadsheet_saved() {
        QFETCH(QByteArray, content);
        const RunRecord record = parse_results("saved.csv", content);
        QCOMPARE(record.results.size(), 1U);
        const Result& row = record.results[0];
        QVERIFY(row.value == 1234.5 && row.seconds == 1.25e-5 && row.params == scored(1).params);
        QCOMPARE(row.device, content.contains("B\xfcro") ? "B\uFFFDro" : "Büro"); // only Unicode keeps such letters
    }

    void names_the_line_of_a_bad_csv() {
        const QByteArray whole = made_csv({scored(100), scored(7)});
        const auto complaint = [](const QByteArray& content) {
            return thrown_by<InputError>([&] { parse_results("bad.csv", content); });
        };
        VERIFY_CONTAINS(complaint(QByteArray(whole).replace(",7,", ",seven,")), "bad.csv: line 3: value is 'seven'");
        VERIFY_CONTAINS(complaint(QByteArray(whole).replace(",7,", ",70,")), "line 3: its value must lie");
        VERIFY_CONTAINS(complaint(whole.left(whole.lastIndexOf(",ok"))), "line 3");
        VERIFY_CONTAINS(complaint(QByteArray(whole).replace(",low,", ",,")), "lacks the column low");
        VERIFY_CONTAINS(complaint("x,y\n1,2\n"), "no Ridgeline result file");
    }

    void names_stay_text_in_spreadsheets_and_html() {
        const Scratch scratch;
        for (const QString name : {"=1+1", "'@x", "-cmd", "<script>alert('%1')</script>"}) {
            const QByteArray csv = made_csv({scored(1, 0.01, name), scored(2)});
            QVERIFY(!QString("=@-").contains(parse_csv(csv).at(0)["device"].front()));
            QCOMPARE(parse_results({}, csv).results.at(0).device, name);
            Program report({"report", scratch.write("r.csv", csv), "--html", "-"});
            VERIFY_STATUS(report, 0);
            const QString page = report.output();
            QVERIFY(page.contains(name.toHtmlEscaped()) && page.contains("<svg") && !page.contains("<script"));
            QVERIFY(!page.contains(QRegularExpression("(src|href)=['\"](?!data:)")));
        }
    }
};

QTEST_GUILESS_MAIN(ResultsTest)
#include "results_test.moc"
