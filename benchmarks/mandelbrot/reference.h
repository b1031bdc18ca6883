#pragma once

#include "view.h"

namespace ridgeline::mandelbrot {

/// Every pixel, in the view's own precision.
std::vector<Escape> escapes_on_host(const View& view);

/// The orbits of pixels that are spread over the picture, in extended precision, each with a bound on how far rounding
/// can have moved it. Near the set's edge orbits are chaotic, so no one tolerance would do for all.
class Reference {
public:
    explicit Reference(const View& view);

    /// The error is the largest share of its own bound that a sampled pixel uses. All others must be well formed.
    Check check(std::span<const Escape> escapes) const;

private:
    struct Sample {
        std::size_t pixel = 0;
        Escape wanted;
        double allowed = 0;    ///< for `end`
        int doubtful_from = 0; ///< the first iteration at which rounding may decide the escape; 0 when there is none
    };

    Sample sample_at(std::size_t pixel) const;

    View view_;
    std::vector<Sample> samples_;
};

} // namespace ridgeline::mandelbrot
