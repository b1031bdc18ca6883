// One stable pass of a least-significant-digit radix sort of 64-bit keys. The keys are cut into tiles, one for each
// group. A first kernel counts each tile's digits into `counts[digit * tiles + tile]`. The prefix sum of that table
// says where a tile's keys of each digit go, and a last kernel moves them. No group waits for another.
//   DIGIT  bits in a digit
//   GROUP  1 for the processor's shape; for the GPU's, see below
// A place beyond `count` is never written, whatever the table holds.

#include "common/group_scan.cl"

#define RADIX (1 << DIGIT)

uint digit_of(ulong key, uint shift) {
    return (uint)(key >> shift) & (RADIX - 1);
}

#if GROUP == 1

// One work-item counts the digits of one tile.
kernel void count_digits(global const ulong* restrict keys, global uint* restrict counts, uint count, uint shift,
                         uint tiles, uint tile_length) {
    const size_t tile = get_global_id(0);
    uint tally[RADIX];
    for (uint digit = 0; digit < RADIX; ++digit)
        tally[digit] = 0;
    const size_t end = min((tile + 1) * tile_length, (size_t)count);
#pragma unroll 4
    for (size_t index = tile * tile_length; index < end; ++index)
        ++tally[digit_of(keys[index], shift)];
    for (uint digit = 0; digit < RADIX; ++digit)
        counts[digit * tiles + tile] = tally[digit];
}

// One work-item moves the keys of one tile, in order.
kernel void move_keys(global const ulong* restrict keys, global ulong* restrict moved,
                      global const uint* restrict starts, uint count, uint shift, uint tile_length) {
    const size_t tile = get_global_id(0);
    uint next[RADIX];
    for (uint digit = 0; digit < RADIX; ++digit)
        next[digit] = starts[digit * get_global_size(0) + tile];
    const size_t end = min((tile + 1) * tile_length, (size_t)count);
#pragma unroll 4
    for (size_t index = tile * tile_length; index < end; ++index) {
        const ulong key = keys[index];
        const uint place = next[digit_of(key, shift)]++;
        if (place < count)
            moved[place] = key;
    }
}

#else

// GROUP is 2^DIGIT, from 32 to 256: a work-item for each digit. A team is 32 neighbouring work-items.
//   TILE     keys of one group, a multiple of 4 GROUP
//   BATCH    tiles that one group counts, so that it writes whole memory sectors of the table
//   BALLOTS  1, with PTX, finds equal digits by votes instead of masks in local memory
// Each pass but the last notes the next digit of every key as a byte, which is an eighth as much to count.

#define ITEMS (TILE / GROUP)
#define WINDOW (TILE / 2) // a tile passes through local memory in halves, as longer tiles give longer runs
#define TEAMS (GROUP / 32)
#define TALLY_ROW (RADIX + 32 / BATCH) // the padding spreads a digit's tallies over the banks

void clear_tallies(local uint* tallies) {
    for (uint row = 0; row < BATCH; ++row)
        tallies[row * TALLY_ROW + get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

void store_tallies(local const uint* tallies, global uint* counts, uint tiles) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint row = get_local_id(0) % BATCH;
    const uint tile = get_group_id(0) * BATCH + row;
    if (tile < tiles)
        for (uint digit = get_local_id(0) / BATCH; digit < RADIX; digit += RADIX / BATCH)
            counts[digit * tiles + tile] = tallies[row * TALLY_ROW + digit];
}

// One work-item counts every GROUP-th key of its group's tiles.
kernel WHOLE_GROUP void count_digits(global const ulong* restrict keys, global uint* restrict counts, uint count,
                                     uint shift, uint tiles, uint tile_length) {
    local uint tallies[BATCH * TALLY_ROW];
    clear_tallies(tallies);
    uint first = get_group_id(0) * BATCH * TILE + get_local_id(0);
    for (uint row = 0; row < BATCH && first < count; ++row, first += TILE) {
        ulong own[TILE / RADIX];
#pragma unroll
        for (uint step = 0; step < TILE / RADIX; ++step)
            own[step] = keys[min(first + step * RADIX, count - 1)];
#pragma unroll
        for (uint step = 0; step < TILE / RADIX; ++step)
            if (first + step * RADIX < count)
                atomic_inc(&tallies[row * TALLY_ROW + digit_of(own[step], shift)]);
    }
    store_tallies(tallies, counts, tiles);
}

// One work-item counts every GROUP-th word of the digits that the last pass noted for its group's tiles.
kernel WHOLE_GROUP void count_notes(global const uchar4* restrict notes, global uint* restrict counts, uint count,
                                    uint tiles) {
    local uint tallies[BATCH * TALLY_ROW];
    clear_tallies(tallies);
    uint first = get_group_id(0) * BATCH * TILE;
    for (uint row = 0; row < BATCH && first < count; ++row, first += TILE) {
        local uint* tally = tallies + row * TALLY_ROW;
        if (first + TILE > count) {
            for (uint index = first + get_local_id(0); index < count; index += RADIX)
                atomic_inc(&tally[((global const uchar*)notes)[index]]);
            continue;
        }
        uchar4 own[TILE / 4 / RADIX];
#pragma unroll
        for (uint step = 0; step < TILE / 4 / RADIX; ++step)
            own[step] = notes[first / 4 + step * RADIX + get_local_id(0)];
#pragma unroll
        for (uint step = 0; step < TILE / 4 / RADIX; ++step) {
            atomic_inc(&tally[own[step].x]);
            atomic_inc(&tally[own[step].y]);
            atomic_inc(&tally[own[step].z]);
            atomic_inc(&tally[own[step].w]);
        }
    }
    store_tallies(tallies, counts, tiles);
}

// Gives how many of the team's keys with this digit come before this one, over all calls. `seen` and `masks` are the
// team's own, with a word for each digit, and start as 0.
uint rank_in_team(uint digit, local uint* seen, local uint* masks) {
    const uint lane = get_local_id(0) % 32;
#if BALLOTS
    uint peers = ~0U;
#pragma unroll
    for (uint bit = 1; bit < RADIX; bit *= 2)
        peers &= those_alike(digit & bit);
    TEAM_BARRIER();
#else
    TEAM_BARRIER();
    atomic_or(&masks[digit], 1U << lane);
    TEAM_BARRIER();
    const uint peers = masks[digit];
#endif
    const uint rank = seen[digit] + popcount(peers & ((1U << lane) - 1));
    TEAM_BARRIER();
    if (peers >> lane == 1) { // the last of its peers
        seen[digit] = rank + 1;
        if (!BALLOTS)
            masks[digit] = 0;
    }
    return rank;
}

// Two ranks share a register.
#define RANK(step) (ranks[(step) / 2] >> (step) % 2 * 16 & 0xFFFF)
#define ADD_TO_RANK(step, amount) ranks[(step) / 2] += (amount) << (step) % 2 * 16

// One work-item ranks ITEMS keys of its group's tile and puts them in order in local memory. It then writes every
// GROUP-th key from there, so that keys of one digit leave as a run.
kernel WHOLE_GROUP void move_keys(global const ulong* restrict keys, global ulong* restrict moved,
                                  global const uint* restrict starts, uint count, uint shift,
                                  global uchar* restrict notes, uint take_notes) {
    // The teams' counters and masks are done with before the keys take their place.
    local ulong ordered[WINDOW > TEAMS * RADIX ? WINDOW : TEAMS * RADIX];
    local uint* seen = (local uint*)ordered;
    local uint* masks = seen + TEAMS * RADIX;
    local uint to_global[RADIX];
    local uint words[GROUP_SCAN_WORDS];

    const uint item = get_local_id(0);
    const uint team_row = item / 32 * RADIX;
    const uint first = get_group_id(0) * TILE + item / 32 * 32 * ITEMS + item % 32;
    global const ulong* source = keys + first;
    ulong own[ITEMS];
    if ((get_group_id(0) + 1) * TILE <= count) {
#pragma unroll
        for (uint step = 0; step < ITEMS; ++step)
            own[step] = source[32 * step];
    } else { // the filling ranks last of all, so its places lie beyond `count`
#pragma unroll
        for (uint step = 0; step < ITEMS; ++step)
            own[step] = first + 32 * step < count ? source[32 * step] : ULONG_MAX;
    }
    const uint start = starts[item * get_num_groups(0) + get_group_id(0)];

#pragma unroll
    for (uint step = 0; step < RADIX / 32; ++step) {
        seen[team_row + 32 * step + item % 32] = 0;
        if (!BALLOTS)
            masks[team_row + 32 * step + item % 32] = 0;
    }
    uint ranks[ITEMS / 2] = {0};
#pragma unroll
    for (uint step = 0; step < ITEMS; ++step)
        ADD_TO_RANK(step, rank_in_team(digit_of(own[step], shift), seen + team_row, masks + team_row));
    barrier(CLK_LOCAL_MEM_FENCE);

    // Work-item d turns the teams' counts of digit d into their first places in the tile.
    uint total = 0;
    for (uint team = 0; team < TEAMS; ++team)
        total += seen[team * RADIX + item];
    uint place = group_scan(total, words).x;
    to_global[item] = start - place;
    for (uint team = 0; team < TEAMS; ++team) {
        const uint of_team = seen[team * RADIX + item];
        seen[team * RADIX + item] = place;
        place += of_team;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    // The compiler cannot tell that this is the same shift, or it would keep every digit in a register until here.
    const uint same_shift = shift + take_notes / 2;
#pragma unroll
    for (uint step = 0; step < ITEMS; ++step)
        ADD_TO_RANK(step, seen[team_row + digit_of(own[step], same_shift)]);

#pragma unroll
    for (uint base = 0; base < TILE; base += WINDOW) {
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (uint step = 0; step < ITEMS; ++step)
            if (RANK(step) - base < WINDOW)
                ordered[RANK(step) - base] = own[step];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (uint step = 0; step < WINDOW / GROUP; ++step) {
            const uint index = step * GROUP + item;
            const ulong key = ordered[index];
            const uint target = to_global[digit_of(key, shift)] + base + index;
            if (target < count) {
                moved[target] = key;
                if (take_notes)
                    notes[target] = digit_of(key, shift + DIGIT);
            }
        }
    }
}

#endif
