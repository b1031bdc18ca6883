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

// The peer comes last, so that taking it off moves nothing.
Parcel Parcel::of(Frame frame) {
    const qsizetype length = frame.body.size() - static_cast<qsizetype>(sizeof(qint32));
    if (length < 0)
        return {-1, {}};
    const auto peer = qFromLittleEndian<qint32>(frame.body.constData() + length);
    frame.body.truncate(length);
    return {peer, std::move(frame.body)};
}

Frame Parcel::frame() && {
    const auto trailer = qToLittleEndian<qint32>(peer);
    bytes.append(reinterpret_cast<const char*>(&trailer), sizeof trailer);
    return {Frame::Kind::parcel, std::move(bytes)};
}

} // namespace ridgeline
