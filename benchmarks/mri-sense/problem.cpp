#include "problem.h"

#include "sdk/base/error.h"
#include "sdk/formats/complex_stack.h"
#include "sdk/formats/kspace_file.h"

#include <numbers>

namespace ridgeline::mri_sense {
namespace {

std::vector<Complex> read_maps(const Task& task, const mri::Kspace& kspace) {
    const QString path = task.text("maps");
    const StackShape& shape = kspace.shape;
    const bool like_input = !is_cfl(path) && task.text("axes") != "auto";
    const std::unique_ptr<KspaceReader> file = open_maps(path, like_input ? task.text("axes") : "auto");
    const KspaceShape& given = file->shape();
    if (given.images != kspace.images || given.coils != shape.pages || given.height != shape.height ||
        given.width != shape.width)
        throw InputError(path, QString("it has maps for %1 images of %2 coils and %3 x %4, where k-space has %5 of %6 "
                                       "and %7 x %8")
                                   .arg(given.images)
                                   .arg(given.coils)
                                   .arg(given.height)
                                   .arg(given.width)
                                   .arg(kspace.images)
                                   .arg(shape.pages)
                                   .arg(shape.height)
                                   .arg(shape.width));
    const std::vector<Complex> centred = file->read(kspace.image);
    mri::require_finite(centred, shape, path);
    if (std::ranges::count(centred, Complex()) == std::ssize(centred))
        throw InputError(path, "the maps are zero everywhere");
    const std::size_t pixels = shape.page_size();
    std::vector<Complex> maps(centred.size());
    for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
        const std::size_t place = mri::centred(shape, pixel);
        double length = 0;
        for (std::size_t first = 0; first < maps.size(); first += pixels)
            length = std::hypot(length, std::abs(centred[first + place]));
        for (std::size_t first = 0; first < maps.size() && length > 0; first += pixels)
            maps[first + pixel] = std::complex<double>(centred[first + place]) / length;
    }
    return maps;
}

/// The outermost quarter of the samples holds little but noise. The median of its power is ln 2 of the mean.
double noise_in(const Problem& problem) {
    const auto away = [](std::size_t bin, std::size_t length) {
        return static_cast<double>(std::min(bin, length - bin)) / static_cast<double>(length);
    };
    const StackShape& shape = problem.shape;
    std::vector<std::pair<double, std::size_t>> places;
    for (std::size_t pixel = 0; pixel < problem.pixels(); ++pixel)
        if (problem.mask[pixel] != 0)
            places.emplace_back(
                std::hypot(away(pixel / shape.width, shape.height), away(pixel % shape.width, shape.width)), pixel);
    std::ranges::sort(places, std::greater());
    places.resize(divide_up(places.size(), 4));
    std::vector<float> powers;
    for (const auto& [distance, pixel] : places)
        for (std::size_t index = pixel; index < problem.measured.size(); index += problem.pixels())
            powers.push_back(std::norm(problem.measured[index]));
    const auto middle = powers.begin() + std::ssize(powers) / 2;
    std::ranges::nth_element(powers, middle);
    return std::sqrt(*middle / std::numbers::ln2);
}

/// Whether the strongest sample lies away from the edges.
bool is_centred(const Problem& problem) {
    const StackShape& shape = problem.shape;
    const std::size_t peak =
        std::ranges::max_element(problem.measured, {}, [](Complex value) { return std::norm(value); }) -
        problem.measured.begin();
    const auto near = [](std::size_t bin, std::size_t length) { return 3 * std::min(bin, length - bin) <= length; };
    return near(peak % shape.width, shape.width) && near(peak / shape.width % shape.height, shape.height);
}

/// Among many slices, one may hold nothing but noise.
void reject_uncentred(Task& task, const mri::Kspace& kspace, const QString& source) {
    const QString cause = "its strongest sample lies near an edge; k-space must be centred, as by NumPy's fftshift";
    if (kspace.images == 1)
        throw InputError(source, cause);
    task.note("an image holds only noise, or else is wrong: " + cause);
}

} // namespace

Problem::Problem(Task& task, mri::Kspace kspace, Purpose purpose)
    : shape(kspace.shape), mask(pixels()), truth(kspace.truth) {
    const QString source = task.input().isEmpty() ? task.text("mask") : task.input();
    if (coils() > most_coils)
        throw InputError(source, QString("it has %1 coils, past the limit of %2").arg(coils()).arg(most_coils));
    kspace.mask = kspace.sampled();
    double energy = 0;
    for (std::size_t index = 0; index < kspace.samples.size(); ++index)
        energy += kspace.mask[index % pixels()] != 0 ? std::norm(std::complex<double>(kspace.samples[index])) : 0;
    if (energy == 0)
        throw InputError(source, "k-space is empty: every sample is zero, or every one under the mask");
    scale = std::sqrt(energy / static_cast<double>(pixels()));
    if (scale < 1e-30 || std::sqrt(energy) > 1e37)
        throw InputError(source,
                         QString("its root mean square of %1 would put the image beyond single precision; scale it")
                             .arg(scale, 0, 'g', 3));
    measured.resize(kspace.samples.size());
    for (std::size_t pixel = 0; pixel < pixels(); ++pixel) {
        const std::size_t place = mri::centred(shape, pixel);
        mask[pixel] = kspace.mask[place];
        for (std::size_t first = 0; first < measured.size() && mask[pixel] != 0; first += pixels())
            measured[first + pixel] = std::complex<double>(kspace.samples[first + place]) / scale;
    }
    if (!task.input().isEmpty() && !is_centred(*this))
        reject_uncentred(task, kspace, source);
    noise = noise_in(*this);
    take_settings(task);

    if (task.text("maps") != "espirit")
        given_maps = task.timed("read", [&] { return read_maps(task, kspace); });
    else if (purpose == Purpose::validate)
        calibration = Calibration::region_of(kspace, task.count("calibration"), source);
    else
        calibration =
            task.timed("calibrate", [&] { return Calibration::learn(kspace, task.count("calibration"), source); });
    if (coils() == 1 && mri::is_regularly_undersampled(kspace.mask, shape))
        task.note("one coil cannot unfold regular undersampling, so the image has ghosts");
    if (task.input().isEmpty())
        return;
    task.resolve("coils", static_cast<double>(coils()));
    task.resolve("shape", QString("%1x%2").arg(shape.height).arg(shape.width));
    task.resolve(
        "sampled",
        QString::number(static_cast<double>(std::ranges::count(mask, 1)) / static_cast<double>(pixels()), 'g', 3));
    if (given_maps.empty())
        task.resolve("calibrated", QString("%1x%2").arg(calibration.rows).arg(calibration.columns));
}

void Problem::take_settings(Task& task) {
    if (task.text("lambda") == "auto") {
        const QString chosen = QString::number(noise / 5, 'g', 2);
        task.resolve("lambda", chosen);
        threshold = chosen.toDouble();
    } else {
        threshold = task.number("lambda");
    }
    steps = task.count("iterations");
}

// Besides its two transforms, a step takes 18 operations for each coil's pixel and about 120 for the image's. It must
// read the maps and the sampled data, and read and write the image and the point ahead of it.
Work Problem::work() const {
    const auto count = static_cast<double>(steps);
    const auto area = static_cast<double>(pixels());
    const auto pages = static_cast<double>(coils());
    const auto sampled = static_cast<double>(std::ranges::count(mask, 1));
    return {count, count * (pages * (2 * fft_flops(area) + 18 * area) + 120 * area),
            count * sizeof(Complex) * (pages * (area + sampled) + 4 * area)};
}

} // namespace ridgeline::mri_sense
