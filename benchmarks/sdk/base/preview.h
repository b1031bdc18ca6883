#pragma once

#include <QByteArray>
#include <QImage>
#include <QString>

#include <optional>
#include <span>
#include <vector>

namespace ridgeline {

/// The values that are shown as black and as white.
struct Window {
    float low = 0;
    float high = 1;
};

/// A picture that keeps its true values: row-major, with row 0 at the top and a pixel's channels side by side.
struct Picture {
    QString title;
    int width = 0;
    int height = 0;
    std::vector<float> values;
    QString caption;             ///< a line about this picture, such as how far an iteration has come
    int channels = 1;            ///< grey; grey and alpha; red, green and blue; or those and alpha
    std::optional<Window> range; ///< its own black and white, where it has them: 0 to 255 for a photograph
};

/// What a job shows of its work: the input first, the result last.
using Preview = std::vector<Picture>;

/// Spans all but the extreme 0.2% at each end, so that a few outliers do not turn a picture black.
Window percentile_window(std::span<const float> values);

/// The picture's own range, or else that of its values.
Window natural_window(const Picture& picture);

/// Alpha runs over the picture's own range, whatever the window; without one the picture is opaque.
QImage render(const Picture& picture, Window window);

inline QImage render(const Picture& picture) {
    return render(picture, natural_window(picture));
}

/// Averages square blocks of pixels, so that neither side is longer than `longest`.
Picture reduced(Picture picture, int longest);

/// For the way from a worker to its parent.
QByteArray encode(const Preview& preview);
Preview decode_preview(const QByteArray& bytes);

} // namespace ridgeline
