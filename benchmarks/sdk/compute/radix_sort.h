#pragma once

#include "sdk/compute/scan.h"

namespace ridgeline {

/// A stable radix sort of 64-bit keys. Its stages are `sort-count`, `sort-scan` and `sort-move`.
class RadixSort {
public:
    /// For `count` keys, from 1 to 2^30.
    RadixSort(Device& device, std::size_t count);

    /// For a job to offer among its own; their names start with SORT_.
    Axes axes() const;
    void build(const Variant& variant);

    /// Sorts keys that are below 2^bits. They go to and fro between the two buffers: afterwards `keys` is the one that
    /// holds them in order, and `spare` the other.
    void enqueue(Queue& queue, Buffer<cl_ulong>& keys, Buffer<cl_ulong>& spare, int bits);

private:
    /// `done` counts the bits that are in order already.
    void pass_on_processor(Queue& queue, const Buffer<cl_ulong>& keys, const Buffer<cl_ulong>& moved, cl_int done);
    void pass_on_gpu(Queue& queue, const Buffer<cl_ulong>& keys, const Buffer<cl_ulong>& moved, cl_int done, int bits);

    Device& device_;
    std::size_t count_;
    Scan scan_;

    Defines shape_;
    std::size_t tile_length_ = 1;
    Buffer<cl_uint> counts_;
    Buffer<cl_uchar> notes_;
    Kernel count_digits_;
    Kernel count_notes_;
    Kernel move_;
    Buffer<cl_uint> totals_;
    Kernel scan_rows_;
};

} // namespace ridgeline
