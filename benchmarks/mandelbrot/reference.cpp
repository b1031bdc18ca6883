#include "reference.h"

namespace ridgeline::mandelbrot {
namespace {

double overshoot(double radius) {
    return std::log2(std::log(radius) / std::log(escape_radius));
}

/// `visit` sees each z and its number.
template <class Real>
Escape follow_orbit(std::complex<Real> c, int limit, auto&& visit) {
    std::complex<Real> z;
    for (int count = 1; count <= limit; ++count) {
        z = z * z + c;
        visit(z, count);
        if (std::norm(z) > escape_radius * escape_radius)
            return {static_cast<float>(count), static_cast<float>(overshoot(static_cast<double>(std::abs(z))))};
    }
    return {static_cast<float>(-limit), static_cast<float>(z.real())};
}

} // namespace

std::vector<Escape> escapes_on_host(const View& view) {
    const auto unseen = [](auto /*z*/, int /*count*/) {};
    std::vector<Escape> escapes(view.pixels());
    for (std::size_t pixel = 0; pixel < escapes.size(); ++pixel)
        escapes[pixel] = view.fp64 ? follow_orbit(view.point<double>(pixel), view.limit, unseen)
                                   : follow_orbit(view.point<float>(pixel), view.limit, unseen);
    return escapes;
}

Reference::Reference(const View& view) : view_(view) {
    constexpr std::size_t affordable_iterations = 1U << 22U;
    const std::size_t total = view.pixels();
    for (const std::size_t pixel :
         spread_sample(total, std::clamp<std::size_t>(affordable_iterations / view.limit, 128, 16384)))
        samples_.push_back(sample_at(pixel));
    samples_.push_back(sample_at(0));
    samples_.push_back(sample_at(total - 1));
}

/// An orbit that is off by e is next off by at most 2 |z| e + e^2, plus the error of c, plus the step's own roundings.
/// Those come to at most u (3 |z|^2 + |c| + |z'|), with or without fused multiply-adds.
Reference::Sample Reference::sample_at(std::size_t pixel) const {
    const double rounding = view_.rounding() + 4 * static_cast<double>(std::numeric_limits<long double>::epsilon());
    const auto c = view_.point<long double>(pixel);
    const double size_of_c = std::abs(std::complex<double>(c));
    const double offset = std::abs(std::complex<double>(c) - view_.center);
    const double error_of_c = rounding * (std::abs(view_.center) + 2 * offset + size_of_c);

    Sample sample{pixel};
    double radius = 0;
    double error = 0;
    sample.wanted = follow_orbit(c, view_.limit, [&](std::complex<long double> z, int count) {
        if (sample.doubtful_from != 0)
            return;
        const double before = std::exchange(radius, std::sqrt(static_cast<double>(std::norm(z))));
        const double carried = (2 * before + error) * error + error_of_c;
        error = carried + rounding * (3 * (before + error) * (before + error) + size_of_c + radius + carried);
        if (std::abs(radius - escape_radius) <= error + 4 * rounding * radius)
            sample.doubtful_from = count;
    });
    // `end` is a float. OpenCL allows each of its two logarithms 3 ulp, and its values are at most about 1 to 8.
    constexpr double float_rounding = 0x1p-24;
    if (sample.doubtful_from == 0)
        sample.allowed = sample.wanted.count > 0 ? overshoot(radius) - overshoot(radius - error) + 64 * float_rounding
                                                 : error + 2 * float_rounding * radius;
    return sample;
}

Check Reference::check(std::span<const Escape> escapes) const {
    const auto limit = static_cast<float>(view_.limit);
    const auto well_formed = [&](Escape escape) {
        return std::isfinite(escape.end) && (escape.count == -limit || (escape.count >= 1 && escape.count <= limit));
    };
    if (escapes.size() != view_.pixels() || !std::ranges::all_of(escapes, well_formed))
        return {.tolerance = 1};
    double worst = 0;
    for (const Sample& sample : samples_) {
        const Escape got = escapes[sample.pixel];
        const double miscount = sample.doubtful_from == 0
                                    ? std::abs(got.count - sample.wanted.count)
                                    : std::max(static_cast<float>(sample.doubtful_from) - std::abs(got.count), 0.0F);
        if (miscount > 0)
            worst = std::max(worst, 1 + miscount);
        else if (sample.doubtful_from == 0 && got.end != sample.wanted.end)
            worst = std::max(worst, std::abs(got.end - sample.wanted.end) / sample.allowed);
    }
    return {worst, 1};
}

} // namespace ridgeline::mandelbrot
