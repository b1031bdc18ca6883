#include "preview.h"

namespace ridgeline::mri_q {
namespace {

Picture square_picture(const QString& title, std::size_t side, const QString& caption) {
    return {title, static_cast<int>(side), static_cast<int>(side), std::vector<float>(side * side), caption};
}

Picture trajectory_from_above(const Acquisition& acquisition) {
    constexpr std::size_t side = 256;
    Picture picture =
        square_picture("Trajectory", side, QString("%1 samples, seen along kz").arg(acquisition.samples()));
    double reach = std::numeric_limits<float>::min();
    for (std::size_t sample = 0; sample < acquisition.samples(); ++sample)
        reach = std::max({reach, std::abs(acquisition.k(0, sample)), std::abs(acquisition.k(1, sample))});
    const auto pixel = [&](double k) { return static_cast<std::size_t>((1 + k / reach) / 2 * (side - 1)); };
    for (std::size_t sample = 0; sample < acquisition.samples(); ++sample)
        picture.values[pixel(-acquisition.k(1, sample)) * side + pixel(acquisition.k(0, sample))] = 1;
    return picture;
}

} // namespace

Preview preview_of(const Acquisition& acquisition, std::span<const std::complex<float>> q) {
    Preview preview{trajectory_from_above(acquisition)};
    const std::size_t side = acquisition.side;
    if (side == 0) {
        const auto width = static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(q.size()))));
        preview.push_back(
            square_picture("Voxels", width, QString("|Q| at %1 voxels, row by row in the file's order").arg(q.size())));
        std::ranges::transform(q, preview.back().values.begin(), [](auto value) { return std::abs(value); });
        return preview;
    }
    const auto add_slice = [&](const QString& title, char axis, std::size_t through, std::size_t across,
                               std::size_t up) {
        Picture slice = square_picture(title, side, QString("|Q| in the plane %1 = 0").arg(axis));
        for (std::size_t row = 0; row < side; ++row)
            for (std::size_t column = 0; column < side; ++column)
                slice.values[row * side + column] =
                    std::abs(q[side / 2 * through + column * across + (side - 1 - row) * up]);
        preview.push_back(std::move(slice));
    };
    add_slice("Sagittal", 'x', 1, side, side * side);
    add_slice("Coronal", 'y', side, 1, side * side);
    add_slice("Axial", 'z', side * side, 1, side);
    return preview;
}

} // namespace ridgeline::mri_q
