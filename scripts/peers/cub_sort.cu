// Sorts the 48-bit codes of a file, writes them back, and prints the median milliseconds.

#include <cub/device/device_radix_sort.cuh>
#include <thrust/device_vector.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <vector>

int main(int argc, char** argv) {
    if (argc != 2)
        return 2;
    const std::size_t bytes = std::filesystem::file_size(argv[1]);
    std::vector<std::uint64_t> host(bytes / sizeof(std::uint64_t));
    std::ifstream(argv[1], std::ios::binary).read(reinterpret_cast<char*>(host.data()), bytes);

    const thrust::device_vector<std::uint64_t> codes(host);
    thrust::device_vector<std::uint64_t> sorted(host.size());
    std::size_t scratch_bytes = 0;
    const auto sort = [&](void* scratch) {
        return cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes, codes.data().get(), sorted.data().get(),
                                              static_cast<int>(host.size()), 0, 48);
    };
    sort(nullptr);
    thrust::device_vector<char> scratch(scratch_bytes);

    constexpr int batch = 20;
    std::vector<double> times;
    for (int sample = 0; sample < 15; ++sample) {
        const auto start = std::chrono::steady_clock::now();
        for (int turn = 0; turn < batch; ++turn)
            if (sort(scratch.data().get()) != cudaSuccess)
                return 1;
        if (cudaDeviceSynchronize() != cudaSuccess)
            return 1;
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    std::cout << times[times.size() / 2] / batch << '\n';
    thrust::copy(sorted.begin(), sorted.end(), host.begin());
    std::ofstream(argv[1], std::ios::binary).write(reinterpret_cast<const char*>(host.data()), bytes);
}
