#include "app/cli/console.h"

#include <QStringList>

#include <algorithm>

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
}

void Console::print(const QString& line) {
    write_line(output_, line);
}

QString Console::paint(const QString& text, Colour colour) const {
    if (!is_terminal(output_) || !qEnvironmentVariableIsEmpty("NO_COLOR"))
        return text;
    return "\033[" + QString::number(static_cast<int>(colour)) + 'm' + text + "\033[0m";
}

void Console::tell(const QString& line) {
    write_line(stderr, line);
}

void Console::show_progress(double fraction, const QString& text) {
    constexpr int cells = 24;
    constexpr int redraw_ms = 100;
    if (!bars_)
        return;
    const double done = std::clamp(fraction, 0.0, 1.0);
    const auto filled = static_cast<int>(done * cells);
    const QString bar = QString("%1%2 %3% ")
                            .arg(QString(filled, u'█'), QString(cells - filled, u'░'))
                            .arg(static_cast<int>(100 * done), 3) +
                        text;
    const bool same_text = bar_.endsWith(text);
    bar_ = bar;
    if (!same_text || drawn_.elapsed() >= redraw_ms)
        draw_bar();
}

void Console::hide_progress() {
    if (!std::exchange(bar_, {}).isEmpty())
        std::fputs(clear_line, stderr);
}

void Console::write_line(std::FILE* stream, const QString& line) {
    if (!bar_.isEmpty())
        std::fputs(clear_line, stderr);
    std::fputs((line + '\n').toUtf8().constData(), stream);
    std::fflush(stream);
    if (!bar_.isEmpty())
        draw_bar();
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
