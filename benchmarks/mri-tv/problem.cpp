#include "problem.h"

#include "sdk/base/error.h"

namespace ridgeline::mri_tv {

Problem::Problem(Task& task, Kspace kspace) {
    take_settings(task);
    QStringList empty_coils;
    task.timed("read", [&] {
        shape = {0, kspace.shape.height, kspace.shape.width};
        measured.reserve(kspace.samples.size());
        for (std::size_t coil = 0; coil < kspace.shape.pages; ++coil)
            if (!add_coil(kspace, coil))
                empty_coils.append(QString::number(coil));
        truth = std::move(kspace.truth);
    });
    const QString source = task.input().isEmpty() ? task.text("mask") : task.input();
    if (scales.empty())
        throw InputError(source, task.text("mask") == "nonzero"
                                     ? "k-space is empty: every sample is zero"
                                     : "k-space is empty: every sample under the mask is zero");
    // No pixel can hold more than all the energy.
    const double largest = std::ranges::max(scales);
    if (largest < 1e-30 || largest * std::sqrt(static_cast<double>(measured.size())) > 1e38)
        throw InputError(source,
                         QString("its root mean square of %1 would put the image beyond single precision; scale it")
                             .arg(largest, 0, 'g', 3));
    if (!empty_coils.isEmpty())
        task.note("coils with no signal were left out: " + empty_coils.join(", "));
    if (mask.front() == 0)
        task.note("the middle of k-space was not sampled, so the image's mean is lost; k-space must be centred");
    if (mri::is_regularly_undersampled(kspace.sampled(), shape))
        task.note("the sampling is regular, which mri-tv cannot unfold, so the image has ghosts; mri-sense can");
    if (!task.input().isEmpty()) {
        task.resolve("coils", static_cast<double>(coils()));
        task.resolve("shape", QString("%1x%2").arg(shape.height).arg(shape.width));
        const double share = static_cast<double>(std::ranges::count(mask, 1)) / static_cast<double>(mask.size());
        task.resolve("sampled", QString::number(share, 'g', 3));
    }
}

void Problem::take_settings(const Task& task) {
    weight = task.number("lambda") / task.number("gamma1");
    threshold = 1 / task.number("gamma1");
    gamma2 = task.number("gamma2");
    inner = task.count("inner");
    steps = inner * task.count("outer");
}

bool Problem::add_coil(const Kspace& kspace, std::size_t coil) {
    const std::span samples = std::span(kspace.samples).subspan(coil * pixels(), pixels());
    const auto sampled = [&](std::size_t place) {
        return kspace.mask.empty() ? samples[place] != Complex() : kspace.mask[place] != 0;
    };
    double energy = 0;
    for (std::size_t place = 0; place < pixels(); ++place)
        energy += sampled(place) ? std::norm(std::complex<double>(samples[place])) : 0;
    if (energy == 0)
        return false;
    const double scale = std::sqrt(energy / static_cast<double>(pixels()));
    const auto append = [&](std::size_t first, std::size_t end) {
        for (std::size_t place = first; place < end; ++place) {
            mask.push_back(sampled(place) ? 1 : 0);
            measured.emplace_back(sampled(place) ? std::complex<double>(samples[place]) / scale : 0);
        }
    };
    for (std::size_t y = 0; y < shape.height; ++y) {
        const std::size_t middle = centred(shape, y * shape.width);
        const std::size_t left = middle - shape.width / 2;
        append(middle, left + shape.width);
        append(left, middle);
    }
    scales.push_back(scale);
    ++shape.pages;
    return true;
}

std::vector<float> Problem::shares() const {
    std::vector<float> parts(scales.size());
    std::ranges::transform(scales, parts.begin(),
                           [largest = std::ranges::max(scales)](double scale) { return scale / largest; });
    return parts;
}

void Problem::keep_coils(const Share& kept) {
    const auto cut = [&]<class T>(std::vector<T>& values, std::size_t each) {
        const std::span part = std::span(values).subspan(kept.first * each, kept.count * each);
        values = std::vector<T>(part.begin(), part.end());
    };
    cut(measured, pixels());
    cut(mask, pixels());
    cut(scales, 1);
    shape.pages = kept.count;
}

// Besides its two transforms, a step takes about 45 operations a pixel. It must read and write its state, u and b,
// and read the mask and the sampled part of the target.
Work Problem::work() const {
    const auto count = static_cast<double>(steps);
    const auto elements = static_cast<double>(measured.size());
    const double flops = 2 * static_cast<double>(coils()) * fft_flops(static_cast<double>(pixels())) + 45 * elements;
    const double bytes =
        (6 * sizeof(Complex) + 1) * elements + sizeof(Complex) * static_cast<double>(std::ranges::count(mask, 1));
    return {count, count * flops, count * bytes};
}

} // namespace ridgeline::mri_tv
