#pragma once

#include <array>
#include <vector>

namespace ridgeline::galaxy {

using Triple = std::array<float, 3>;

/// In units where G = 1. The kernels read it as two float4.
struct Body {
    Triple position{};
    float mass = 0;
    Triple velocity{};
    float home = 0; ///< for its colour: its first distance from its core, negative in the second galaxy
};

using Bodies = std::vector<Body>;

/// Two discs of stars, each around a heavy core, at time `start` of a close passage in the x-y plane. Until then only
/// the cores pull, as in Toomre and Toomre's model, which is cheap and raises the tidal tails. The cores are the last
/// two bodies, and the centre of mass rests at the origin.
Bodies encounter(std::size_t count, double start);

} // namespace ridgeline::galaxy
