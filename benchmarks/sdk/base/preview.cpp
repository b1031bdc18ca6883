#include "sdk/base/preview.h"

#include <QDataStream>
#include <QIODevice>

#include <algorithm>
#include <cmath>

namespace ridgeline {

Window percentile_window(std::span<const float> values) {
    constexpr std::size_t enough = 100'000;
    std::vector<float> sample;
    // An odd stride does not fall on the same few columns of a picture whose width is a power of two.
    for (std::size_t index = 0; index < values.size(); index += (values.size() / enough) | 1U)
        if (std::isfinite(values[index]))
            sample.push_back(values[index]);
    if (sample.empty())
        return {};
    const auto ranked = [&](std::size_t rank) {
        std::ranges::nth_element(sample, sample.begin() + static_cast<std::ptrdiff_t>(rank));
        return sample[rank];
    };
    const std::size_t tail = sample.size() / 500;
    const Window trimmed{ranked(tail), ranked(sample.size() - 1 - tail)};
    return trimmed.high > trimmed.low ? trimmed : Window{ranked(0), ranked(sample.size() - 1)};
}

Window natural_window(const Picture& picture) {
    return picture.range ? *picture.range : percentile_window(picture.values);
}

QImage render(const Picture& picture, Window window) {
    const auto level = [](float value, Window span) {
        const float scaled = span.high > span.low ? (value - span.low) * (255 / (span.high - span.low)) + 0.5F : 0;
        return scaled > 0 ? static_cast<uchar>(std::min(scaled, 255.0F)) : uchar{0}; // NaN is black
    };
    const bool colour = picture.channels >= 3;
    const bool alpha = picture.channels % 2 == 0 && picture.range.has_value();
    const Window opacity = picture.range.value_or(window);
    const QImage::Format opaque = colour ? QImage::Format_RGB888 : QImage::Format_Grayscale8;
    QImage image(picture.width, picture.height, alpha ? QImage::Format_RGBA8888 : opaque);
    const float* pixel = picture.values.data();
    for (int y = 0; y < image.height(); ++y) {
        uchar* row = image.scanLine(y);
        for (int x = 0; x < picture.width; ++x, pixel += picture.channels) {
            for (int channel = 0; channel < (colour || alpha ? 3 : 1); ++channel)
                *row++ = level(pixel[colour ? channel : 0], window);
            if (alpha)
                *row++ = level(pixel[picture.channels - 1], opacity);
        }
    }
    return image;
}

Picture reduced(Picture picture, int longest) {
    const int block = (std::max(picture.width, picture.height) + longest - 1) / longest;
    if (block <= 1)
        return picture;
    const std::vector<float> source = std::exchange(picture.values, {});
    const int width = std::exchange(picture.width, (picture.width + block - 1) / block);
    const int height = std::exchange(picture.height, (picture.height + block - 1) / block);
    const auto channels = static_cast<std::size_t>(picture.channels);
    picture.values.resize(channels * picture.width * picture.height);
    const float* value = source.data();
    for (int y = 0; y < height; ++y) {
        float* sums = &picture.values[channels * picture.width * (y / block)];
        const int rows = std::min(block, height - y / block * block);
        for (int left = 0; left < width; left += block, sums += channels) {
            const int columns = std::min(block, width - left);
            const float share = 1 / static_cast<float>(rows * columns);
            for (int x = 0; x < columns; ++x)
                for (std::size_t channel = 0; channel < channels; ++channel)
                    sums[channel] += share * *value++;
        }
    }
    picture.caption += QString(picture.caption.isEmpty() ? "" : "; ") + QString("shown at 1:%1").arg(block);
    return picture;
}

QByteArray encode(const Preview& preview) {
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    for (const Picture& picture : preview) {
        const Window range = picture.range.value_or(Window{});
        stream << picture.title << picture.caption << picture.width << picture.height << picture.channels
               << picture.range.has_value() << range.low << range.high;
        stream.writeRawData(reinterpret_cast<const char*>(picture.values.data()),
                            static_cast<int>(picture.values.size() * sizeof(float)));
    }
    return bytes;
}

Preview decode_preview(const QByteArray& bytes) {
    Preview preview;
    QDataStream stream(bytes);
    while (!stream.atEnd()) {
        Picture picture;
        bool ranged = false;
        Window range;
        stream >> picture.title >> picture.caption >> picture.width >> picture.height >> picture.channels >> ranged >>
            range.low >> range.high;
        const qint64 pixels = qint64{picture.width} * picture.height;
        if (picture.width <= 0 || picture.height <= 0 || picture.channels < 1 || picture.channels > 4 ||
            pixels > stream.device()->bytesAvailable() / 4 / picture.channels)
            break;
        if (ranged)
            picture.range = range;
        picture.values.resize(static_cast<std::size_t>(pixels * picture.channels));
        stream.readRawData(reinterpret_cast<char*>(picture.values.data()),
                           static_cast<int>(picture.values.size() * sizeof(float)));
        preview.push_back(std::move(picture));
    }
    return preview;
}

} // namespace ridgeline
