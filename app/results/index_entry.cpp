#include "app/results/index_entry.h"

#include <QCryptographicHash>
#include <QJsonDocument>

namespace ridgeline::index_entry {
namespace {

/// Raise it when what an entry holds changes, so that earlier entries are made again.
constexpr int layout_version = 2;

QByteArray checksum(const QByteArray& text, const QString& stamp) {
    QCryptographicHash hash(QCryptographicHash::Md5);
    hash.addData(QString("%1 %2\n").arg(layout_version).arg(stamp).toUtf8());
    hash.addData(text);
    return hash.result().toHex();
}

QByteArray sealed(const QByteArray& text, const QString& stamp) {
    return checksum(text, stamp) + text;
}

std::optional<QByteArray> unsealed(const QByteArray& bytes, const QString& stamp) {
    const int length = 2 * QCryptographicHash::hashLength(QCryptographicHash::Md5);
    QByteArray text = bytes.mid(length);
    if (bytes.left(length) != checksum(text, stamp))
        return std::nullopt;
    return text;
}

QByteArray line_of(const auto& value) {
    return QJsonDocument(json::write(value).toObject()).toJson(QJsonDocument::Compact);
}

QByteArray start_of_line(const Result& row) {
    return '\n' + QString(row.benchmark + '/' + row.title()).toUtf8().toPercentEncoding() + ' ';
}

} // namespace

QByteArray write(const QString& stamp, const RunSummary& summary, const std::vector<Result>& scores) {
    QByteArray lines;
    for (const Result& row : scores)
        lines += start_of_line(row) + line_of(BriefRow{row});
    return sealed(line_of(summary) + '\n', stamp) + sealed(lines + '\n', stamp);
}

std::optional<RunSummary> summary(const QByteArray& first_line, const QString& stamp) {
    const std::optional<QByteArray> text = unsealed(first_line, stamp);
    if (!text)
        return std::nullopt;
    return json::read<RunSummary>(QJsonDocument::fromJson(*text).object());
}

std::optional<std::vector<Result>> scores(const QByteArray& entry, const QString& stamp,
                                          const std::optional<Result>& like) {
    const std::optional<QByteArray> lines = unsealed(entry.mid(entry.indexOf('\n') + 1), stamp);
    if (!lines)
        return std::nullopt;
    const QByteArray start = like ? start_of_line(*like) : "\n";
    std::vector<Result> rows;
    for (qsizetype at = lines->indexOf(start); at >= 0; at = lines->indexOf(start, at + 1)) {
        const QByteArray line = lines->mid(at, lines->indexOf('\n', at + 1) - at);
        if (const qsizetype space = line.indexOf(' '); space >= 0)
            rows.push_back(json::read<BriefRow>(QJsonDocument::fromJson(line.mid(space)).object()).row);
    }
    return rows;
}

} // namespace ridgeline::index_entry
