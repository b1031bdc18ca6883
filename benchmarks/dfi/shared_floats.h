#pragma once

#include <QFile>

#include <array>
#include <memory>
#include <span>

namespace ridgeline::dfi {

/// Memory that one process writes and another on the same machine reads. It has no name in any folder, so nothing is
/// left behind when they are killed.
class SharedFloats {
public:
    /// What the reader must be told. The default leads nowhere.
    struct Address {
        qint64 process = 0;
        qint64 descriptor = 0;
        std::array<char, 32> token{};
    };

    /// Both give nothing where the system does not allow it, and `open` also for an address on another machine.
    static std::unique_ptr<SharedFloats> create(std::size_t count);
    static std::unique_ptr<SharedFloats> open(const Address& address, std::size_t count);

    const Address& address() const { return address_; }
    std::span<float> values() const { return values_; }

private:
    bool map(std::size_t count);

    Address address_;
    QFile file_;
    std::span<float> values_;
};

} // namespace ridgeline::dfi
