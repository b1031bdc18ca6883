// `links` holds a ring of nodes, each of which is the index of the next one's word.

// One work-item links one node to the next in `order`.
kernel void link_ring(global uint* restrict links, global const uint* restrict order, uint count) {
    const uint node = get_global_id(0);
    if (node < count)
        links[order[node]] = order[node + 1 == count ? 0 : node + 1];
}

// The only work-item follows the ring for `hops` loads, each of which must wait for the one before. It writes the sum
// of the links that it saw.
kernel void chase(global const uint* restrict links, global uint* restrict sum, uint start, uint hops, uint limit) {
    uint node = start;
    uint total = 0;
    if (links[start] < limit) { // an unlinked ring would lead anywhere
#pragma unroll 8
        for (uint hop = 0; hop < hops; ++hop) {
            node = links[node];
            total += node;
        }
    }
    *sum = total;
}
