#include "app/results/result_files.h"

#include "app/results/csv.h"
#include "app/results/pending_file.h"
#include "sdk/base/error.h"

#include <unistd.h>

namespace ridgeline {

ResultFile::ResultFile(QString path, Format format)
    : path_(std::move(path)), format_(format), stream_(is_stream(path_)) {
    if (!stream_)
        const PendingFile writable(path_);
}

void ResultFile::update(const RunRecord& record) {
    if (format_ == Format::json) {
        if (!stream_)
            replace_file(path_, record.to_json());
        return;
    }
    const bool first = rows_written_ == 0;
    QByteArray lines = first ? csv_header() : QByteArray();
    for (; rows_written_ < record.results.size(); ++rows_written_)
        lines += csv_row(record.results[rows_written_]);
    if (first && !stream_)
        replace_file(path_, lines);
    else
        append(lines);
}

void ResultFile::finish(const RunRecord& record) {
    if (format_ == Format::json && stream_ && !record.results.empty())
        append(record.to_json());
}

void ResultFile::append(const QByteArray& bytes) {
    if (!file_->isOpen()) {
        constexpr auto mode = QIODevice::WriteOnly | QIODevice::Unbuffered;
        file_->setFileName(path_);
        if (!(path_ == "-" ? file_->open(STDOUT_FILENO, mode) : file_->open(mode | QIODevice::Append)))
            throw InputError(path_, "it cannot be written: " + file_->errorString());
    }
    const qint64 whole = stream_ ? 0 : file_->size();
    if (file_->write(bytes) == bytes.size())
        return;
    const QString cause = file_->errorString();
    if (!stream_)
        file_->resize(whole); // leave no half row
    throw InputError(path_, "it cannot be written: " + cause);
}

} // namespace ridgeline
