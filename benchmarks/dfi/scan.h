#pragma once

#include "geometry.h"
#include "sdk/formats/stack.h"
#include "sdk/task.h"

namespace ridgeline::dfi {

/// The sinograms to reconstruct: the user's file, or the phantom.
class Scan {
public:
    /// Reads no more than the file's layout. Throws InputError for a file or settings that make no scan.
    explicit Scan(Task& task);

    const Geometry& geometry() const { return geometry_; }

    /// The shape of the reconstructed volume.
    StackShape volume_shape() const { return {slices_, geometry_.columns, geometry_.columns, flat_}; }

    /// Gives a sinogram of finite attenuation values. It may be called from any one thread at a time.
    void read(std::size_t slice, std::span<float> sinogram);

    /// Notes how many values the reads so far have had to repair.
    void report_repairs(Task& task) const;

private:
    std::unique_ptr<StackReader> file_;
    Geometry geometry_;
    std::size_t slices_ = 0;
    bool flat_ = false;
    std::size_t repaired_ = 0;
};

} // namespace ridgeline::dfi
