#include "app/cli/console.h"

#include "sdk/base/output_file.h"
#include "sdk/base/printable.h"

#include <QStringList>

#include <algorithm>
#include <cerrno>

#include <sys/ioctl.h>
#include <unistd.h>

namespace ridgeline {
namespace {

constexpr const char* clear_line = "\r\033[K";

bool is_terminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0 && qEnvironmentVariable("TERM") != "dumb";
}

int terminal_width() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

} // namespace

Console::Console() : bars_(is_terminal(stderr)) {}

Console::~Console() {
    hide_progress();
}

void Console::yield_standard_output() {
    output_ = stderr;
    if (!doubt_.isEmpty())
        warn(std::exchange(doubt_, {}));
}

// Colours travel as Unicode noncharacters, and become escape codes once the line is free of any others.
void Console::print(const QString& line) {
    static const QRegularExpression colour_mark(R"(\x{fdd0}(\d\d?)\x{fdd1})");
    QString shown = printable(line);
    if (in_colour())
        shown.replace(colour_mark, "\033[\\1m");
    // A reader that has closed the pipe, as `head` does, has all that it wants.
    if (const int failure = write_line(output_, shown); failure_ == 0 && failure != EPIPE)
        failure_ = failure;
}

QString Console::paint(const QString& text, Colour colour) const {
    const auto mark = [](int code) { return u'\ufdd0' + QString::number(code) + u'\ufdd1'; };
    return in_colour() ? mark(static_cast<int>(colour)) + text + mark(0) : text;
}

bool Console::in_colour() const {
    return is_terminal(output_) && qEnvironmentVariableIsEmpty("NO_COLOR");
}

void Console::require_printed() const {
    if (failure_ != 0)
        throw write_failure(output_ == stdout ? "standard output" : "standard error", failure_);
}

void Console::tell(const QString& line) {
    write_line(stderr, printable(line));
}

void Console::show_progress(double fraction, const QString& text) {
    constexpr int cells = 24;
    constexpr int redraw_ms = 100;
    if (!bars_)
        return;
    const QString shown = printable(text).replace('\n', ' ');
    const double done = std::clamp(fraction, 0.0, 1.0);
    const auto filled = static_cast<int>(done * cells);
    const QString bar = QString("%1%2 %3% ")
                            .arg(QString(filled, u'█'), QString(cells - filled, u'░'))
                            .arg(static_cast<int>(100 * done), 3) +
                        shown;
    const bool same_text = bar_.endsWith(shown);
    bar_ = bar;
    if (!same_text || drawn_.elapsed() >= redraw_ms)
        draw_bar();
}

void Console::hide_progress() {
    if (!std::exchange(bar_, {}).isEmpty())
        std::fputs(clear_line, stderr);
}

int Console::write_line(std::FILE* stream, const QString& line) {
    if (!bar_.isEmpty())
        std::fputs(clear_line, stderr);
    const bool written = std::fputs((line + '\n').toUtf8().constData(), stream) >= 0 && std::fflush(stream) == 0;
    const int failure = written ? 0 : errno;
    if (!bar_.isEmpty())
        draw_bar();
    return failure;
}

void Console::draw_bar() {
    std::fputs((clear_line + bar_.left(terminal_width() - 1)).toUtf8().constData(), stderr);
    drawn_.start();
}

QString wrap(const QString& text, qsizetype indent, qsizetype width) {
    QStringList lines(1);
    for (const QString& word : text.split(' ', Qt::SkipEmptyParts)) {
        if (!lines.last().isEmpty() && indent + lines.last().size() + 1 + word.size() > width)
            lines.append(QString());
        lines.last() += lines.last().isEmpty() ? word : ' ' + word;
    }
    return lines.join('\n' + QString(indent, ' '));
}

} // namespace ridgeline
