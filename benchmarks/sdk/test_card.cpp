#include "sdk/test_card.h"

#include "sdk/base/error.h"
#include "sdk/base/random.h"
#include "sdk/base/shares.h"

#include <array>
#include <cmath>

namespace ridgeline {
namespace {

using CardColour = std::array<float, 3>;

/// From 0 up to 1 and back as `phase`, which is not negative, rises by 1.
float triangle_wave(float phase) {
    return std::abs(2 * (phase - static_cast<float>(static_cast<int>(phase))) - 1);
}

/// x and y run from -1 to 1, and y down.
CardColour card_colour(float x, float y) {
    const float u = std::abs(x) - 0.48F; // from the middle of a quarter
    const float v = std::abs(y) - 0.48F;
    const float squared = u * u + v * v;
    if (x < 0 && y < 0 && squared < 0.17F) { // rings, finer outward
        const float level = triangle_wave(150 * squared);
        return {30 + 220 * level, 40 + 170 * level, 70 + 20 * level};
    }
    if (x >= 0 && y >= 0 && squared < 0.17F) { // spokes, finer inward
        const float turn = std::abs(u) / (std::abs(u) + std::abs(v) + 1e-9F);
        return triangle_wave(6 * turn) > 0.5F ? CardColour{245, 240, 230} : CardColour{190, 50, 60};
    }
    if (x * y < 0 && std::max(std::abs(u), std::abs(v)) < 0.39F) {
        const float across = (x + 1) - (x > 0 ? 1.09F : 0.13F); // from about 0 to 0.8
        const bool bar = triangle_wave(4 * across + 30 * across * across + 1) > 0.5F;
        if (x > 0) // checks
            return bar == (triangle_wave(6 * (y + 1)) > 0.5F) ? CardColour{20, 30, 45} : CardColour{90, 200, 190};
        const float contrast = 0.87F - y; // bars that fade downward
        return bar ? CardColour{130 + 140 * contrast, 130 + 140 * contrast, 140 + 130 * contrast}
                   : CardColour{130 - 140 * contrast, 130 - 140 * contrast, 140 - 100 * contrast};
    }
    return {60 + 35 * x, 85 + 35 * y, 140 - 30 * x};
}

} // namespace

Image test_card(std::size_t width, std::size_t height, std::size_t channels) {
    Image image;
    try {
        image = blank_image("the test card", width, height, channels);
    } catch (const InputError& failure) {
        throw Unsupported(failure.message());
    }
    image.white = 255;
    const auto place = [](std::size_t index, std::size_t length) {
        return static_cast<float>(2 * index + 1) / static_cast<float>(length) - 1;
    };
    std::vector<float> columns(width);
    for (std::size_t x = 0; x < width; ++x)
        columns[x] = place(x, width);
    for_each_at_once(height, [&](std::size_t y) {
        Random random(1);
        random.skip(y * width);
        const float down = place(y, height);
        for (std::size_t x = 0; x < width; ++x) {
            const auto [red, green, blue] = card_colour(columns[x], down);
            const float grey = 0.299F * red + 0.587F * green + 0.114F * blue;
            const std::array<float, 4> pixel =
                channels < 3 ? std::array<float, 4>{grey, 250} : std::array<float, 4>{red, green, blue, 250};
            std::uint64_t grain = random.bits();
            for (std::size_t channel = 0; channel < channels; ++channel, grain >>= 16U)
                image.values[(channel * height + y) * width + x] =
                    pixel.at(channel) + static_cast<float>(static_cast<std::int16_t>(grain)) * (4.0F / 32768);
        }
    });
    return image;
}

Image input_image(Task& task) {
    Image image = task.timed("read", [&] {
        return task.input().isEmpty() ? test_card(task.count("width"), task.count("height"), task.count("channels"))
                                      : read_image(task.input());
    });
    if (!image.remark.isEmpty())
        task.note(image.remark);
    task.resolve("width", QString::number(image.width));
    task.resolve("height", QString::number(image.height));
    task.resolve("channels", QString::number(image.channels));
    return image;
}

} // namespace ridgeline
