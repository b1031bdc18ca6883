#pragma once

#include <cstddef>

namespace ridgeline {

/// Bytes that this process can take without swapping or passing its control group's limit.
std::size_t available_host_memory();

} // namespace ridgeline
