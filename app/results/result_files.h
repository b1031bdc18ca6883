#pragma once

#include "app/results/run_record.h"

#include <QFile>

#include <memory>

namespace ridgeline {

/// Keeps a file up to date with a run, so that it is whole and holds every finished row whenever the program dies.
/// An earlier file stays until the first row is there to replace it. Failures throw InputError.
class ResultFile {
public:
    enum class Format { csv, json };

    /// Checks that the path can be written; "-" is standard output.
    ResultFile(QString path, Format format);

    Format format() const { return format_; }

    /// Call it after each new row.
    void update(const RunRecord& record);

    /// Call it at the end. A pipe cannot be rewritten, so it gets its JSON only now.
    void finish(const RunRecord& record);

private:
    void append(const QByteArray& bytes);

    QString path_;
    Format format_;
    bool stream_;
    std::unique_ptr<QFile> file_ = std::make_unique<QFile>();
    std::size_t rows_written_ = 0;
};

} // namespace ridgeline
