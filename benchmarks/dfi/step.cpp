#include "step.h"

#include "large_vector.h"

#include <numeric>

namespace ridgeline::dfi {
namespace {

/// The sum of `term(index)` squared, in a form that the compiler turns into vectors.
double sum_of_squares(std::size_t count, const auto& term) {
    constexpr std::size_t lanes = 16;
    std::array<double, lanes> sums{};
    std::array<float, lanes> terms{};
    std::size_t first = 0;
    for (; first + lanes <= count; first += lanes) {
        for (std::size_t lane = 0; lane < lanes; ++lane)
            terms[lane] = term(first + lane);
        for (std::size_t lane = 0; lane < lanes; ++lane)
            sums[lane] += static_cast<double>(terms[lane]) * terms[lane];
    }
    for (; first < count; ++first)
        sums[0] += std::pow(static_cast<double>(term(first)), 2);
    return std::reduce(sums.begin(), sums.end());
}

double energy_of(std::span<const float> values) {
    return sum_of_squares(values.size(),
                          [&](std::size_t index) { return std::isnan(values[index]) ? 0 : values[index]; });
}

/// NaN must lie in the same places. A step may cancel most of its input, so the error is held against that too.
Check compare_sinograms(std::span<const float> got, std::span<const float> wanted, double input_energy) {
    const auto marked = [](float value) { return std::isnan(value) ? std::numeric_limits<float>::max() : value; };
    const double distance =
        sum_of_squares(got.size(), [&](std::size_t index) { return marked(got[index]) - marked(wanted[index]); });
    return {distance == 0 ? 0 : std::sqrt(distance / std::max(energy_of(wanted), input_energy)), step_tolerance};
}

void fit(std::vector<float>& array, std::size_t size) {
    if (array.capacity() < size) {
        array = std::vector<float>(); // so that the two never take memory together
        array = large_vector<float>(size);
    }
    array.resize(size);
}

} // namespace

Step::Step(const Workbench& bench, Buffer<float> input, std::size_t count, std::size_t width)
    : bench_(bench), groups_(bench.device.info()), columns_(static_cast<cl_int>(bench.recipe.columns)),
      rows_(static_cast<cl_int>(bench.recipe.rows)), count_(count), width_(width), input_(std::move(input)),
      output_(bench.arrays.at(bench.steps % 2)) {}

Kernel Step::kernel(const QString& file, const char* name) const {
    const Defines own{{"SAMPLE", bench_.recipe.words ? "ushort" : "float"}, {"BAND", survey_band}};
    return bench_.device.kernel(file, name, groups_.defines() + (file == "dfi/counts.cl" ? own : Defines()));
}

Check Step::check_each(CheckRoom& room, const Reference& reference, bool fetch) const {
    std::vector<Check> checks(count_);
    std::vector<double> energies(room.wanted.size());
    for (std::size_t first = 0; first < count_; first += room.wanted.size()) {
        const std::size_t count = std::min(room.wanted.size(), count_ - first);
        const auto for_each_in = [&](const Buffer<float>& buffer, std::size_t size, const auto& visit) {
            fit(room.fetched, count * size);
            if (size > 0)
                buffer.read(room.fetched, first * size);
            for_each_at_once(count, [&](std::size_t index) {
                visit(index, std::span<const float>(room.fetched).subspan(index * size, size));
            });
        };
        for_each_in(input_, fetch ? bench_.recipe.sinogram_size() : 0, [&](std::size_t index, auto given) {
            fit(room.wanted[index], given.size());
            std::ranges::copy(given, room.wanted[index].begin());
            energies[index] = energy_of(given);
            reference(first + index, room.wanted[index]);
        });
        for_each_in(output_, rows_ * width_, [&](std::size_t index, auto got) {
            checks[first + index] = compare_sinograms(got, room.wanted[index], energies[index]);
        });
    }
    const auto failed = std::ranges::find_if_not(checks, &Check::passed);
    return failed != checks.end() ? *failed : std::ranges::max(checks, {}, &Check::error);
}

} // namespace ridgeline::dfi
