#include "checks.h"

#include "reference.h"

#include <optional>

namespace ridgeline::octree {
namespace {

/// Visits a tree depth first, and counts what contradicts the definition. It trusts no link.
class Walk {
public:
    /// `wanted` has the cells that it should meet, in order; it may be null.
    Walk(const Grid& grid, const Tree& tree, const std::vector<Code>* wanted)
        : grid_(grid), tree_(tree), wanted_(wanted) {}

    std::size_t faults() {
        visit(tree_.cells.empty() ? leaf_flag : 0, 1, 0, 0);
        expect(leaves_met_ == tree_.leaves.size() && nodes_met_ == tree_.cells.size());
        return faults_;
    }

private:
    bool expect(bool holds) {
        faults_ += holds ? 0 : 1;
        return holds;
    }

    void visit(std::uint32_t link, Code cell, int level, std::uint32_t parent) {
        if ((link & leaf_flag) != 0) {
            const std::uint32_t leaf = link & ~leaf_flag;
            const Code root = Code{1} << (grid_.dim * grid_.bits);
            expect(leaf == leaves_met_ && leaf < tree_.leaves.size() && tree_.leaf_parents[leaf] == parent &&
                   (root | tree_.leaves[leaf]) >> (grid_.dim * (grid_.bits - level)) == cell);
            ++leaves_met_;
            return;
        }
        if (!expect(link < tree_.cells.size() && level < grid_.bits && tree_.cells[link] == cell))
            return;
        expect(tree_.parents[link] == parent);
        expect(wanted_ == nullptr || (nodes_met_ < wanted_->size() && (*wanted_)[nodes_met_] == cell));
        ++nodes_met_;
        const std::size_t leaves_before = leaves_met_;
        for (Code slot = 0; slot < grid_.fan(); ++slot)
            if (const std::uint32_t child = tree_.children[link * grid_.fan() + slot]; child != 0)
                visit(child, cell << grid_.dim | slot, level + 1, link);
        expect(leaves_met_ >= leaves_before + 2);
    }

    const Grid& grid_;
    const Tree& tree_;
    const std::vector<Code>* wanted_;
    std::size_t leaves_met_ = 0;
    std::size_t nodes_met_ = 0;
    std::size_t faults_ = 0;
};

/// Follows a point's coordinates down a tree whose links are sound, to the leaf that has its code.
std::optional<std::uint32_t> leaf_of(const Cloud& cloud, const Tree& tree, std::size_t point) {
    const Grid& grid = cloud.grid;
    std::uint32_t link = tree.cells.empty() ? leaf_flag : 0;
    Code code = 0;
    for (int bit = grid.bits - 1; bit >= 0; --bit) {
        Code slot = 0;
        for (int axis = 0; axis < grid.dim; ++axis)
            slot |= (cloud.coordinates[axis][point] >> bit & 1U) << axis;
        code = code << grid.dim | slot;
        if ((link & leaf_flag) == 0)
            link = tree.children[link * grid.fan() + slot];
        if (link == 0)
            return std::nullopt;
    }
    link &= ~leaf_flag;
    return tree.leaves[link] == code ? std::optional(link) : std::nullopt;
}

Check share_of(std::size_t faults, const Tree& tree) {
    return {static_cast<double>(faults) / static_cast<double>(tree.leaves.size() + tree.cells.size()), 0};
}

} // namespace

Reference::Reference(const Cloud& cloud) : cloud_(cloud) {
    Tree tree = build_on_host(cloud);
    leaves_ = std::move(tree.leaves);
    cells_ = std::move(tree.cells);
}

Check Reference::check(const Tree& tree) const {
    if (tree.leaves != leaves_ || tree.cells.size() != cells_.size())
        return {1, 0};
    if (const std::size_t faults = Walk(cloud_.grid, tree, &cells_).faults(); faults > 0)
        return share_of(faults, tree);
    constexpr std::size_t most_sampled = 1U << 16U;
    const std::size_t stride = cloud_.size() / most_sampled + 1;
    return compare_each((cloud_.size() - 1) / stride + 1,
                        [&](std::size_t index) { return leaf_of(cloud_, tree, index * stride).has_value(); });
}

Check check_by_definition(const Cloud& cloud, const Tree& tree) {
    std::size_t faults = Walk(cloud.grid, tree, nullptr).faults();
    if (faults > 0)
        return share_of(faults, tree);
    std::vector<bool> found(tree.leaves.size());
    for (std::size_t point = 0; point < cloud.size(); ++point) {
        if (const auto leaf = leaf_of(cloud, tree, point))
            found[*leaf] = true;
        else
            ++faults;
    }
    return share_of(faults + std::count(found.begin(), found.end(), false), tree);
}

} // namespace ridgeline::octree
