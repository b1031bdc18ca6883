#pragma once

#include "sdk/base/json.h"

#include <array>

namespace ridgeline {

/// How much work and how many samples a run takes.
enum class Preset { quick, standard, full };

template <>
struct json::Names<Preset> {
    static constexpr std::array names{"quick", "standard", "full"};
};

} // namespace ridgeline
