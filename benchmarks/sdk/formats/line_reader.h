#pragma once

#include <QFile>
#include <QStringDecoder>

#include <optional>
#include <string>
#include <string_view>

namespace ridgeline {

/// Streams a text file as lines of UTF-8, whatever its byte-order mark and line ends. What it gives is valid until
/// the next call.
class LineReader {
public:
    /// Throws InputError when the file cannot be read.
    explicit LineReader(const QString& path);

    /// Without its end; nothing after the last one.
    std::optional<std::string_view> next_line();

    /// For binary data below a text header; fewer than `count` only at the file's end.
    std::string_view next_bytes(std::size_t count);

    /// Of the line last given, from 1.
    std::size_t line_number() const { return line_number_; }

    /// The most bytes that are still to come.
    std::size_t bytes_left() const;

    /// Throws InputError that names the file and the line last given.
    [[noreturn]] void fail(const QString& cause) const;

private:
    bool refill();

    QFile file_;
    std::optional<QStringDecoder> decoder_; ///< for UTF-16 and UTF-32
    std::string buffer_;
    std::size_t position_ = 0;
    std::size_t line_number_ = 0;
};

/// A piece of a file for a message: in quotes, short and printable.
QString quoted_excerpt(std::string_view text);

} // namespace ridgeline
