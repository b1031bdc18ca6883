#pragma once

#include <QElapsedTimer>
#include <QString>

#include <cstdio>

namespace ridgeline {

/// Standard output and standard error, with a progress bar that keeps out of the way of both. Bars and colour are
/// for terminals only.
class Console {
public:
    enum class Colour { bold = 1, dim = 2, red = 31, green = 32, yellow = 33 };

    Console();
    ~Console();
    Q_DISABLE_COPY_MOVE(Console)

    /// Sends `print` to standard error, when standard output carries CSV or JSON.
    void yield_standard_output();

    /// One line of the command's output.
    void print(const QString& line = {});

    /// `text` in colour, if `print` goes to a terminal.
    QString paint(const QString& text, Colour colour) const;

    /// One line on standard error.
    void tell(const QString& line);
    void warn(const QString& message) { tell("warning: " + message); }

    void show_progress(double fraction, const QString& text);
    void hide_progress();

private:
    void write_line(std::FILE* stream, const QString& line);
    void draw_bar();

    std::FILE* output_ = stdout;
    bool bars_;
    QString bar_;
    QElapsedTimer drawn_;
};

/// Breaks at spaces to fit `width` columns; each line but the first starts with `indent` spaces.
QString wrap(const QString& text, qsizetype indent, qsizetype width = 100);

} // namespace ridgeline
