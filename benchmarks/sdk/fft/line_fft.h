#pragma once

// The host's side of kernels/common/line_fft.cl.

#include "sdk/compute/device.h"
#include "sdk/fft/line_plan.h"

namespace ridgeline {

/// The macros of a plan, whose names start with `name`.
Defines line_defines(const QString& name, const LinePlan& plan);

/// The transform of lines of one length, inside a job's own kernels on a GPU.
class LineFft {
public:
    /// `name` starts the names of the plan's macros. A kernel that keeps much for each element can ask for plans with
    /// fewer of those. Throws Unsupported for a length that the device cannot transform in one work-group.
    LineFft(const DeviceInfo& info, QString name, std::size_t length, std::size_t most_held = most_line_held);

    /// Adds the axis NAME_HELD, if there is a choice of plans.
    void add_axis(Axes& axes) const;

    /// Takes the variant's plan, and gives the macros for a kernel that uses it.
    Defines choose(const Variant& variant);
    Defines choose_fewest_items();

    /// Throws Unsupported when a kernel's own limit is less than that many lines.
    void require_fit(std::initializer_list<Kernel> kernels, std::size_t lines = 1) const;

    /// Of the chosen plan, each with local memory of its own.
    std::size_t most_lines_in_a_group() const;

    std::size_t length() const { return plans_.front().length; }
    std::size_t held() const { return plans_[chosen_].held; }
    std::size_t items() const { return plans_[chosen_].items(); }

    /// A work-group for each line.
    Range lines(std::size_t count) const { return {count * items(), items()}; }

private:
    Defines chosen_defines() const;

    QString name_;
    std::size_t most_items_;
    std::size_t lines_in_local_memory_;
    std::vector<LinePlan> plans_;
    std::size_t chosen_ = 0;
};

} // namespace ridgeline
