#pragma once

#include "cloud.h"
#include "sdk/check.h"
#include "tree.h"

namespace ridgeline::octree {

/// Holds a tree against the host's, exactly: the same leaves and cells, with every link right both ways. A sample of
/// the points must also find their leaves from the root.
class Reference {
public:
    explicit Reference(const Cloud& cloud);

    Check check(const Tree& tree) const;

private:
    const Cloud& cloud_;
    std::vector<Code> leaves_;
    std::vector<Code> cells_; ///< depth first
};

/// For the host's own tree: links are right both ways, each node holds two or more leaves, every point finds its leaf
/// from the root, and every leaf is found.
Check check_by_definition(const Cloud& cloud, const Tree& tree);

} // namespace ridgeline::octree
