#include "preview.h"

#include "sdk/base/units.h"

#include <array>

namespace ridgeline::mandelbrot {
namespace {

using Colour = std::array<float, 3>;

/// Night, sea, foam, gold and wine, once for each whole `turn`: a closed Catmull-Rom spline.
Colour palette(float turn) {
    constexpr std::array<Colour, 8> stops{{{0.02F, 0.03F, 0.16F},
                                           {0.04F, 0.20F, 0.50F},
                                           {0.16F, 0.58F, 0.80F},
                                           {0.90F, 0.96F, 0.94F},
                                           {0.98F, 0.76F, 0.24F},
                                           {0.86F, 0.34F, 0.08F},
                                           {0.42F, 0.06F, 0.18F},
                                           {0.10F, 0.02F, 0.14F}}};
    const float place = (turn - std::floor(turn)) * stops.size();
    const auto stop = static_cast<std::size_t>(place);
    const float t = place - static_cast<float>(stop);
    const std::array weights{t * (-1 + t * (2 - t)), 2 + t * t * (3 * t - 5), t * (1 + t * (4 - 3 * t)),
                             t * t * (t - 1)};
    Colour colour{};
    for (std::size_t knot = 0; knot < weights.size(); ++knot)
        for (std::size_t channel = 0; channel < colour.size(); ++channel)
            colour[channel] += weights[knot] / 2 * stops[(stop + stops.size() - 1 + knot) % stops.size()][channel];
    return colour;
}

/// Each pixel's place in the palette; NaN for those that stay dark.
std::vector<float> turns_of(std::span<const Escape> escapes, bool all_inside) {
    std::vector<float> turns(escapes.size());
    if (all_inside) {
        std::ranges::transform(escapes, turns.begin(), &Escape::end);
        const Window window = percentile_window(turns);
        for (float& turn : turns)
            turn = 2 * (turn - window.low) / (window.high - window.low);
    } else {
        // Counts grow without bound toward the set, so equal ratios get equal steps of colour.
        std::ranges::transform(escapes, turns.begin(), [](Escape escape) {
            return escape.count > 0 ? 0.42F * std::log2(escape.count - escape.end + 8) - 0.3F : NAN;
        });
    }
    return turns;
}

} // namespace

Preview preview_of(const View& view, std::span<const Escape> escapes) {
    constexpr std::size_t shades = 2048;
    std::vector<Colour> table(shades + 1);
    for (std::size_t shade = 0; shade <= shades; ++shade)
        table[shade] = palette(static_cast<float>(shade) / shades);

    const bool all_inside = std::ranges::all_of(escapes, [](Escape escape) { return escape.count < 0; });
    const std::vector<float> turns = turns_of(escapes, all_inside);
    Picture picture{.title = "Mandelbrot set",
                    .width = static_cast<int>(view.width),
                    .height = static_cast<int>(view.height),
                    .values = std::vector<float>(3 * view.pixels()),
                    .caption = all_inside ? "no pixel escaped; the colour is the real part of the last z"
                                          : readable_number(work_of(escapes).amount / 1e6) + " million iterations",
                    .channels = 3,
                    .range = Window{0, 1}};
    for (std::size_t pixel = 0; pixel < turns.size(); ++pixel)
        if (const float turn = turns[pixel]; std::isfinite(turn))
            std::ranges::copy(table[static_cast<std::size_t>((turn - std::floor(turn)) * shades)],
                              &picture.values[3 * pixel]);
    return {std::move(picture)};
}

} // namespace ridgeline::mandelbrot
