#pragma once

#include "correction.h"
#include "geometry.h"
#include "sdk/formats/scan_file.h"
#include "sdk/task.h"

namespace ridgeline::dfi {

/// The sinograms to reconstruct: the user's file, or the phantom.
class Scan {
public:
    /// Reads no more than the file's layout. Throws InputError for a file or settings that make no scan.
    explicit Scan(Task& task);

    /// Reads a few sinograms, to settle what the settings leave to `auto`: what the values are, and the centre. They
    /// come from the whole file, so every selection of slices gets the same answers. Call it before `read`.
    /// Rank 0 does that for all.
    void inspect(Task& task);

    /// Keeps the file's reader from reading ahead past a chunk of this many slices, into another rank's.
    void read_in_chunks(std::size_t chunk);

    /// Takes up a new `center`, `filter` or `rings`. The phantom's own axis stays where it is.
    void adjust(Task& task);

    const Geometry& geometry() const { return geometry_; }
    bool generated() const { return !file_.data; }

    /// The shape of the reconstructed volume.
    StackShape volume_shape() const { return {slices_, geometry_.columns, geometry_.columns, flat_}; }

    /// Fills `sinograms` with finite attenuation values, from slice `first` on. Each is corrected on a thread of its
    /// own while the next is read. It may be called from any one thread at a time.
    void read(std::size_t first, std::span<float> sinograms);

    /// Notes, on rank 0, how many values the reads so far have had to repair.
    void report_repairs(Task& task) const;
    void add_up_repairs(const Peers& peers) { repaired_ = peers.reduce(repaired_, std::plus()); }

private:
    void select_slices(Task& task, std::size_t pages);
    void inspect_file(Task& task);
    void settle_values(Task& task, std::span<const float> raw);
    void settle_center(Task& task, std::span<const float> sinogram);
    void require_sound_center(const QString& origin) const;

    /// The mean flat and dark of a page of counts; the flat is empty where the file has none.
    Exposure exposure_of(std::size_t page);

    /// Gives the number of values that it repaired.
    std::size_t correct(Exposure exposure, std::span<float> sinogram) const;

    QString source_;
    ScanFile file_;
    Geometry geometry_;
    double own_center_ = 0; ///< the phantom's axis, or what was found in a file
    bool center_known_ = false;
    std::size_t first_page_ = 0;
    std::size_t slices_ = 0;
    bool flat_ = false;
    bool counts_ = false;
    bool rings_;
    std::size_t repaired_ = 0;
};

} // namespace ridgeline::dfi
