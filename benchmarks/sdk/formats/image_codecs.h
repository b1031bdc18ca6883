#pragma once

// Inside the SDK: the readers and writers behind sdk/formats/image.h.

#include "sdk/formats/image.h"

#include <cstdint>

namespace ridgeline {

/// An image of zeros. Throws InputError when it would be empty, or past the limit or the free memory.
Image blank_image(const QString& path, std::size_t width, std::size_t height, std::size_t channels);

/// Deals a row of pixels out to the planes. A pixel takes `stride` samples, of which the image keeps the first.
template <class Sample>
void set_row(Image& image, std::size_t y, const Sample* samples, std::size_t stride) {
    for (std::size_t channel = 0; channel < image.channels; ++channel) {
        const std::span<float> row = image.plane(channel).subspan(y * image.width, image.width);
        for (std::size_t x = 0; x < image.width; ++x)
            row[x] = static_cast<float>(samples[x * stride + channel]);
    }
}

/// Gathers a row of pixels from the planes.
void get_row(const Image& image, std::size_t y, std::span<float> row);

/// Moves each pixel: first across the diagonal, then to the other side, then upside down.
void reorient(Image& image, bool transposed, bool mirrored, bool flipped);

// These take a file's bytes, and its path for messages.
Image decode_jpeg(const QString& path, QByteArrayView bytes);
Image decode_png(const QString& path, QByteArrayView bytes);
Image decode_pnm(const QString& path, QByteArrayView bytes);
Image decode_tga(const QString& path, QByteArrayView bytes);
Image read_tiff_image(const QString& path);

/// Whole numbers from 0 to `top`, with a pixel's channels side by side, big-endian where they take two bytes.
struct Levels {
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t channels = 1;
    unsigned top = 255;
    QByteArray bytes;
};

QByteArray encode_png(const Levels& levels);
QByteArray encode_pnm(const Levels& levels);
QByteArray encode_tga(const Levels& levels);
void write_tiff_image(const QString& path, const Image& image);

} // namespace ridgeline
