#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace ridgeline::octree {

/// A Morton code: bit b of axis a is bit dim * b + a.
using Code = std::uint64_t;

/// Marks a link to a leaf, whose index is the other bits.
constexpr std::uint32_t leaf_flag = 1U << 31U;

/// A leaf is a distinct code, and an inner node is a cell that holds two or more. Node 0 is the root; other nodes come
/// in any order. With one leaf there is no node.
struct Tree {
    std::vector<Code> leaves; ///< ascending
    std::vector<std::uint32_t> leaf_parents;

    std::vector<Code> cells;            ///< a 1, and then the dim * level bits that the node's codes start with
    std::vector<std::uint32_t> parents; ///< the root's is 0
    /// 2^dim for each node, by the code's next dim bits: a node, a leaf, or 0 where that part of the cell is empty.
    std::vector<std::uint32_t> children;
};

inline int level_of(Code cell, int dim) {
    return (static_cast<int>(std::bit_width(cell)) - 1) / dim;
}

/// In the cells of its own level.
inline std::array<std::uint32_t, 3> position_of(Code cell, int dim) {
    std::array<std::uint32_t, 3> position{};
    for (int bit = 0, level = level_of(cell, dim); bit < level; ++bit)
        for (int axis = 0; axis < dim; ++axis, cell >>= 1U)
            position[axis] |= static_cast<std::uint32_t>(cell & 1U) << bit;
    return position;
}

} // namespace ridgeline::octree
