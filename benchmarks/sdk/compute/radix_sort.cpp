#include "sdk/compute/radix_sort.h"

#include "sdk/base/error.h"

#include <bit>

namespace ridgeline {

RadixSort::RadixSort(Device& device, std::size_t count) : device_(device), count_(count), scan_(device) {
    if (count < 1 || count > 1U << 30U)
        throw Unsupported(QString("the sort takes from 1 to 2^30 keys, not %1").arg(count));
}

Axes RadixSort::axes() const {
    if (device_.info().is_cpu())
        return {{"SORT_DIGIT", {12}}}; // the widest whose counters stay in the first cache
    if (device_.info().takes_ptx())
        return {{"SORT_TILE", {7168, 8192, 4096}}, {"SORT_BALLOTS", {1, 0}}};
    // With groups of 256, half of the longer tile nearly fills the 32 KiB that OpenCL promises.
    const std::size_t group = group_scan_defines(device_.info()).count("GROUP");
    return {{"SORT_TILE", {16 * group, 28 * group}}};
}

void RadixSort::build(const Variant& variant) {
    const DeviceInfo& info = device_.info();
    shape_ = group_scan_defines(info);
    if (info.is_cpu()) {
        constexpr std::size_t shortest_tile = 4096;
        shape_.set("DIGIT", variant.count("SORT_DIGIT"));
        tile_length_ = std::max(divide_up(count_, 4 * std::max(info.compute_units, 1)), shortest_tile);
    } else {
        tile_length_ = variant.count("SORT_TILE");
        const int ballots = info.takes_ptx() ? variant.integer("SORT_BALLOTS") : 0;
        const int digit = std::countr_zero(shape_.count("GROUP"));
        if (digit < 8)
            device_.task().inform(QString("work-groups hold only %1 items, so the sort takes %2 bits a pass, not 8")
                                      .arg(shape_.text("GROUP"))
                                      .arg(digit));
        shape_ = shape_ + Defines{{"DIGIT", digit}, {"TILE", tile_length_}, {"BATCH", 4}, {"BALLOTS", ballots}};
        // A key takes two and a half registers. As many groups as can do without spilling then share 65,536 of them.
        const std::size_t groups = 256 / (tile_length_ / 256 * 5 / 2 + 24);
        shape_.set("MOST_REGISTERS", 256 / std::max<std::size_t>(groups, 2) / 8 * 8);
        notes_ = device_.output<cl_uchar>(count_);
        count_notes_ = device_.kernel("common/radix_sort.cl", "count_notes", shape_);
    }
    counts_ = device_.output<cl_uint>(Scan::room_for(divide_up(count_, tile_length_) << shape_.count("DIGIT")));
    count_digits_ = device_.kernel("common/radix_sort.cl", "count_digits", shape_);
    move_ = device_.kernel("common/radix_sort.cl", "move_keys", shape_);
}

void RadixSort::enqueue(Queue& queue, Buffer<cl_ulong>& keys, Buffer<cl_ulong>& spare, int bits) {
    const bool cpu = device_.info().is_cpu();
    const auto count = static_cast<cl_uint>(count_);
    const auto tiles = static_cast<cl_uint>(divide_up(count_, tile_length_));
    const auto tile_length = static_cast<cl_uint>(tile_length_);
    const int digit = shape_.integer("DIGIT");
    const std::size_t radix = std::size_t{1} << digit;
    const Range counting = cpu ? Range(tiles, 1) : Range(divide_up(tiles, shape_.count("BATCH")) * radix, radix);
    const Range moving(tiles * shape_.count("GROUP"), shape_.count("GROUP"));
    for (cl_int shift = 0; shift < bits; shift += digit) {
        if (shift > 0 && !cpu)
            queue.stage("sort-count", count_notes_, counting, notes_, counts_, count, tiles);
        else
            queue.stage("sort-count", count_digits_, counting, keys, counts_, count, shift, tiles, tile_length);
        scan_.enqueue(queue, "sort-scan", counts_, tiles * radix);
        if (cpu)
            queue.stage("sort-move", move_, moving, keys, spare, counts_, count, shift, tile_length);
        else
            queue.stage("sort-move", move_, moving, keys, spare, counts_, count, shift, notes_,
                        cl_uint{shift + digit < bits ? 1U : 0U});
        std::swap(keys, spare);
    }
}

} // namespace ridgeline
