#include "correction.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <limits>
#include <numeric>

namespace ridgeline::dfi {
namespace {

bool is_finite(float value) {
    return std::isfinite(value);
}

/// Of the finite values; NaN when there is none.
float median_of(std::vector<float> values) {
    std::erase_if(values, std::not_fn(is_finite));
    if (values.empty())
        return NAN;
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

/// The window narrows toward the ends, so that a slope stays as it is.
std::vector<float> running_median(const std::vector<float>& values, std::size_t reach) {
    std::vector<float> medians(values.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        const std::size_t arm = std::min({reach, index, values.size() - 1 - index});
        medians[index] = median_of({&values[index - arm], &values[index + arm] + 1});
    }
    return medians;
}

void mark_column(std::span<float> sinogram, std::size_t columns, std::size_t column) {
    for (std::size_t index = column; index < sinogram.size(); index += columns)
        sinogram[index] = NAN;
}

std::size_t repair_row(std::span<float> row) {
    if (all_finite(row))
        return 0;
    std::size_t repaired = 0;
    for (auto first = std::ranges::find_if_not(row, is_finite); first != row.end();
         first = std::find_if_not(first, row.end(), is_finite)) {
        const auto last = std::find_if(first, row.end(), is_finite);
        const float fallback = last == row.end() ? 0 : *last;
        const float left = first == row.begin() ? fallback : first[-1];
        const float right = last == row.end() ? left : *last;
        const auto count = last - first;
        for (std::ptrdiff_t index = 0; index < count; ++index)
            first[index] = std::lerp(left, right, static_cast<float>(index + 1) / static_cast<float>(count + 1));
        repaired += static_cast<std::size_t>(count);
    }
    return repaired;
}

} // namespace

// With no early way out, the loop is one of vectors.
bool all_finite(std::span<const float> values) {
    unsigned others = 0;
    for (const float value : values)
        others |= std::abs(value) <= std::numeric_limits<float>::max() ? 0U : 1U;
    return others == 0;
}

std::vector<float> column_means(std::span<const float> frames, std::size_t columns) {
    std::vector<double> sums(columns);
    std::vector<double> counts(columns);
    for (std::size_t start = 0; start < frames.size(); start += columns) {
        for (std::size_t column = 0; column < columns; ++column) {
            const float value = frames[start + column];
            sums[column] += is_finite(value) ? value : 0;
            counts[column] += is_finite(value) ? 1 : 0;
        }
    }
    std::vector<float> means(columns);
    std::ranges::transform(sums, counts, means.begin(), std::divides());
    return means;
}

float air_level(std::span<const float> sinogram, std::size_t columns) {
    const std::size_t edge = std::max<std::size_t>(columns / 50, std::min<std::size_t>(3, columns / 2));
    std::vector<float> left;
    std::vector<float> right;
    for (std::size_t start = 0; start < sinogram.size(); start += columns) {
        std::ranges::copy(sinogram.subspan(start, edge), std::back_inserter(left));
        std::ranges::copy(sinogram.subspan(start + columns - edge, edge), std::back_inserter(right));
    }
    return std::fmax(median_of(left), median_of(right));
}

bool looks_like_counts(std::span<const float> sinogram, std::size_t columns) {
    const std::vector<float> profile = running_median(column_means(sinogram, columns), 2);
    const std::size_t edge = std::max<std::size_t>(columns / 50, 1);
    const auto level = [&](std::size_t first, std::size_t count) {
        double sum = 0;
        for (const float value : std::span(profile).subspan(first, count))
            sum += is_finite(value) ? value : 0;
        return sum / static_cast<double>(count);
    };
    // A sample may cover one edge, so both count.
    const double edges = (level(0, edge) + level(columns - edge, edge)) / 2;
    const double middle = level(columns / 4, columns - columns / 4 * 2);
    return middle > 0 && edges > middle;
}

void mark_stuck_columns(std::span<float> sinogram, std::size_t columns) {
    constexpr std::size_t least_rows = 16;
    constexpr std::size_t widest_fault = 3;
    const std::size_t rows = sinogram.size() / columns;
    if (rows < least_rows)
        return;
    std::vector<unsigned> changes(columns);
    for (std::size_t start = columns; start < sinogram.size(); start += columns)
        for (std::size_t column = 0; column < columns; ++column)
            changes[column] += sinogram[start + column] != sinogram[start + column - columns] ? 1 : 0;
    for (std::size_t first = 1; first + 1 < columns; ++first) {
        std::size_t end = first;
        while (end + 1 < columns && end - first < widest_fault && changes[end] == 0)
            ++end;
        if (changes[first - 1] > rows / 2 && changes[end] > rows / 2)
            for (std::size_t column = first; column < end; ++column)
                mark_column(sinogram, columns, column);
    }
}

void to_attenuation(std::span<float> sinogram, const Exposure& exposure) {
    const std::size_t columns = exposure.flat.size();
    std::vector<float> beam(columns);
    std::ranges::transform(exposure.flat, exposure.dark, beam.begin(), std::minus());
    const std::vector<float> usual_beam = running_median(beam, 4);
    for (std::size_t column = 0; column < columns; ++column)
        if (!(beam[column] > 0) || beam[column] < 0.1F * usual_beam[column])
            beam[column] = NAN;

    std::vector<float> failures(columns);
    for (std::size_t start = 0; start < sinogram.size(); start += columns) {
        for (std::size_t column = 0; column < columns; ++column) {
            float& value = sinogram[start + column];
            const float signal = value - exposure.dark[column];
            value = signal > 0 ? std::log(beam[column] / signal) : NAN;
            failures[column] += is_finite(value) ? 0 : 1;
        }
    }
    // Behind metal whole stretches go dark, and those pixels are sound at other angles.
    const std::vector<float> usual_failures = running_median(failures, 3);
    const std::size_t rows = sinogram.size() / columns;
    for (std::size_t column = 0; column < columns; ++column)
        if (failures[column] > 4 * usual_failures[column] + 0.05F * static_cast<float>(rows) + 3)
            mark_column(sinogram, columns, column);
}

std::size_t repair(std::span<float> sinogram, std::size_t columns) {
    const auto first_value = std::ranges::find_if(sinogram, is_finite) - sinogram.begin();
    const std::size_t first_sound = static_cast<std::size_t>(first_value) / columns * columns;
    if (first_sound == sinogram.size()) {
        std::ranges::fill(sinogram, 0);
        return sinogram.size();
    }
    std::size_t repaired = first_sound;
    for (std::size_t start = first_sound; start < sinogram.size(); start += columns) {
        const std::size_t count = repair_row(sinogram.subspan(start, columns));
        if (count == columns)
            std::copy_n(&sinogram[start - columns], columns, &sinogram[start]);
        repaired += count;
    }
    for (std::size_t start = 0; start < first_sound; start += columns)
        std::copy_n(&sinogram[first_sound], columns, &sinogram[start]);
    return repaired;
}

void suppress_rings(std::span<float> sinogram, std::size_t columns) {
    constexpr std::size_t enough_rows = 512;
    const std::size_t rows = sinogram.size() / columns;
    const std::size_t stride = std::max<std::size_t>(rows / enough_rows, 1) * columns;
    std::vector<float> lasting(columns);
    std::vector<float> steps;
    for (std::size_t column = 1; column < columns; ++column) {
        steps.clear();
        for (std::size_t index = column; index < sinogram.size(); index += stride)
            steps.push_back(sinogram[index] - sinogram[index - 1]);
        lasting[column] = lasting[column - 1] + median_of(steps);
    }
    const std::vector<float> smooth = running_median(lasting, std::max<std::size_t>(columns / 100, 2));
    for (std::size_t start = 0; start < sinogram.size(); start += columns)
        for (std::size_t column = 0; column < columns; ++column)
            sinogram[start + column] -= lasting[column] - smooth[column];
}

} // namespace ridgeline::dfi
