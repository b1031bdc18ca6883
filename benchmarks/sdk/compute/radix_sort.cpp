#include "sdk/compute/radix_sort.h"

#include "sdk/base/error.h"

#include <bit>

namespace ridgeline {
namespace {

/// How keys lie between two passes on a GPU, as in radix_sort.cl.
enum Form : cl_uint { whole, noted, split };
constexpr int split_bits = 48;
constexpr std::size_t batch = 4;

} // namespace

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
        shape_ = shape_ + Defines{{"DIGIT", digit}, {"TILE", tile_length_}, {"BALLOTS", ballots}};
        // A key takes two and a half registers. As many groups as can do without spilling then share 65,536 of them.
        const std::size_t groups = 256 / (tile_length_ / 256 * 5 / 2 + 24);
        shape_.set("MOST_REGISTERS", 256 / std::max<std::size_t>(groups, 2) / 8 * 8);
        notes_ = device_.output<cl_uchar>(count_);
        totals_ = device_.output<cl_uint>(shape_.count("GROUP"));
        scan_rows_ = device_.kernel("common/radix_sort.cl", "scan_rows", shape_);
        count_notes_ = device_.kernel("common/radix_sort.cl", "count_notes", shape_);
    }
    const std::size_t tiles = divide_up(count_, batch * tile_length_) * batch;
    counts_ = device_.output<cl_uint>(Scan::room_for(tiles << shape_.count("DIGIT")));
    count_digits_ = device_.kernel("common/radix_sort.cl", "count_digits", shape_);
    move_ = device_.kernel("common/radix_sort.cl", "move_keys", shape_);
}

void RadixSort::enqueue(Queue& queue, Buffer<cl_ulong>& keys, Buffer<cl_ulong>& spare, int bits) {
    for (int done = 0; done < bits; done += shape_.integer("DIGIT")) {
        if (device_.info().is_cpu())
            pass_on_processor(queue, keys, spare, done);
        else
            pass_on_gpu(queue, keys, spare, done, bits);
        std::swap(keys, spare);
    }
}

void RadixSort::pass_on_processor(Queue& queue, const Buffer<cl_ulong>& keys, const Buffer<cl_ulong>& moved,
                                  cl_int done) {
    const auto count = static_cast<cl_uint>(count_);
    const auto tiles = static_cast<cl_uint>(divide_up(count_, tile_length_));
    const auto tile_length = static_cast<cl_uint>(tile_length_);
    queue.stage("sort-count", count_digits_, {tiles, 1}, keys, counts_, count, done, tiles, tile_length);
    scan_.enqueue(queue, "sort-scan", counts_, std::size_t{tiles} << shape_.count("DIGIT"));
    queue.stage("sort-move", move_, {tiles, 1}, keys, moved, counts_, count, done, tile_length);
}

void RadixSort::pass_on_gpu(Queue& queue, const Buffer<cl_ulong>& keys, const Buffer<cl_ulong>& moved, cl_int done,
                            int bits) {
    const auto count = static_cast<cl_uint>(count_);
    const auto batches = static_cast<cl_uint>(divide_up(count_, batch * tile_length_));
    const auto tiles = static_cast<cl_uint>(batches * batch);
    const int digit = shape_.integer("DIGIT");
    const std::size_t group = shape_.count("GROUP");
    const Form between = bits <= split_bits / digit * digit ? split : noted;
    const cl_uint old_form = done > 0 ? between : whole;
    const cl_uint new_form = done + digit < bits ? between : whole;

    const Range counting(batches * group, group);
    if (old_form == split)
        queue.stage("sort-count", count_notes_, counting, keys, count, cl_uint{2}, counts_, count, tiles);
    else if (old_form == noted)
        queue.stage("sort-count", count_notes_, counting, notes_, cl_uint{0}, cl_uint{1}, counts_, count, tiles);
    else
        queue.stage("sort-count", count_digits_, counting, keys, counts_, count, done, tiles,
                    static_cast<cl_uint>(tile_length_));
    queue.stage("sort-scan", scan_rows_, {group * group, group}, counts_, totals_, batches);
    queue.stage("sort-move", move_, {divide_up(count_, tile_length_) * group, group}, keys, moved, counts_, totals_,
                count, done, notes_, old_form, new_form);
}

} // namespace ridgeline
