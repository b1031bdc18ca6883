#pragma once

#include "descent.h"
#include "reference.h"

namespace ridgeline::mri_sense {

/// The reconstruction on the device.
class Pipeline {
public:
    Pipeline(Device& device, const Problem& problem);

    Axes axes() const;
    void build(const Variant& variant);

    /// Enqueues the steps from `first` up to `end`, then the magnitude. Step 0 starts afresh, with the maps; any other
    /// goes on from where the last call ended.
    void enqueue(Queue& queue, std::size_t first, std::size_t end);
    void run(std::size_t first, std::size_t end) { enqueue(device_.queue(), first, end); }

    std::vector<float> magnitude() const { return magnitude_.download(); }
    Planes maps() const;
    State state() const;

    /// The device goes through the steps again and must end on the very same bits, which shows a step that was left
    /// out. On the way, the first two steps and the last meet the host's step from the same state. The maps meet the
    /// host's at a sample of the pixels.
    Check check(const std::vector<float>& magnitude);

private:
    /// The pixels of a row that a work-item takes at once in the maps and the shrinking, and the number of such runs.
    std::size_t run_length() const;
    std::size_t runs() const;
    void find_maps(Queue& queue);
    Check check_maps(const Planes& found) const;

    Device& device_;
    const Problem& problem_;
    Buffer<Complex> maps_;
    Buffer<Complex> image_;
    Buffer<Complex> ahead_;
    Buffer<Complex> stepped_;
    Buffer<float> magnitude_;
    std::unique_ptr<Descent> descent_;

    // For ESPIRiT.
    Buffer<Complex> series_;
    Buffer<Complex> start_;
    Buffer<Complex> row_roots_;
    Buffer<Complex> column_roots_;
    Buffer<Complex> of_rows_;

    std::size_t group_ = 1;
    std::map<std::string, Kernel, std::less<>> kernels_;
};

} // namespace ridgeline::mri_sense
