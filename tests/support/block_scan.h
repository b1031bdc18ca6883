#pragma once

#include "sdk/random.h"
#include "tests/support/arrays.h"
#include "tests/support/scratch.h"

#include <complex>
#include <numbers>

namespace ridgeline::test {

/// A block off the middle, seen by coils of unequal gain, and sampled at random but for the lowest frequencies.
struct Block {
    Block(int row_count, int column_count, std::vector<double> coil_gains = {1})
        : rows(row_count), columns(column_count), gains(std::move(coil_gains)) {
        Random random(3);
        for (int index = 0; index < rows * columns; ++index) {
            const bool low = std::abs(index / columns - rows / 2) < 2 && std::abs(index % columns - columns / 2) < 2;
            mask.push_back(low || random.uniform(0, 1) < 0.5 ? 1 : 0);
        }
    }

    bool inside(int index) const {
        return index / columns >= 2 && index / columns < 8 && index % columns >= 5 && index % columns < 10;
    }

    std::vector<double> magnitude() const {
        std::vector<double> image(mask.size());
        for (int index = 0; index < rows * columns; ++index)
            for (const double gain : gains)
                image[index] = std::hypot(image[index], inside(index) ? gain : 0);
        return image;
    }

    /// The centred unitary transform, by summing.
    std::complex<double> sample(int bin) const {
        const auto turns = [](int frequency, int place, int length) {
            const int middle = length / 2;
            return static_cast<double>((frequency - middle) * (place - middle)) / length;
        };
        std::complex<double> sum;
        for (int index = 0; index < rows * columns; ++index)
            if (inside(index))
                sum += std::polar(1.0, 1 - 2 * std::numbers::pi *
                                               (turns(bin / columns, index / columns, rows) +
                                                turns(bin % columns, index % columns, columns)));
        return sum / std::sqrt(rows * columns);
    }

    /// `elsewhere` stands where nothing was sampled.
    QByteArray kspace(float elsewhere = 0) const {
        std::vector<float> parts;
        for (const double gain : gains) {
            for (int bin = 0; bin < rows * columns; ++bin) {
                const std::complex<float> value(mask[bin] != 0 ? gain * sample(bin) : elsewhere);
                parts.insert(parts.end(), {value.real(), value.imag()});
            }
        }
        return npy_array("<c8", QString("%1, %2, %3").arg(gains.size()).arg(rows).arg(columns).toLatin1(),
                         little_endian(parts));
    }

    Stack mask_stack() const {
        return {{1, static_cast<std::size_t>(rows), static_cast<std::size_t>(columns), true}, mask};
    }

    int rows;
    int columns;
    std::vector<double> gains;
    std::vector<float> mask;
};

} // namespace ridgeline::test
