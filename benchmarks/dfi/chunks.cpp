#include "chunks.h"

#include "correction.h"
#include "sdk/base/error.h"
#include "sdk/compute/queue.h"

#include <array>

namespace ridgeline::dfi {

std::size_t largest_chunk(std::size_t slices, std::size_t ranks) {
    return 2 * divide_up(divide_up(slices, 2), ranks);
}

ChunkWriter::ChunkWriter(const Peers& peers, const QString& path, const StackShape& shape, std::size_t chunk)
    : peers_(peers), shape_(shape), chunk_(chunk), file_(peers.leads() ? create_stack(path, shape) : nullptr),
      arrived_(peers.leads() && peers.size() > 1 ? shape.page_size() : 0) {}

void ChunkWriter::write(std::size_t first, std::span<const float> slices) {
    const auto slice = [&](std::size_t index) {
        return slices.subspan(index * shape_.page_size(), shape_.page_size());
    };
    // Only a rank's first chunk meets the reference, but poison shows a later one that was not computed.
    for (std::size_t index = 0; index < slices_from(first); ++index)
        if (!all_finite(slice(index)))
            throw WrongResult(QString("slice %1 is not finite, or was never written").arg(first + index));

    // A chunk travels only when it is called for, one ahead of the writing, so that a slow disk fills no memory.
    std::array<char, 1> call{};
    if (!peers_.leads()) {
        peers_.receive(0, call);
        peers_.send(0, slices.first(slices_from(first) * shape_.page_size()));
        return;
    }
    const std::size_t senders = std::min(peers_.size(), divide_up(shape_.pages - first, chunk_));
    for (std::size_t peer = 0; peer < senders; ++peer) {
        if (peer + 1 < senders)
            peers_.send(peer + 1, call);
        for (std::size_t index = 0; index < slices_from(first + peer * chunk_); ++index) {
            if (peer > 0)
                peers_.receive(peer, arrived_);
            file_->append(peer > 0 ? std::span<const float>(arrived_) : slice(index));
        }
    }
}

void ChunkWriter::close() {
    if (file_)
        file_->close();
}

} // namespace ridgeline::dfi
