#include "pipeline.h"

#include "sdk/base/error.h"

namespace ridgeline::octree {
namespace {

template <class T>
std::vector<T> download_first(const Buffer<T>& buffer, std::size_t count) {
    std::vector<T> values(count);
    if (count > 0)
        buffer.read(values);
    return values;
}

std::size_t word_at(const Buffer<cl_uint>& buffer, std::size_t index) {
    cl_uint word = 0;
    buffer.read({&word, 1}, index);
    return word;
}

} // namespace

Pipeline::Pipeline(Device& device, const Cloud& cloud)
    : device_(device), grid_(cloud.grid), count_(cloud.size()), vectors_(divide_up(count_, 4)),
      coordinates_(device.input<cl_uint>(grid_.dim * vectors_ * 4)), codes_(device.output<cl_ulong>(vectors_ * 4)),
      leaves_(device.output<cl_ulong>(vectors_ * 4)), depths_(device.output<cl_uchar>(count_)),
      node_above_(device.output<cl_uint>(count_ + 1)), leaf_parents_(device.output<cl_uint>(count_ + 1)),
      firsts_(device.output<cl_uint>(Scan::room_for(count_))), sort_(device, count_), scan_(device) {
    for (int axis = 0; axis < grid_.dim; ++axis)
        coordinates_.write(cloud.coordinates[axis], axis * vectors_ * 4);
}

Axes Pipeline::axes() const {
    Axes axes = sort_.axes();
    if (device_.info().is_cpu())
        axes.insert(axes.end(), {{"STEPS", {4096}}, {"RUN", {4096}}});
    else
        axes.insert(axes.end(), {{"STEPS", {1}}, {"RUN", {2, 4}}});
    return axes;
}

void Pipeline::build(const Variant& variant) {
    sort_.build(variant);
    shape_ = group_scan_defines(device_.info()) +
             Defines{{"DIM", grid_.dim}, {"STEPS", variant.count("STEPS")}, {"RUN", variant.count("RUN")}};
    const auto kernel = [&](const char* name) { return device_.kernel("octree/build.cl", name, shape_); };
    morton_codes_ = kernel("morton_codes");
    count_distinct_ = kernel("count_distinct");
    keep_distinct_ = kernel("keep_distinct");
    radix_tree_ = kernel("radix_tree");
    count_splits_ = kernel("count_splits");
    make_nodes_ = kernel("make_nodes");
    link_nodes_ = kernel("link_nodes");
    distinct_groups_ = divide_up(count_, shape_.count("GROUP") * shape_.count("RUN"));
    distinct_ = device_.output<cl_uint>(Scan::room_for(distinct_groups_));
    counted_ = false;
}

void Pipeline::enqueue(Queue& queue) {
    const std::size_t group = shape_.count("GROUP");
    const Range points(divide_up(count_, shape_.count("STEPS")), group);
    const Range runs(distinct_groups_ * group, group);
    const auto count = static_cast<cl_uint>(count_);
    const auto groups = static_cast<cl_uint>(distinct_groups_);
    const cl_int bits = grid_.bits;

    queue.stage("morton", morton_codes_, {divide_up(vectors_, shape_.count("STEPS")), group}, coordinates_, codes_,
                static_cast<cl_uint>(vectors_));
    sort_.enqueue(queue, codes_, leaves_, grid_.dim * grid_.bits);
    queue.stage("unique", count_distinct_, runs, codes_, distinct_, count);
    scan_.enqueue(queue, "unique", distinct_, distinct_groups_);
    queue.stage("unique", keep_distinct_, runs, codes_, distinct_, leaves_, count);
    queue.stage("radix-tree", radix_tree_, points, leaves_, distinct_, groups, count, bits, depths_, node_above_,
                leaf_parents_);
    queue.stage("splits", count_splits_, points, depths_, node_above_, distinct_, groups, count, firsts_);
    scan_.enqueue(queue, "scan", firsts_, count_);
    if (!counted_)
        device_.task().untimed([&] { allocate_nodes(); });
    const auto nodes = static_cast<cl_uint>(node_count_);
    queue.stage("nodes", make_nodes_, points, leaves_, depths_, node_above_, firsts_, count, bits, nodes, cells_,
                parents_, children_);
    queue.stage("links", link_nodes_, points, leaves_, depths_, node_above_, firsts_, distinct_, groups, count, bits,
                nodes, parents_, leaf_parents_, children_);
}

// Room for the worst case would be twenty times what evenly spread points need.
void Pipeline::allocate_nodes() {
    leaf_count_ = word_at(distinct_, distinct_groups_);
    node_count_ = word_at(firsts_, count_);
    if (leaf_count_ > count_ || node_count_ > leaf_count_ / 2 * grid_.bits)
        throw WrongResult(QString("the device counted %1 leaves and %2 nodes, which %3 points cannot have")
                              .arg(leaf_count_)
                              .arg(node_count_)
                              .arg(count_));
    if (const std::size_t room = std::max<std::size_t>(node_count_, 1); room > cells_.size()) {
        children_ = device_.output<cl_uint>(room * grid_.fan());
        parents_ = device_.output<cl_uint>(room);
        cells_ = device_.output<cl_ulong>(room);
    }
    counted_ = true;
}

std::vector<Code> Pipeline::download_cells() const {
    return download_first(cells_, node_count_);
}

Tree Pipeline::download() const {
    if (word_at(distinct_, distinct_groups_) != leaf_count_ || word_at(firsts_, count_) != node_count_)
        throw WrongResult("the counts of leaves and nodes differ from one iteration to the next");
    return {download_first(leaves_, leaf_count_), download_first(leaf_parents_, leaf_count_), download_cells(),
            download_first(parents_, node_count_), download_first(children_, node_count_ * grid_.fan())};
}

} // namespace ridgeline::octree
