#include "center.h"

#include "sdk/fft/fft.h"

#include <numbers>
#include <numeric>

namespace ridgeline::dfi {
namespace {

using Profile = std::vector<double>;
using Spectrum = std::vector<std::complex<double>>;

constexpr double half_turn = std::numbers::pi;

/// A sinogram's rows in the order of their angles, which gives a projection at any angle between them.
class Projections {
public:
    Projections(const Geometry& geometry, std::span<const float> sinogram)
        : angles_(geometry.angles), sinogram_(sinogram), columns_(geometry.columns), order_(geometry.rows()) {
        std::iota(order_.begin(), order_.end(), 0);
        std::ranges::sort(order_, {}, [&](std::size_t row) { return angles_[row]; });
    }

    std::size_t columns() const { return columns_; }
    double first() const { return angles_[order_.front()]; }
    double span() const { return angles_[order_.back()] - first(); }
    double step() const { return span() / static_cast<double>(order_.size() - 1); }

    Profile at(double angle) const {
        const auto next = std::ranges::upper_bound(order_, angle, {}, [&](std::size_t row) { return angles_[row]; });
        const std::size_t after = next == order_.end() ? order_.back() : *next;
        const std::size_t before = next == order_.begin() ? order_.front() : next[-1];
        const double share = after == before ? 0 : (angle - angles_[before]) / (angles_[after] - angles_[before]);
        Profile profile(columns_);
        for (std::size_t column = 0; column < columns_; ++column)
            profile[column] =
                std::lerp(sinogram_[before * columns_ + column], sinogram_[after * columns_ + column], share);
        return profile;
    }

private:
    const std::vector<double>& angles_;
    std::span<const float> sinogram_;
    std::size_t columns_;
    std::vector<std::size_t> order_;
};

/// The transform of a profile's slope, which is 0 beyond the detector whatever lies at its edges. Slope j lies
/// between columns j and j + 1, so slopes j and s - j mirror each other about the column (s + 1) / 2.
Spectrum slope_spectrum(const Profile& profile, HostFft& fft) {
    std::ranges::fill(fft.values(), 0);
    for (std::size_t column = 0; column + 1 < profile.size(); ++column)
        fft.values()[column] = profile[column + 1] - profile[column];
    fft.execute();
    return {fft.values().begin(), fft.values().end()};
}

/// The column at which Re sum_k terms[k] exp(2 pi i k s / length) is least, s being twice the column less 1.
double least_at(const Spectrum& terms, std::size_t length, std::size_t columns) {
    constexpr std::size_t fineness = 16;
    HostFft fft(fineness * length, Direction::inverse);
    std::ranges::copy(terms, fft.values().begin());
    fft.execute();
    const auto sums = fft.values().first(fineness * (2 * columns - 3));
    const auto least = std::ranges::min_element(sums, {}, [](auto value) { return value.real(); });
    return (static_cast<double>(least - sums.begin()) / fineness + 1) / 2;
}

/// For three quarters of a turn or more: correlates projections with those opposite. What the rows of one side have
/// in common is taken out first, since a faulty column is its own mirror image.
std::optional<double> by_opposites(const Projections& projections) {
    constexpr std::size_t pairs = 90;
    const std::size_t length = fast_fft_length(2 * projections.columns());
    HostFft fft(length, Direction::forward);
    Spectrum products(length / 2);
    std::array<Spectrum, 2> means{products, products};
    std::array<Profile, 2> powers{Profile(length / 2), Profile(length / 2)};
    for (std::size_t pair = 0; pair < pairs; ++pair) {
        const double angle = projections.first() +
                             std::min(projections.span() - half_turn, half_turn) * static_cast<double>(pair) / pairs;
        const std::array sides{slope_spectrum(projections.at(angle), fft),
                               slope_spectrum(projections.at(angle + half_turn), fft)};
        for (std::size_t k = 0; k < products.size(); ++k) {
            products[k] += sides[0][k] * sides[1][k] / double{pairs};
            for (std::size_t side = 0; side < 2; ++side) {
                means[side][k] += sides[side][k] / double{pairs};
                powers[side][k] += std::norm(sides[side][k]) / pairs;
            }
        }
    }
    double varying = 0;
    double all = 0;
    for (std::size_t k = 0; k < products.size(); ++k) {
        // A blur of 2 pixels: slopes are mostly noise above that.
        const double blur =
            std::exp(-std::pow(4 * half_turn * static_cast<double>(k) / static_cast<double>(length), 2));
        products[k] = blur * (products[k] - means[0][k] * means[1][k]);
        varying += blur * (powers[0][k] - std::norm(means[0][k]));
        all += blur * powers[0][k];
    }
    if (!(varying > 0.02 * all)) // a round sample on the axis looks the same from everywhere
        return std::nullopt;
    return least_at(products, length, projections.columns()); // mirrored slopes have opposite signs
}

/// For half a turn: continues the sinogram with its mirror image, and finds the axis that leaves no seam. A point at
/// radius r moves so slowly that at frequency f it has no angular harmonic above 2 pi r f; a seam has them all. With
/// A(m, k) the transform of the half turn padded with zeros, the part of their energy that depends on the axis is
/// -Re sum (-1)^m A(m, k) A(-m, k) exp(2 pi i k s / length), so one more transform gives it for every axis at once.
double by_seam(const Projections& projections) {
    const auto rows = static_cast<std::size_t>(std::clamp(std::round(half_turn / projections.step()), 2.0, 4096.0));
    const std::size_t length = fast_fft_length(2 * projections.columns());
    const double harmonics_per_bin =
        half_turn * static_cast<double>(projections.columns()) / static_cast<double>(length);
    const std::size_t bins =
        std::min(static_cast<std::size_t>(static_cast<double>(rows) / harmonics_per_bin) + 1, length / 2);

    HostFft along_row(length, Direction::forward);
    std::vector<Spectrum> spectra;
    for (std::size_t row = 0; row < rows; ++row) {
        const double angle = projections.first() + half_turn * static_cast<double>(row) / static_cast<double>(rows);
        const Spectrum spectrum = slope_spectrum(projections.at(angle), along_row);
        spectra.emplace_back(spectrum.begin(), spectrum.begin() + static_cast<std::ptrdiff_t>(bins));
    }
    HostFft along_angle(2 * rows, Direction::forward);
    const auto harmonics = along_angle.values();
    Spectrum terms(bins);
    for (std::size_t k = 1; k < bins; ++k) {
        std::ranges::fill(harmonics, 0);
        for (std::size_t row = 0; row < rows; ++row)
            harmonics[row] = spectra[row][k];
        along_angle.execute();
        for (auto m = static_cast<std::size_t>(harmonics_per_bin * static_cast<double>(k)) + 2; m < rows; ++m)
            terms[k] -= (m % 2 == 0 ? 1.0 : -1.0) * harmonics[m] * harmonics[2 * rows - m];
    }
    return least_at(terms, length, projections.columns());
}

/// For any angles: the centre of mass moves as axis + x cos(a) + y sin(a), which least squares fit.
std::optional<double> by_center_of_mass(const Geometry& geometry, std::span<const float> sinogram) {
    std::array<std::array<double, 4>, 3> normal{}; // for x, y and the axis, with the right-hand side last
    for (std::size_t row = 0; row < geometry.rows(); ++row) {
        const auto values = sinogram.subspan(row * geometry.columns, geometry.columns);
        const double air = std::min(values.front(), values.back());
        double mass = 0;
        double moment = 0;
        for (std::size_t column = 0; column < values.size(); ++column) {
            mass += values[column] - air;
            moment += (values[column] - air) * static_cast<double>(column);
        }
        const std::array terms{std::cos(geometry.angles[row]), std::sin(geometry.angles[row]), 1.0, moment / mass};
        for (std::size_t i = 0; i < 3 && mass > 0; ++i)
            for (std::size_t j = 0; j < 4; ++j)
                normal[i][j] += terms[i] * terms[j];
    }
    for (std::size_t pivot = 0; pivot < 2; ++pivot)
        for (std::size_t i = pivot + 1; i < 3; ++i)
            for (std::size_t j = 4; j-- > pivot;)
                normal[i][j] -= normal[i][pivot] / normal[pivot][pivot] * normal[pivot][j];
    const double column = normal[2][3] / normal[2][2];
    return column >= 0 && column <= static_cast<double>(geometry.columns - 1) ? std::optional(column) : std::nullopt;
}

} // namespace

std::optional<CenterEstimate> find_center(const Geometry& geometry, std::span<const float> sinogram) {
    if (const auto [lowest, highest] = std::ranges::minmax(sinogram); lowest == highest)
        return std::nullopt;
    const Projections projections(geometry, sinogram);
    if (projections.span() >= 1.49 * half_turn)
        if (const auto column = by_opposites(projections))
            return CenterEstimate{*column};
    constexpr std::size_t least_rows = 16;
    if (projections.span() + 3 * projections.step() >= half_turn && geometry.rows() >= least_rows &&
        missing_wedge(geometry.angles) == 0)
        return CenterEstimate{by_seam(projections)};
    const std::optional<double> column = by_center_of_mass(geometry, sinogram);
    return column ? std::optional(CenterEstimate{*column, true}) : std::nullopt;
}

bool ends_match_unmirrored(std::span<const float> sinogram, std::size_t columns) {
    const std::size_t rows = sinogram.size() / columns;
    const auto last_column = static_cast<std::ptrdiff_t>(columns) - 1;
    // From the first row to another, read at `offset + direction * column` and continued with its edge values.
    const auto distance = [&](std::size_t row, std::ptrdiff_t offset, std::ptrdiff_t direction) {
        double sum = 0;
        for (std::ptrdiff_t column = 0; column <= last_column; ++column) {
            const double gap =
                sinogram[column] -
                sinogram[row * columns + std::clamp<std::ptrdiff_t>(offset + direction * column, 0, last_column)];
            sum += gap * gap;
        }
        return sum;
    };
    const double as_it_is = distance(rows - 1, 0, 1);
    if (!(4 * as_it_is < distance(rows / 4, 0, 1)))
        return false;
    for (std::ptrdiff_t offset = last_column / 2; offset <= 3 * last_column / 2; ++offset)
        if (distance(rows - 1, offset, -1) < 2 * as_it_is)
            return false;
    return true;
}

} // namespace ridgeline::dfi
