#pragma once

#include "sdk/formats/stack.h"

#include <complex>

namespace ridgeline {

/// Reads a stack of complex pictures a page at a time.
class ComplexReader {
public:
    ComplexReader() = default;
    virtual ~ComplexReader() = default;
    Q_DISABLE_COPY_MOVE(ComplexReader)

    virtual StackShape shape() const = 0;

    /// Fills `values`, which has the size of a page, in row-major order.
    virtual void read(std::size_t page, std::span<std::complex<float>> values) = 0;
};

/// Whether the path names either half of a BART array: NAME.cfl or NAME.hdr.
bool is_cfl(const QString& path);

/// Opens a BART array, whose coils are the pages, or a complex NPY file. A file that is damaged or cut off throws
/// InputError here, before anything of the size that it claims is allocated.
std::unique_ptr<ComplexReader> open_complex_stack(const QString& path);

/// Writes a one-dimensional complex64 array.
void write_complex_npy(const QString& path, std::span<const std::complex<float>> values);

} // namespace ridgeline
