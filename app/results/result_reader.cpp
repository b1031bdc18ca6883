#include "app/results/result_reader.h"

#include "app/results/csv_reader.h"
#include "sdk/base/error.h"
#include "sdk/base/units.h"

#include <QFile>
#include <QFileInfo>
#include <QJsonDocument>
#include <QStringDecoder>
#include <QTextStream>

namespace ridgeline {
namespace {

/// A spreadsheet may save UTF-16 or the older Western encoding.
QString decoded(const QByteArray& content) {
    QStringDecoder decoder(QStringDecoder::encodingForData(content).value_or(QStringDecoder::Utf8));
    const QString text = decoder(content);
    return decoder.hasError() ? QString::fromLatin1(content) : text;
}

RunRecord parse_json(const QString& path, const QByteArray& content) {
    QJsonParseError failure{};
    const QJsonObject object = QJsonDocument::fromJson(content, &failure).object();
    if (failure.error != QJsonParseError::NoError)
        throw InputError(path, QString("its JSON is damaged or cut off at line %1: %2")
                                   .arg(content.left(failure.offset).count('\n') + 1)
                                   .arg(failure.errorString()));
    require_known_format(path, object["format"].toInt());
    if (!object["results"].isArray())
        throw InputError(path, "it holds no list of results");
    auto record = json::read<RunRecord>(object);
    for (std::size_t index = 0; index < record.results.size(); ++index)
        if (const QString flaw = flaw_in(record.results[index]); !flaw.isEmpty())
            throw InputError(path, QString("result %1: %2").arg(index + 1).arg(flaw));
    return record;
}

/// A CSV has no column for a row's place on a curve; its label and its settings tell.
void restore_point(Result& row) {
    const QString value = row.label.section('@', 1);
    if (value.isEmpty())
        return;
    bool plain = false;
    const double x = value.toDouble(&plain);
    if (const double place = plain ? x : parse_bytes(value).value_or(0); place > 0)
        row.point = {row.label.section('@', 0, 0), row.params.key(value), place, !plain};
}

/// Nor does it say what was swept: the settings that differ between one device's rows of a case.
void restore_sweeps(std::vector<Result>& rows) {
    QHash<QString, std::vector<Result*>> cases;
    for (Result& row : rows)
        cases[QStringList{row.run_id, row.host, row.device_id, row.benchmark, row.label}.join('\n')].push_back(&row);
    for (const std::vector<Result*>& siblings : std::as_const(cases))
        for (const QString& name : siblings.front()->params.keys())
            if (std::ranges::any_of(siblings, [&](const Result* row) {
                    return row->params.value(name) != siblings.front()->params.value(name);
                }))
                for (Result* row : siblings)
                    row->swept[name] = row->params.value(name);
}

RunRecord record_of(std::vector<Result> rows) {
    RunRecord record;
    record.run_id = rows.front().run_id;
    record.time = rows.front().time;
    record.machine.host = rows.front().host;
    std::ranges::for_each(rows, restore_point);
    restore_sweeps(rows);
    record.results = std::move(rows);
    return record;
}

} // namespace

RunRecord parse_results(const QString& path, const QByteArray& content) {
    const QString text = decoded(content);
    const QStringView body = QStringView(text).trimmed();
    if (body.isEmpty())
        throw InputError(path, "the file is empty");
    if (body.startsWith('{'))
        return parse_json(path, text.toUtf8());
    return record_of(parse_result_csv(path, text));
}

RunRecord read_results(const QString& path) {
    constexpr qint64 largest = 1 << 30;
    QFile file(path);
    if (QFileInfo(path).isDir())
        throw InputError(path, "it is a folder, where a CSV or JSON result file is needed");
    if (!file.open(QIODevice::ReadOnly))
        throw InputError(path, file.errorString());
    if (file.size() > largest)
        throw InputError(path, "it is past the limit of 1 GiB for a result file");
    try {
        return parse_results(path, file.readAll());
    } catch (const std::bad_alloc&) {
        throw InputError(path, "it is too large for the free memory");
    }
}

bool looks_like_results(const QString& path) {
    QFile file(path);
    if (path.endsWith(".json", Qt::CaseInsensitive))
        return true;
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly))
        return false;
    const QString start = QTextStream(&file).read(4096);
    return start.contains("benchmark", Qt::CaseInsensitive) && start.contains("device", Qt::CaseInsensitive);
}

} // namespace ridgeline
