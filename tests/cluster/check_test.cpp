#include "tests/cluster/launch.h"
#include "tests/support/mock_sensors.h"
#include "tests/support/scratch.h"

#include <QRegularExpression>
#include <QTest>

using namespace ridgeline::test;

class ClusterCheckTest : public QObject {
    Q_OBJECT

    MockSensors sys_;

    Rank node(const QString& host, const QString& faults, const QString& devices) const {
        Rank rank{.environment = sys_.environment("modest,gpu," + faults), .host = host};
        rank.environment["POCL_DEVICES"] = devices;
        return rank;
    }

    static QStringList small_check(const QString& csv) {
        return {"check", "--test", "memory,burn", "--memory", "3", "--duration", "1", "--csv", csv};
    }

private slots:
    void ranks_of_one_node_share_its_devices() {
        const Rank rank = node({}, {}, "pthread pthread");
        const Scratch scratch;
        Program check = launch({rank, rank, rank}, small_check(scratch.path("check.csv")));
        VERIFY_STATUS(check, 0);
        QCOMPARE(parse_csv(read_file(scratch.path("check.csv"))).size(), 6U);
        VERIFY_CONTAINS(check.output(), "There is nothing to pull.");
        QVERIFY(!check.errors().contains("can lose parts"));
    }

    void results_go_to_standard_output_with_a_warning_where_the_launcher_damages_it() {
        Program check = launch({node({}, {}, "pthread")}, small_check("-"));
        VERIFY_STATUS(check, 0);
        constexpr bool damaging = OPEN_MPI_5;
        QCOMPARE(check.errors().count("can lose parts of standard output"), damaging ? 1 : 0);
        if (!damaging)
            QCOMPARE(check.rows().size(), 3U);
    }

    void it_ends_with_the_cards_to_pull() {
        if (!can_name_hosts())
            QSKIP("this user cannot give a process its own host name");
        const Scratch scratch;
        Program check = launch({node("good", {}, "pthread pthread"), node("flawed", "stuck", "pthread pthread"),
                                node("short", {}, "pthread")},
                               small_check(scratch.path("check.csv")));
        VERIFY_STATUS(check, 1);
        QStringList failed;
        for (const Row& row : parse_csv(read_file(scratch.path("check.csv"))))
            if (row["test"] == "overall" && row["verdict"] == "fail")
                failed << row["host"];
        QCOMPARE(failed.join(' '), "flawed flawed short");
        const QString list =
            QString(check.output()).section("To pull:\n", 1).replace(QRegularExpression("\n {3,}"), " ");
        VERIFY_CONTAINS(list, QRegularExpression("^  flawed .*memory: .* bit 22 "));
        VERIFY_CONTAINS(list, QRegularExpression("  short .*lists 1 of this model, where most list 2"));
        QVERIFY(!list.contains("  good "));
    }
};

QTEST_GUILESS_MAIN(ClusterCheckTest)
#include "check_test.moc"
