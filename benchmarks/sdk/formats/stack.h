#pragma once

#include <QString>

#include <memory>
#include <span>

namespace ridgeline {

/// `pages` row-major pictures of one size.
struct StackShape {
    std::size_t pages = 1;
    std::size_t height = 0;
    std::size_t width = 0;
    bool flat = false; ///< a lone picture, rather than a stack that happens to have one page

    std::size_t page_size() const { return height * width; }
};

/// Reads a file a page at a time, so that the whole need not fit in memory.
class StackReader {
public:
    StackReader() = default;
    virtual ~StackReader() = default;
    Q_DISABLE_COPY_MOVE(StackReader)

    virtual StackShape shape() const = 0;

    /// Fills `values`, which has the size of a page, on the file's own scale.
    virtual void read(std::size_t page, std::span<float> values) = 0;
};

/// Writes a file a page at a time.
class StackWriter {
public:
    StackWriter() = default;
    virtual ~StackWriter() = default;
    Q_DISABLE_COPY_MOVE(StackWriter)

    virtual void append(std::span<const float> page) = 0;

    /// Call it after the last page: it reports what a destructor could not.
    virtual void close() = 0;
};

/// Opens a TIFF or NPY file, known by its content. A file that is damaged or cut off throws InputError here, before
/// anything of the size that it claims is allocated.
std::unique_ptr<StackReader> open_stack(const QString& path);

/// Creates float TIFF or NPY, or an 8-bit PNG or PGM of one page, by the path's extension.
std::unique_ptr<StackWriter> create_stack(const QString& path, const StackShape& shape);

} // namespace ridgeline
