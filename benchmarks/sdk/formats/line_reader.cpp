#include "sdk/formats/line_reader.h"

#include "sdk/base/error.h"

#include <algorithm>

namespace ridgeline {

LineReader::LineReader(const QString& path) : file_(path) {
    if (!file_.open(QIODevice::ReadOnly))
        throw InputError(path, file_.errorString());
    const auto encoding = QStringConverter::encodingForData(file_.peek(4));
    if (encoding == QStringConverter::Utf8)
        file_.skip(3);
    else if (encoding)
        decoder_.emplace(*encoding);
}

bool LineReader::refill() {
    constexpr qint64 chunk_bytes = 1 << 18;
    QByteArray chunk = file_.read(chunk_bytes);
    if (file_.error() != QFile::NoError)
        throw InputError(file_.fileName(), file_.errorString());
    if (chunk.isEmpty())
        return false;
    if (decoder_)
        chunk = QString(decoder_->decode(chunk)).toUtf8();
    buffer_.erase(0, position_).append(chunk.constData(), chunk.size());
    position_ = 0;
    return true;
}

std::optional<std::string_view> LineReader::next_line() {
    constexpr std::size_t longest_line = 1U << 20U;
    std::string_view rest;
    std::size_t length = 0;
    ++line_number_;
    do {
        rest = std::string_view(buffer_).substr(position_);
        length = std::find_if(rest.begin(), rest.end(), [](char c) { return c == '\n' || c == '\r'; }) - rest.begin();
        if (length > longest_line)
            fail("it is longer than 1 MiB, so this is no text of the expected kind");
    } while (length + 1 >= rest.size() && refill()); // one byte past the end tells CR from CRLF
    if (rest.empty()) {
        --line_number_;
        return std::nullopt;
    }
    position_ += std::min(rest.size(), length + (rest.substr(length).starts_with("\r\n") ? 2 : 1));
    return rest.substr(0, length);
}

std::string_view LineReader::next_bytes(std::size_t count) {
    while (buffer_.size() - position_ < count && refill()) {
    }
    const std::string_view bytes = std::string_view(buffer_).substr(position_, count);
    position_ += bytes.size();
    return bytes;
}

std::size_t LineReader::bytes_left() const {
    // Two bytes of UTF-16 become at most three.
    return buffer_.size() - position_ + static_cast<std::size_t>(file_.bytesAvailable()) * (decoder_ ? 2 : 1);
}

void LineReader::fail(const QString& cause) const {
    throw InputError(file_.fileName(), QString("line %1: ").arg(line_number_) + cause);
}

QString quoted_excerpt(std::string_view text) {
    constexpr std::size_t longest = 40;
    QString shown = QString::fromUtf8(text.data(), static_cast<qsizetype>(std::min(text.size(), longest)));
    for (QChar& character : shown)
        if (!character.isPrint())
            character = character.isSpace() ? u' ' : u'?';
    return '\'' + shown + (text.size() > longest ? "...'" : "'");
}

} // namespace ridgeline
