#pragma once

#include <QByteArray>
#include <QImage>
#include <QString>

#include <span>
#include <vector>

namespace ridgeline {

/// A grey picture that keeps its true values: row-major, with row 0 at the top.
struct Picture {
    QString title;
    int width = 0;
    int height = 0;
    std::vector<float> values;
    QString caption; ///< a line about this picture, such as how far an iteration has come
};

/// What a job shows of its work: the input first, the result last.
using Preview = std::vector<Picture>;

/// The values that are shown as black and as white.
struct Window {
    float low = 0;
    float high = 1;
};

/// Spans all but the extreme 0.2% at each end, so that a few outliers do not turn a picture black.
Window percentile_window(std::span<const float> values);

QImage render(const Picture& picture, Window window);

inline QImage render(const Picture& picture) {
    return render(picture, percentile_window(picture.values));
}

/// For the way from a worker to its parent.
QByteArray encode(const Preview& preview);
Preview decode_preview(const QByteArray& bytes);

} // namespace ridgeline
