#include "tests/support/scratch.h"

#include <QFile>

#include <stdexcept>

namespace ridgeline::test {

QByteArray read_file(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw std::runtime_error("cannot read " + path.toStdString());
    return file.readAll();
}

Stack read_stack(const QString& path) {
    const auto reader = open_stack(path);
    Stack stack{reader->shape(), {}};
    const std::size_t size = stack.shape.page_size();
    stack.values.resize(stack.shape.pages * size);
    for (std::size_t page = 0; page < stack.shape.pages; ++page)
        reader->read(page, std::span(stack.values).subspan(page * size, size));
    return stack;
}

QString public_file(const QString& name) {
    const QString folder = qEnvironmentVariable("RIDGELINE_TEST_DATA");
    return folder.isEmpty() ? folder : folder + '/' + name;
}

Scratch::Scratch() : folder_(QDir::tempPath() + "/ridgeline tést-XXXXXX") {}

QString Scratch::write(const QString& name, const QByteArray& content) const {
    QDir().mkpath(QFileInfo(path(name)).path());
    QFile file(path(name));
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
        throw std::runtime_error("cannot write " + name.toStdString());
    return path(name);
}

QString Scratch::write(const QString& name, const Stack& stack) const {
    QDir().mkpath(QFileInfo(path(name)).path());
    const auto writer = create_stack(path(name), stack.shape);
    const std::size_t size = stack.shape.page_size();
    for (std::size_t page = 0; page < stack.shape.pages; ++page)
        writer->append(std::span(stack.values).subspan(page * size, size));
    writer->close();
    return path(name);
}

QStringList Scratch::names() const {
    return QDir(folder_.path()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot, QDir::Name);
}

} // namespace ridgeline::test
