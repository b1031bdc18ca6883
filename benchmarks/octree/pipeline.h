#pragma once

#include "cloud.h"
#include "sdk/compute/radix_sort.h"
#include "tree.h"

namespace ridgeline::octree {

/// The whole construction on the device.
class Pipeline {
public:
    Pipeline(Device& device, const Cloud& cloud);

    Axes axes() const;
    void build(const Variant& variant);

    /// The first call after `build` waits for the count of nodes, to allocate them; later ones never wait.
    void enqueue(Queue& queue);

    std::size_t leaf_count() const { return leaf_count_; }
    std::size_t node_count() const { return node_count_; }
    std::vector<Code> download_cells() const;
    Tree download() const;

private:
    void allocate_nodes();

    Device& device_;
    Grid grid_;
    std::size_t count_;
    std::size_t vectors_; ///< of four points
    std::size_t leaf_count_ = 0;
    std::size_t node_count_ = 0;
    bool counted_ = false;

    Buffer<cl_uint> coordinates_;
    Buffer<cl_ulong> codes_;
    Buffer<cl_ulong> leaves_;  ///< the sort's spare buffer, until it is done
    Buffer<cl_uint> distinct_; ///< each group's first leaf, and then the count of leaves
    Buffer<cl_uchar> depths_;
    Buffer<cl_uint> node_above_;
    Buffer<cl_uint> leaf_parents_;
    Buffer<cl_uint> firsts_; ///< each radix node's first octree node, and then the count of those
    Buffer<cl_ulong> cells_;
    Buffer<cl_uint> parents_;
    Buffer<cl_uint> children_;

    RadixSort sort_;
    Scan scan_;
    Defines shape_;
    std::size_t distinct_groups_ = 0;
    Kernel morton_codes_;
    Kernel count_distinct_;
    Kernel keep_distinct_;
    Kernel radix_tree_;
    Kernel count_splits_;
    Kernel make_nodes_;
    Kernel link_nodes_;
};

} // namespace ridgeline::octree
