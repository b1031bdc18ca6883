#pragma once

#include <QElapsedTimer>
#include <QString>

#include <cstdio>

namespace ridgeline {

/// Standard output and standard error, with a progress bar that keeps out of the way of both. Bars and colour are
/// for terminals only, and no other control character gets through.
class Console {
public:
    enum class Colour { bold = 1, dim = 2, red = 31, green = 32, yellow = 33 };

    Console();
    ~Console();
    Q_DISABLE_COPY_MOVE(Console)

    /// Sends `print` to standard error, when standard output carries CSV or JSON.
    void yield_standard_output();

    /// A warning to give if standard output is ever yielded.
    void distrust_standard_output(const QString& why) { doubt_ = why; }

    /// One line of the command's output.
    void print(const QString& line = {});

    /// `text`, marked so that `print` shows it in colour if that goes to a terminal.
    QString paint(const QString& text, Colour colour) const;

    /// Throws InputError, with the system's reason, if a line of the output could not be written.
    void require_printed() const;

    /// One line on standard error.
    void tell(const QString& line);
    void warn(const QString& message) { tell("warning: " + message); }

    void show_progress(double fraction, const QString& text);
    void hide_progress();

private:
    bool in_colour() const;

    /// Gives the value of `errno` for a failure, and else 0.
    int write_line(std::FILE* stream, const QString& line);
    void draw_bar();

    std::FILE* output_ = stdout;
    int failure_ = 0; ///< of the first line that could not be printed
    bool bars_;
    QString doubt_;
    QString bar_;
    QElapsedTimer drawn_;
};

/// Breaks at spaces to fit `width` columns; each line but the first starts with `indent` spaces.
QString wrap(const QString& text, qsizetype indent, qsizetype width = 100);

} // namespace ridgeline
