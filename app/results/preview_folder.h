#pragma once

#include "app/results/result.h"
#include "sdk/base/preview.h"

namespace ridgeline {

/// Saves previews as PNG files, named for the benchmark, the case, the device and the picture.
class PreviewFolder {
public:
    /// Makes the folder. Throws InputError when it cannot be written.
    explicit PreviewFolder(QString path);

    void save(const Result& row, const Preview& preview) const;

private:
    QString path_;
};

/// The preview's first and last pictures.
std::vector<Thumbnail> thumbnails_of(const Preview& preview);

/// What is left of a preview in a stored run: colours from 0 to 255.
Preview preview_of(const std::vector<Thumbnail>& thumbnails);

} // namespace ridgeline
