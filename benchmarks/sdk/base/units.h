#pragma once

#include <QStringList>

#include <optional>

namespace ridgeline {

/// The unit of a score: a rate such as "GB/s" or "slices/s", or a time for one item ("ns", "us", "ms", "s").
class Unit {
public:
    /// Throws Error for a name that is neither.
    explicit Unit(const QString& name);

    bool higher_is_better() const { return rate_; }

    /// The score of `amount` items in `seconds`.
    double score(double amount, double seconds) const { return (rate_ ? amount / seconds : seconds / amount) / scale_; }

private:
    bool rate_ = false;
    double scale_ = 1;
};

/// The shortest text that reads back as the same double, with a decimal point in every locale.
QString exact_number(double value);

/// "64KiB", or a plain count where no prefix divides it.
QString exact_bytes(quint64 bytes);

/// Reads "4096", "64K", "64KiB" or "1.5 GiB"; "64MB" is decimal.
std::optional<double> parse_bytes(const QString& text);

/// Four significant digits, for reading: "64,280", "164.2", "0.05120".
QString readable_number(double value);

/// "21.5 GiB"
QString readable_bytes(quint64 bytes);

/// "312 us", "1.25 s"
QString readable_seconds(double seconds);

/// "a, b or c"
QString join_alternatives(QStringList words);

} // namespace ridgeline
