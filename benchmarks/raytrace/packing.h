#pragma once

// The scene as the kernel reads it; kernels/raytrace/traverse.cl gives the layout.

#include "scene.h"
#include "sdk/compute/opencl.h"

#include <algorithm>
#include <bit>

namespace ridgeline::raytrace {

inline cl_float4 packed(Vector vector, double last = 0) {
    return {{static_cast<float>(vector.x), static_cast<float>(vector.y), static_cast<float>(vector.z),
             static_cast<float>(last)}};
}

/// Up to `arity` nodes that together make up `root`: the largest is opened until there are enough.
inline std::vector<int> children_of(const Scene& scene, int root, std::size_t arity) {
    const auto size = [&](int node) { return scene.nodes[node].is_leaf() ? -1 : scene.nodes[node].box.area(); };
    std::vector<int> children{root};
    while (children.size() < arity) {
        const auto largest = std::ranges::max_element(children, {}, size);
        const Node& opened = scene.nodes[*largest];
        if (opened.is_leaf())
            break;
        *largest = opened.left;
        children.push_back(opened.right);
    }
    return children;
}

/// Appends the wide node for `root` and those below it, and gives its number.
inline int pack_nodes(const Scene& scene, int root, std::size_t arity, std::vector<float>& words) {
    // The box test is off by a few roundings of the largest coordinate, which is under 256.
    constexpr double margin = 0x1p-12;
    const std::size_t first = words.size();
    words.resize(first + 8 * arity, -1); // a box of negative size is never hit
    const std::vector<int> children = children_of(scene, root, arity);
    for (std::size_t slot = 0; slot < children.size(); ++slot) {
        const Node& child = scene.nodes[children[slot]];
        for (int axis = 0; axis < 3; ++axis) {
            const double low = child.box.low[axis];
            const double high = child.box.high[axis];
            words[first + axis * arity + slot] = static_cast<float>((low + high) / 2);
            words[first + (3 + axis) * arity + slot] = static_cast<float>((high - low) / 2 + margin);
        }
        const int link = child.is_leaf() ? ~child.sphere : pack_nodes(scene, children[slot], arity, words);
        words[first + 6 * arity + slot] = std::bit_cast<float>(link);
    }
    return static_cast<int>(first / (8 * arity));
}

} // namespace ridgeline::raytrace
