#pragma once

#include <QThread>

#include <algorithm>
#include <future>
#include <vector>

namespace ridgeline {

/// For the host's part of the work, which a user waits for.
inline std::size_t host_threads() {
    return std::clamp(QThread::idealThreadCount(), 1, 16);
}

/// A driver may return with the upper halves of the AVX registers in use, and new threads inherit that. On Intel's
/// newer cores each call into the maths library then takes many times as long.
inline void clear_upper_vectors() {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx"))
        []() __attribute__((target("avx"))) {
            __builtin_ia32_vzeroupper();
        }
    ();
#endif
}

/// Calls `work(first, end)` for each thread's share of `count` things.
void in_shares(std::size_t count, std::size_t threads, const auto& work) {
    threads = std::clamp<std::size_t>(count, 1, threads);
    clear_upper_vectors();
    std::vector<std::future<void>> others;
    for (std::size_t share = 1; share < threads; ++share)
        others.push_back(std::async(std::launch::async, work, share * count / threads, (share + 1) * count / threads));
    work(0, count / threads);
    for (std::future<void>& other : others)
        other.get();
}

/// Calls `work(index)` for each of `count` things, on several threads.
void for_each_at_once(std::size_t count, const auto& work) {
    in_shares(count, host_threads(), [&](std::size_t first, std::size_t end) {
        for (std::size_t index = first; index < end; ++index)
            work(index);
    });
}

} // namespace ridgeline
