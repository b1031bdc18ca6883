#pragma once

// Inside the SDK: the readers behind sdk/formats/complex_stack.h.

#include "sdk/formats/complex_stack.h"

namespace ridgeline {

std::unique_ptr<ComplexReader> open_cfl(const QString& path);
std::unique_ptr<ComplexReader> open_complex_npy(const QString& path);

} // namespace ridgeline
