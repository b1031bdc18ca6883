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
//   BALLOTS  1, with PTX, finds equal digits by votes instead of masks in local memory
// The table has whole batches of `tiles`. Its prefix sum is taken row by row, and `totals` has the sum of each row.
//
// A pass is bound by the bytes that it moves, so keys take one of these forms between two passes:
#define WHOLE 0 // 8 bytes each
#define NOTED 1 // the same, with the next digit of each as a byte in `notes`, which is an eighth as much to count
#define SPLIT 2 // keys of 48 bits, rotated to bring the next digit lowest: all their upper 32 bits, then all lower 16

#define BATCH 4 // tiles that one group counts, so that it writes whole vectors of the table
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

// One work-item counts every GROUP-th word of the next digits of its group's tiles. They lie `width` bytes apart, from
// the word `offset` on.
kernel WHOLE_GROUP void count_notes(global const uint* restrict notes, uint offset, uint width,
                                    global uint* restrict counts, uint count, uint tiles) {
    local uint tallies[BATCH * TALLY_ROW];
    clear_tallies(tallies);
    notes += offset;
    uint first = get_group_id(0) * BATCH * TILE;
    for (uint row = 0; row < BATCH && first < count; ++row, first += TILE) {
        local uint* tally = tallies + row * TALLY_ROW;
        if (first + TILE > count) {
            for (uint index = first + get_local_id(0); index < count; index += RADIX)
                atomic_inc(&tally[((global const uchar*)notes)[index * width] % RADIX]);
            continue;
        }
        global const uint* words = notes + first / 4 * width + get_local_id(0);
        uint own[ITEMS / 2];
#pragma unroll
        for (uint step = 0; step < ITEMS / 2; ++step)
            own[step] = step < ITEMS / 4 || width == 2 ? words[step * RADIX] : 0;
        if (width == 2) {
#pragma unroll
            for (uint index = 0; index < ITEMS; ++index)
                atomic_inc(&tally[(own[index / 2] >> index % 2 * 16) % RADIX]);
        } else {
#pragma unroll
            for (uint index = 0; index < ITEMS; ++index)
                atomic_inc(&tally[(own[index / 4] >> index % 4 * 8) % RADIX]);
        }
    }
    store_tallies(tallies, counts, tiles);
}

// One group replaces the counts of one digit by their prefix sum. A work-item takes three batches at a time.
kernel WHOLE_GROUP void scan_rows(global uint4* restrict counts, global uint* restrict totals, uint batches) {
    local uint words[GROUP_SCAN_WORDS];
    global uint4* row = counts + get_group_id(0) * batches;
    uint carry = 0;
    for (uint base = 0; base < batches; base += 3 * GROUP) {
        const uint first = base + 3 * get_local_id(0);
        uint4 before[3];
        uint sum = 0;
#pragma unroll
        for (uint step = 0; step < 3; ++step) {
            const uint4 own = first + step < batches ? row[first + step] : (uint4)0;
            before[step] = sum + (uint4)(0, own.x, own.x + own.y, own.x + own.y + own.z);
            sum = before[step].w + own.w;
        }
        const uint2 group = group_scan(sum, words);
#pragma unroll
        for (uint step = 0; step < 3; ++step)
            if (first + step < batches)
                row[first + step] = carry + group.x + before[step];
        carry += group.y;
    }
    if (get_local_id(0) == 0)
        totals[get_group_id(0)] = carry;
}

// Gives how many of the team's keys with this digit come before this one, over all calls. `seen` and `masks` are the
// team's own, with a word for each digit, and start as 0.
uint rank_in_team(uint digit, local uint* seen, local uint* masks, uint zero) {
    const uint lane = get_local_id(0) % 32;
#if BALLOTS
    uint peers = ~0U;
#pragma unroll
    for (uint bit = 1; bit < RADIX; bit *= 4)
        peers = those_alike(peers, digit & bit, digit & 2 * bit, zero - 1);
    TEAM_BARRIER();
#else
    TEAM_BARRIER();
    atomic_or(&masks[digit], 1U << lane);
    TEAM_BARRIER();
    const uint peers = masks[digit];
#endif
    const uint rank = seen[digit] + popcount(peers & ((1U << lane) - 1));
    TEAM_BARRIER();
    if (peers <= ~0U >> (31 - lane)) { // the last of its peers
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
// GROUP-th key from there, so that keys of one digit leave as a run. `done` counts the bits that are in order already.
kernel WHOLE_GROUP void move_keys(global const ulong* restrict keys, global ulong* restrict moved,
                                  global const uint* restrict starts, global const uint* restrict totals, uint count,
                                  uint done, global uchar* restrict notes, uint old_form, uint new_form) {
    // The teams' counters and masks are done with before the keys take their place.
    local ulong ordered[WINDOW > TEAMS * RADIX ? WINDOW : TEAMS * RADIX];
    local uint* seen = (local uint*)ordered;
    local uint* masks = seen + TEAMS * RADIX;
    local uint to_global[RADIX];
    local uint words[GROUP_SCAN_WORDS];

    const uint item = get_local_id(0);
    const uint team_row = item / 32 * RADIX;
    const uint first = get_group_id(0) * TILE + item / 32 * 32 * ITEMS + item % 32;
    const uint shift = old_form == SPLIT ? 0 : done;
    const uint of_digit = totals[item];
    uint start = starts[item * (((uint)get_num_groups(0) + BATCH - 1) / BATCH * BATCH) + get_group_id(0)];
    global const ulong* source = keys + first;
    global const uint* upper = (global const uint*)keys + first;
    global const ushort* lower = (global const ushort*)((global const uint*)keys + count) + first;
#define JOINED(index) ((ulong)upper[index] << 16 | lower[index])
    ulong own[ITEMS];
    if ((get_group_id(0) + 1) * TILE > count) { // the filling ranks last of all, so its places lie beyond `count`
#pragma unroll
        for (uint step = 0; step < ITEMS; ++step)
            own[step] = first + 32 * step >= count ? ULONG_MAX
                        : old_form == SPLIT        ? JOINED(32 * step)
                                                   : source[32 * step];
    } else if (old_form == SPLIT) {
#pragma unroll
        for (uint step = 0; step < ITEMS; ++step)
            own[step] = JOINED(32 * step);
    } else {
#pragma unroll
        for (uint step = 0; step < ITEMS; ++step)
            own[step] = source[32 * step];
    }
    start += group_scan(of_digit, words).x;

#pragma unroll
    for (uint step = 0; step < RADIX / 32; ++step) {
        seen[team_row + 32 * step + item % 32] = 0;
        if (!BALLOTS)
            masks[team_row + 32 * step + item % 32] = 0;
    }
    const uint zero = new_form / 4; // but the compiler cannot tell
    uint ranks[ITEMS / 2] = {0};
#pragma unroll
    for (uint step = 0; step < ITEMS; ++step)
        ADD_TO_RANK(step, rank_in_team(digit_of(own[step], shift), seen + team_row, masks + team_row, zero));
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
    // If it knew this for the same shift, the compiler would keep every digit in a register until here.
    const uint same_shift = shift + zero;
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
        if (new_form == SPLIT) {
#pragma unroll
            for (uint step = 0; step < WINDOW / GROUP; ++step) {
                const uint index = step * GROUP + item;
                const ulong key = ordered[index];
                const uint target = to_global[digit_of(key, 0)] + base + index;
                const ulong rotated = key >> DIGIT | key << (48 - DIGIT);
                if (target < count) {
                    ((global uint*)moved)[target] = rotated >> 16;
                    ((global ushort*)((global uint*)moved + count))[target] = rotated;
                }
            }
            continue;
        }
#pragma unroll
        for (uint step = 0; step < WINDOW / GROUP; ++step) {
            const uint index = step * GROUP + item;
            const ulong key = ordered[index];
            const uint target = to_global[digit_of(key, shift)] + base + index;
            if (target < count) {
                moved[target] = old_form == SPLIT ? (key << done | key >> (48 - done)) % (1UL << 48) : key;
                if (new_form == NOTED)
                    notes[target] = digit_of(key, shift + DIGIT);
            }
        }
    }
}

#endif
