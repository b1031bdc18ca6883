// Karras's octree (HPG 2012), but for the sort and the prefix sums. benchmarks/octree/tree.h gives the layout.
//   DIM    2 or 3
//   STEPS  elements of one work-item, GROUP apart
//   RUN    neighbouring codes of one work-item in the search for distinct ones
// Counts stay on the device, so launches are sized for the points. An index that an earlier stage wrote is tested
// before use: a stage that failed must give a wrong tree, and not a crash.

#include "common/group_scan.cl"

#define FAN (1 << DIM)
#define LEAF 0x80000000U
#define FOR_EACH(index, count)                                                                                         \
    for (uint index = get_group_id(0) * (GROUP * STEPS) + get_local_id(0),                                             \
              end = min((uint)(get_group_id(0) + 1) * (GROUP * STEPS), (uint)(count));                                 \
         index < end; index += GROUP)

// Moves bit b to bit DIM * b.
ulong4 spread(uint4 coordinates) {
    ulong4 bits = convert_ulong4(coordinates);
#if DIM == 3
    bits = (bits | bits << 32) & 0x001f00000000ffffUL;
    bits = (bits | bits << 16) & 0x001f0000ff0000ffUL;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fUL;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3UL;
    return (bits | bits << 2) & 0x1249249249249249UL;
#else
    bits = (bits | bits << 16) & 0x0000ffff0000ffffUL;
    bits = (bits | bits << 8) & 0x00ff00ff00ff00ffUL;
    bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0fUL;
    bits = (bits | bits << 2) & 0x3333333333333333UL;
    return (bits | bits << 1) & 0x5555555555555555UL;
#endif
}

// One work-item interleaves the coordinates of four points a step. `coordinates` has `vectors` for each axis.
kernel WHOLE_GROUP void morton_codes(global const uint4* restrict coordinates, global ulong4* restrict codes,
                                     uint vectors) {
    FOR_EACH(index, vectors) {
        ulong4 code = 0;
#pragma unroll
        for (uint axis = 0; axis < DIM; ++axis)
            code |= spread(coordinates[axis * vectors + index]) << axis;
        codes[index] = code;
    }
}

uint distinct_in_run(global const ulong* sorted, uint count) {
    const uint first = get_global_id(0) * RUN;
    uint distinct = first == 0 ? 1 : 0;
    if (first > 0 && first + RUN <= count) {
        for (uint step = 0; step < RUN; ++step)
            distinct += (sorted + first)[step] != (sorted + first - 1)[step];
    } else {
        for (uint index = max(first, 1U); index < min(first + RUN, count); ++index)
            distinct += sorted[index] != sorted[index - 1];
    }
    return distinct;
}

// One work-item counts the codes of its run that differ from the one before; the group writes their sum.
kernel WHOLE_GROUP void count_distinct(global const ulong* restrict sorted, global uint* restrict counts, uint count) {
    local uint words[GROUP_SCAN_WORDS];
    const uint total = group_scan(distinct_in_run(sorted, count), words).y;
    if (get_local_id(0) == 0)
        counts[get_group_id(0)] = total;
}

// One work-item copies those codes to their places among the leaves.
kernel WHOLE_GROUP void keep_distinct(global const ulong* restrict sorted, global const uint* restrict starts,
                                      global ulong* restrict leaves, uint count) {
    local uint words[GROUP_SCAN_WORDS];
    uint place = starts[get_group_id(0)];
#if GROUP > 1
    place += group_scan(distinct_in_run(sorted, count), words).x;
#endif
    const uint first = get_global_id(0) * RUN;
    for (uint index = first; index < min(first + RUN, count); ++index)
        if ((index == 0 || sorted[index] != sorted[index - 1]) && place < count)
            leaves[place++] = sorted[index];
}

// The leaves' count follows the prefix sums of count_distinct.
#define LEAF_COUNT clamp(distinct[distinct_groups], 1U, count)

// Karras's delta: the leading bits, of all 64, that a code shares with another leaf; -1 beyond the ends.
int shared_bits(global const ulong* leaves, uint leaf_count, ulong code, int other) {
    return (uint)other < leaf_count ? (int)clz(code ^ leaves[other]) : -1;
}

// One work-item makes one inner node of the binary radix tree a step. Node i covers a range of leaves with i at one
// end, and its children are the two nodes or leaves beside its split. `depths` gets the number of octree levels whose
// cells hold the whole range, and each child gets its parent.
kernel WHOLE_GROUP void radix_tree(global const ulong* restrict leaves, global const uint* restrict distinct,
                                   uint distinct_groups, uint count, int bits, global uchar* restrict depths,
                                   global uint* restrict node_above, global uint* restrict leaf_above) {
    const uint leaf_count = LEAF_COUNT;
    FOR_EACH(index, leaf_count - 1) {
        const int node = index;
        const ulong code = leaves[node];
        const int left = shared_bits(leaves, leaf_count, code, node - 1);
        const int right = shared_bits(leaves, leaf_count, code, node + 1);
        const int direction = right > left ? 1 : -1;
        const int outside = min(left, right);

        int reach = 2;
        while (shared_bits(leaves, leaf_count, code, node + reach * direction) > outside)
            reach *= 2;
        int length = reach / 2;
        for (int step = reach / 4; step > 0; step /= 2)
            length += shared_bits(leaves, leaf_count, code, node + (length + step) * direction) > outside ? step : 0;
        const int other_end = node + length * direction;
        const int prefix = (int)clz(code ^ leaves[other_end]);

        int kept = 0;
        for (int step = reach / 2; step > 0; step /= 2) {
            const int tried = min(kept + step, length);
            kept = (int)clz(code ^ leaves[node + tried * direction]) > prefix ? tried : kept;
        }
        const int split = node + kept * direction + min(direction, 0);

        depths[node] = clamp((prefix - (64 - DIM * bits)) / DIM + 1, 1, bits);
        (split == min(node, other_end) ? leaf_above : node_above)[split] = node;
        (split + 1 == max(node, other_end) ? leaf_above : node_above)[split + 1] = node;
    }
}

// One work-item counts, for one radix node a step, the octree levels that lie between it and its parent. Each is an
// inner node of the octree.
kernel WHOLE_GROUP void count_splits(global const uchar* restrict depths, global const uint* restrict node_above,
                                     global const uint* restrict distinct, uint distinct_groups, uint count,
                                     global uint* restrict splits) {
    const uint radix_nodes = LEAF_COUNT - 1;
    FOR_EACH(node, count) {
        uint levels = 0;
        if (node < radix_nodes)
            levels = sub_sat((uint)depths[node], node == 0 ? 0U : (uint)depths[min(node_above[node], radix_nodes)]);
        splits[node] = levels;
    }
}

// The deepest octree node that holds all of a radix node: its own last one, or else an ancestor's. Every step up
// shortens the prefix, so DIM - 1 steps reach a radix node that has one.
uint deepest_node(uint radix_node, global const uint* node_above, global const uint* firsts, uint count) {
    radix_node = min(radix_node, count - 1);
#pragma unroll
    for (uint step = 1; step < DIM; ++step)
        if (firsts[radix_node] == firsts[radix_node + 1])
            radix_node = min(node_above[radix_node], count - 1);
    return firsts[radix_node + 1] - 1;
}

// Which child of its cell at `level` a code lies in.
uint child_slot(ulong code, int level, int bits) {
    return (uint)(code >> DIM * (bits - 1 - level)) & (FAN - 1);
}

// One work-item writes the octree nodes of one radix node a step: a chain from the top down, with their cells and
// parents, and as yet no children but the next in the chain.
kernel WHOLE_GROUP void make_nodes(global const ulong* restrict leaves, global const uchar* restrict depths,
                                   global const uint* restrict node_above, global const uint* restrict firsts,
                                   uint count, int bits, uint node_count, global ulong* restrict cells,
                                   global uint* restrict parents, global uint4* restrict children) {
    FOR_EACH(radix_node, count) {
        const uint first = firsts[radix_node];
        const uint past = firsts[radix_node + 1];
        if (first >= past || past > node_count)
            continue;
        const ulong code = leaves[radix_node];
        uint parent = radix_node == 0 ? 0 : deepest_node(node_above[radix_node], node_above, firsts, count);
        int level = depths[radix_node] - (int)(past - first);
        for (uint node = first; node < past; parent = node++, ++level) {
            cells[node] = (code | 1UL << DIM * bits) >> DIM * (bits - level);
            parents[node] = parent;
            const uint4 slot = (uint4)(node + 1 < past ? child_slot(code, level, bits) : FAN);
#pragma unroll
            for (uint part = 0; part < FAN / 4; ++part)
                children[(size_t)node * (FAN / 4) + part] =
                    as_uint4(slot == 4 * part + (uint4)(0, 1, 2, 3)) & (node + 1);
        }
    }
}

// One work-item enters one leaf, and the top of one chain, among their parents' children a step. `leaf_above` turns
// from the leaves' radix parents into their octree parents.
kernel WHOLE_GROUP void link_nodes(global const ulong* restrict leaves, global const uchar* restrict depths,
                                   global const uint* restrict node_above, global const uint* restrict firsts,
                                   global const uint* restrict distinct, uint distinct_groups, uint count, int bits,
                                   uint node_count, global const uint* restrict parents,
                                   global uint* restrict leaf_above, global uint* restrict children) {
    FOR_EACH(index, LEAF_COUNT) {
        const ulong code = leaves[index];
        const uint first = firsts[index];
        const uint past = firsts[index + 1];
        const uint above = min(leaf_above[index], count - 1);
        const uint holder = node_count == 0 ? 0 : deepest_node(above, node_above, firsts, count);
        leaf_above[index] = holder;
        if (holder < node_count)
            children[(size_t)holder * FAN + child_slot(code, depths[above] - 1, bits)] = LEAF | index;
        if (index > 0 && first < past && past <= node_count && parents[first] < node_count) {
            const int parent_level = depths[index] - (int)(past - first) - 1;
            children[(size_t)parents[first] * FAN + child_slot(code, parent_level, bits)] = first;
        }
    }
}
