#pragma once

#include "app/protocol/frame.h"
#include "sdk/peers.h"

#include <deque>
#include <functional>
#include <map>

namespace ridgeline {

/// A job's streams to its peers, as parcels on the worker's channel. The supervising rank carries them on.
class Mailbox final : public Peers::Link {
public:
    using Send = std::function<void(const Frame&)>;

    /// Waits for the next frame; nothing when the channel has closed.
    using Receive = std::function<std::optional<Frame>()>;

    Mailbox(std::size_t rank, Send send, Receive receive)
        : rank_(rank), send_(std::move(send)), receive_(std::move(receive)) {}

    void send(std::size_t peer, std::span<const std::byte> bytes) override;
    void receive(std::size_t peer, std::span<std::byte> bytes) override;

private:
    void await_parcel();

    std::size_t rank_;
    Send send_;
    Receive receive_;
    std::map<std::size_t, std::deque<QByteArray>> unread_; ///< by sender
};

} // namespace ridgeline
