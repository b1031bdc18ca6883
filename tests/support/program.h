#pragma once

#include <QMap>
#include <QProcess>

#include <vector>

namespace ridgeline::test {

using Environment = QMap<QString, QString>;
using Row = QMap<QString, QString>;

/// Reads RFC 4180 strictly: a line that is cut off or has another number of cells throws.
std::vector<Row> parse_csv(const QByteArray& text);

/// Reads "name=value;name=value", or such lines.
Row parse_pairs(const QString& text, QChar separator = ';');

/// See support/fault_layer.cpp for the faults.
Environment with_fault(const QString& faults);

/// Empty on a system without Oclgrind, which leaves the test to PoCL.
Environment with_oclgrind();
Environment with_comma_locale();
QString broken_driver();

/// The built `ridgeline`, running.
class Program {
public:
    explicit Program(const QStringList& arguments, const Environment& environment = {});

    /// Another program, such as a launcher.
    Program(const QString& path, const QStringList& arguments, const Environment& environment);

    /// Waits until standard error holds `text`.
    bool wait_for(const QString& text);

    /// Waits until standard error has grown; false when the program has ended.
    bool wait_for_more();
    void send(int signal) const;
    pid_t id() const { return static_cast<pid_t>(process_.processId()); }

    /// Waits for the end, and gives the exit status.
    int status();
    const QByteArray& output();
    const QString& errors();

    /// What standard error holds so far.
    const QString& errors_so_far() const { return errors_; }

    /// For a run with `--csv -`.
    std::vector<Row> rows() { return parse_csv(output()); }

private:
    QProcess process_;
    QByteArray output_;
    QString errors_;
};

/// A quick run that prints its CSV; `arguments` has spaces between them.
Program quick_run(const QString& arguments, const Environment& environment = {});

/// "--set a=1 --set b=2"
QString as_flags(const Row& settings);

/// The message of the exception of this type that `action` throws; empty when there is none.
template <class Exception>
QString thrown_by(const auto& action) {
    try {
        action();
    } catch (const Exception& failure) {
        return failure.what();
    }
    return {};
}

} // namespace ridgeline::test

#define VERIFY_CONTAINS(text, part) QVERIFY2(QString(text).contains(part), qPrintable(QString(text)))
#define VERIFY_STATUS(program, wanted) QVERIFY2((program).status() == (wanted), qPrintable((program).errors()))
#define REQUIRE_OCLGRIND()                                                                                             \
    if (with_oclgrind().isEmpty())                                                                                     \
    QSKIP("Oclgrind is not installed")
/// For a function that `ridgeline_register_slow_test` gives a test of its own.
#define ONLY_AS_SLOW_TEST()                                                                                            \
    if (!qEnvironmentVariableIsSet("RIDGELINE_TEST_SLOW"))                                                             \
    QSKIP("it is slow, and has a test of its own")
