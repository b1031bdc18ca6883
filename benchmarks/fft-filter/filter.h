#pragma once

#include "sdk/fft/host_fft.h"
#include "sdk/formats/image.h"
#include "sdk/task.h"

namespace ridgeline::fft_filter {

/// The radial frequencies that are kept, in cycles a pixel: from `low` up to, but without, `high`.
struct Band {
    /// From the task's `mode` and cutoffs. Throws InputError for a band that ends before it starts.
    explicit Band(const Task& task);

    /// Whether bin (kx, ky) of an image's transform is kept.
    bool keeps(std::size_t kx, std::size_t ky, const Image& image) const;

    double low = 0;
    double high = 0;
};

/// The filter in float64, a channel at a time: the reference, and the `host` baseline.
class HostFilter {
public:
    explicit HostFilter(const Image& image);

    std::vector<float> filtered(const Band& band);

    /// The first channel's spectrum on a logarithmic scale, centred, and darker where it is not kept.
    Picture spectrum(const Band& band);

private:
    const Image& image_;
    HostFft fft_;
    Picture spectrum_;
};

} // namespace ridgeline::fft_filter
