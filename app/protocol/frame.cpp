#include "app/protocol/frame.h"

#include <QtEndian>

namespace ridgeline {
namespace {

constexpr qsizetype header_size = 1 + sizeof(quint32);

} // namespace

QByteArray Frame::bytes() const {
    QByteArray header(header_size, static_cast<char>(kind));
    qToLittleEndian(static_cast<quint32>(body.size()), header.data() + 1);
    return header + body;
}

std::optional<Frame> Frame::take(QByteArray& received) {
    if (received.size() < header_size)
        return std::nullopt;
    const qsizetype length = qFromLittleEndian<quint32>(received.constData() + 1);
    if (received.size() < header_size + length)
        return std::nullopt;
    Frame frame{static_cast<Kind>(received.front()), received.mid(header_size, length)};
    received.remove(0, header_size + length);
    return frame;
}

} // namespace ridgeline
