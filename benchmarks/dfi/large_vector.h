#pragma once

#include "sdk/base/shares.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>

namespace ridgeline::dfi {

/// `count` zeros. Fresh memory costs a fault for each page, and a batch has some 200,000 of them before its first slice
/// is written. So this asks for huge pages, and has all threads take the faults.
template <class T>
std::vector<T> large_vector(std::size_t count) {
    constexpr std::size_t bytes_a_thread = 8U << 20U;
    std::vector<T> values;
    values.reserve(count);
    if (const std::size_t bytes = count * sizeof(T); bytes >= bytes_a_thread) {
        const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
        char* start = reinterpret_cast<char*>(values.data());
        start += page - reinterpret_cast<std::uintptr_t>(start) % page;
        const std::size_t pages = bytes / page - 1;
        madvise(start, pages * page, MADV_HUGEPAGE); // only advice, which a system may decline
        in_shares(pages, std::min(host_threads(), bytes / bytes_a_thread), [&](std::size_t first, std::size_t end) {
            for (std::size_t index = first; index < end; ++index)
                static_cast<volatile char*>(start)[index * page] = 0;
        });
    }
    values.resize(count);
    return values;
}

} // namespace ridgeline::dfi
