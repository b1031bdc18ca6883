#include "sdk/fft/line_fft.h"

#include "sdk/base/error.h"
#include "sdk/compute/retarget.h"

namespace ridgeline {
namespace {

std::size_t lines_in_local_memory(const DeviceInfo& info, std::size_t length) {
    constexpr std::size_t kept_free = 64; // for the driver, and a kernel's own few words
    return (std::max<std::size_t>(info.local_memory, kept_free) - kept_free) /
           ((length + length / 16) * sizeof(cl_float2));
}

} // namespace

Defines line_defines(const QString& name, const LinePlan& plan) {
    Defines defines{{name + "_LENGTH", plan.length},
                    {name + "_HELD", plan.held},
                    {name + "_ITEMS", plan.items()},
                    {name + "_PASSES", plan.radices.size()}};
    for (std::size_t pass = 0; pass < most_line_passes; ++pass)
        defines.set(QString("%1_RADIX_%2").arg(name).arg(pass), pass < plan.radices.size() ? plan.radices[pass] : 1);
    return defines;
}

LineFft::LineFft(const DeviceInfo& info, QString name, std::size_t length, std::size_t most_held)
    : name_(std::move(name)),
      most_items_(std::min<std::size_t>(std::max(info.largest_stated_group, info.largest_work_group), 1024)),
      lines_in_local_memory_(lines_in_local_memory(info, length)) {
    constexpr std::size_t longest = 12288; // past that, the line and the work on it outgrow a group's registers
    if (length > longest || (lines_in_local_memory_ == 0 && !can_retarget(info)))
        throw Unsupported(QString("a line of %1 is too long for the fused transforms on this device").arg(length));
    plans_ = line_plans(length, most_items_, most_held);
    if (plans_.empty())
        throw Unsupported(QString("on a GPU, the fused transforms need lines with no prime factor above %1, which "
                                  "split evenly among up to %2 work-items; these have a length of %3")
                              .arg(largest_line_prime)
                              .arg(most_items_)
                              .arg(length));
    plans_.resize(std::min<std::size_t>(plans_.size(), length < 128 ? 1 : 3));
}

void LineFft::add_axis(Axes& axes) const {
    if (plans_.size() == 1)
        return;
    axes.push_back({name_ + "_HELD", {}});
    for (const LinePlan& plan : plans_)
        axes.back().values.emplace_back(plan.held);
}

Defines LineFft::choose(const Variant& variant) {
    if (plans_.size() > 1)
        chosen_ = std::ranges::find(plans_, variant.count(name_ + "_HELD"), &LinePlan::held) - plans_.begin();
    return chosen_defines();
}

Defines LineFft::choose_fewest_items() {
    chosen_ = std::ranges::max_element(plans_, {}, &LinePlan::held) - plans_.begin();
    return chosen_defines();
}

Defines LineFft::chosen_defines() const {
    const Defines defines = line_defines(name_, plans_.at(chosen_));
    return lines_in_local_memory_ == 0 ? defines + Defines{{"PTX", 1}, {"SM_90A", 1}} : defines;
}

std::size_t LineFft::most_lines_in_a_group() const {
    return std::max<std::size_t>(std::min(most_items_ / items(), lines_in_local_memory_), 1);
}

void LineFft::require_fit(std::initializer_list<Kernel> kernels, std::size_t lines) const {
    for (const Kernel& kernel : kernels)
        if (kernel.largest_group < lines * items())
            throw Unsupported("the fused kernels need larger work-groups than the device allows them");
}

} // namespace ridgeline
