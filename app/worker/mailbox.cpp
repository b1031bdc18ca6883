#include "app/worker/mailbox.h"

#include "sdk/base/error.h"

#include <cstring>

namespace ridgeline {

void Mailbox::send(std::size_t peer, std::span<const std::byte> bytes) {
    // Pieces of this size are on their way while the next are written, and never meet a limit on a length.
    constexpr std::size_t piece_size = 1U << 20U;
    for (std::size_t first = 0; first < bytes.size(); first += piece_size) {
        QByteArray piece(reinterpret_cast<const char*>(&bytes[first]),
                         static_cast<qsizetype>(std::min(piece_size, bytes.size() - first)));
        if (peer == rank_)
            unread_[peer].push_back(std::move(piece));
        else
            send_(Parcel{static_cast<int>(peer), std::move(piece)}.frame());
    }
}

void Mailbox::receive(std::size_t peer, std::span<std::byte> bytes) {
    std::deque<QByteArray>& pieces = unread_[peer];
    while (!bytes.empty()) {
        while (pieces.empty())
            await_parcel();
        const std::size_t count = std::min<std::size_t>(bytes.size(), pieces.front().size());
        std::memcpy(bytes.data(), pieces.front().constData(), count);
        bytes = bytes.subspan(count);
        if (pieces.front().remove(0, static_cast<qsizetype>(count)).isEmpty())
            pieces.pop_front();
    }
}

void Mailbox::await_parcel() {
    std::optional<Frame> frame = receive_ ? receive_() : std::nullopt;
    if (!frame || frame->kind != Frame::Kind::parcel)
        throw Error("the other ranks are gone");
    Parcel parcel = Parcel::of(std::move(*frame));
    unread_[parcel.peer].push_back(std::move(parcel.bytes));
}

} // namespace ridgeline
