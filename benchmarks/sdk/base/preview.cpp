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

QImage render(const Picture& picture, Window window) {
    QImage image(picture.width, picture.height, QImage::Format_Grayscale8);
    const float gain = window.high > window.low ? 255 / (window.high - window.low) : 0;
    const float* value = picture.values.data();
    for (int y = 0; y < picture.height; ++y) {
        uchar* row = image.scanLine(y);
        for (int x = 0; x < picture.width; ++x) {
            const float level = (*value++ - window.low) * gain + 0.5F;
            row[x] = level > 0 ? static_cast<uchar>(std::min(level, 255.0F)) : 0; // NaN is black
        }
    }
    return image;
}

QByteArray encode(const Preview& preview) {
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    for (const Picture& picture : preview) {
        stream << picture.title << picture.caption << picture.width << picture.height;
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
        stream >> picture.title >> picture.caption >> picture.width >> picture.height;
        const qint64 count = qint64{picture.width} * picture.height;
        if (picture.width <= 0 || picture.height <= 0 || count > stream.device()->bytesAvailable() / 4)
            break;
        picture.values.resize(static_cast<std::size_t>(count));
        stream.readRawData(reinterpret_cast<char*>(picture.values.data()), static_cast<int>(count * 4));
        preview.push_back(std::move(picture));
    }
    return preview;
}

} // namespace ridgeline
