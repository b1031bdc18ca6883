#include "geometry.h"

#include "sdk/fft/fft.h"

#include <numbers>
#include <numeric>

namespace ridgeline::dfi {

using std::numbers::pi;

std::size_t Geometry::padded() const {
    constexpr std::size_t least = 64; // so that dropping two frequencies costs a tiny slice little
    return fast_fft_length(std::max(2 * columns, least));
}

std::vector<double> even_angles(std::size_t count, double degrees, bool endpoint) {
    const double step = degrees * pi / 180 / static_cast<double>(endpoint ? count - 1 : count);
    std::vector<double> angles(count);
    for (std::size_t row = 0; row < count; ++row)
        angles[row] = step * static_cast<double>(row);
    return angles;
}

double folded(double angle) {
    constexpr double rounding = 1e-9; // half a turn less a rounding error is 0, not pi
    return std::max(angle - pi * std::floor((angle + rounding) / pi), 0.0);
}

std::vector<double> angle_weights(const std::vector<double>& angles) {
    constexpr double coincident = 1e-6;
    std::vector<std::size_t> order(angles.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t row) { return folded(angles[row]); });
    std::vector<double> directions;
    std::vector<std::vector<std::size_t>> rows_of;
    for (const std::size_t row : order) {
        if (directions.empty() || folded(angles[row]) - directions.back() > coincident) {
            directions.push_back(folded(angles[row]));
            rows_of.emplace_back();
        }
        rows_of.back().push_back(row);
    }

    const std::size_t count = directions.size();
    const double mean_gap = pi / static_cast<double>(count);
    const auto gap_after = [&](std::size_t index) {
        const double gap = (index + 1 < count ? directions[index + 1] : directions[0] + pi) - directions[index];
        return gap > std::max(10 * mean_gap, 5 * pi / 180) ? (pi - gap) / static_cast<double>(count - 1) : gap;
    };
    std::vector<double> weights(angles.size());
    for (std::size_t index = 0; index < count; ++index)
        for (const std::size_t row : rows_of[index])
            weights[row] = (gap_after((index + count - 1) % count) + gap_after(index)) / 2 /
                           static_cast<double>(rows_of[index].size());
    return weights;
}

std::vector<double> ramp_response(const Geometry& geometry) {
    const std::size_t length = geometry.padded();
    HostFft fft(length, Direction::forward);
    fft.values()[0] = 0.25;
    for (std::size_t lag = 1; lag <= length / 2; lag += 2)
        fft.values()[lag] = fft.values()[length - lag] = -1 / std::pow(pi * static_cast<double>(lag), 2);
    fft.execute();
    std::vector<double> response(geometry.highest_frequency() + 1);
    for (std::size_t frequency = 0; frequency < response.size(); ++frequency)
        response[frequency] = fft.values()[frequency].real();
    return response;
}

} // namespace ridgeline::dfi
