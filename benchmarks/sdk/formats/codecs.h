#pragma once

// Inside the SDK: the readers and writers behind sdk/formats/stack.h.

#include "sdk/formats/stack.h"

namespace ridgeline {

std::unique_ptr<StackReader> open_npy(const QString& path);

/// An array of one dimension is then a page of one row.
std::unique_ptr<StackReader> open_npy_list(const QString& path);

std::unique_ptr<StackReader> open_tiff(const QString& path);

std::unique_ptr<StackWriter> create_npy(const QString& path, const StackShape& shape);
std::unique_ptr<StackWriter> create_tiff(const QString& path, const StackShape& shape);
std::unique_ptr<StackWriter> create_picture(const QString& path, const StackShape& shape);

} // namespace ridgeline
