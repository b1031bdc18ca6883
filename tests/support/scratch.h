#pragma once

#include "sdk/formats/stack.h"

#include <QTemporaryDir>

#include <vector>

namespace ridgeline::test {

struct Stack {
    StackShape shape;
    std::vector<float> values;
};

QByteArray read_file(const QString& path);
Stack read_stack(const QString& path);

/// A file under RIDGELINE_TEST_DATA; empty when that is not set.
QString public_file(const QString& name);

/// A temporary folder, whose path has a space and an accent.
class Scratch {
public:
    Scratch();

    QString path(const QString& name = {}) const { return folder_.filePath(name); }

    /// These give the file's path.
    QString write(const QString& name, const QByteArray& content) const;
    QString write(const QString& name, const Stack& stack) const;

    /// All that it holds, hidden files too.
    QStringList names() const;

private:
    QTemporaryDir folder_;
};

} // namespace ridgeline::test
