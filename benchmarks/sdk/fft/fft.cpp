#include "sdk/fft/fft.h"

#include "sdk/base/error.h"
#include "sdk/fft/plan.h"

#include <numbers>

namespace ridgeline {
namespace {

template <class Plan>
std::unique_ptr<FftPlan> proven(const QString& library, Device& device, const Buffer<Complex>& buffer,
                                const FftShape& shape, Plan make_plan) {
    std::unique_ptr<FftPlan> plan = make_plan();
    if (const Check check = self_test(*plan, device.queue(), buffer, shape); !check.passed())
        throw WrongResult(QString("%1 fails its self-test at %2 x %3: %4")
                              .arg(library)
                              .arg(shape.width)
                              .arg(shape.height)
                              .arg(check.verdict()));
    return plan;
}

std::unique_ptr<FftPlan> proven_clfft(Device& device, const Buffer<Complex>& buffer, const FftShape& shape) {
    return proven("clFFT", device, buffer, shape, [&] { return plan_clfft(device, buffer, shape); });
}

std::unique_ptr<FftPlan> proven_vkfft(Device& device, const Buffer<Complex>& buffer, const FftShape& shape) {
    try {
        return proven("VkFFT", device, buffer, shape, [&] { return plan_vkfft(device, buffer, shape, false); });
    } catch (const WrongResult&) {
        // Some devices have a coarse sine, and pruning is a less trodden path: try without either.
        FftShape whole = shape;
        whole.kept = 0;
        return proven("VkFFT", device, buffer, shape, [&] { return plan_vkfft(device, buffer, whole, true); });
    }
}

/// Gives the plan and its library's name.
std::pair<std::unique_ptr<FftPlan>, QString> choose_plan(Device& device, const Buffer<Complex>& buffer,
                                                         const FftShape& shape) {
    const QString choice = device.task().text("fft");
    if (choice == "clfft")
        return {proven_clfft(device, buffer, shape), choice};
    try {
        return {proven_vkfft(device, buffer, shape), "vkfft"};
    } catch (const std::exception& failure) {
        if (choice == "vkfft")
            throw;
        device.task().note(describe(failure) + "; fell back on clFFT");
    }
    return {proven_clfft(device, buffer, shape), "clfft"};
}

} // namespace

Fft::Fft(Device& device, const Buffer<Complex>& buffer, const FftShape& shape) {
    if (shape.elements() == 0 || shape.elements() > buffer.size())
        throw Error("an FFT's shape does not fit its buffer");
    Task& task = device.task();
    task.progress("planning FFTs", 0);
    auto [plan, library] = task.timed("plan", [&] { return choose_plan(device, buffer, shape); });
    plan_ = std::move(plan);
    // A job may have several plans, and only some of them may have fallen back.
    task.resolve("fft", task.resolved().value("fft", library) == library ? library : "clfft+vkfft");
}

Fft::~Fft() = default;

void Fft::enqueue(Queue& queue, const char* stage) {
    queue.stage(stage, [&] { plan_->enqueue(queue.handle()); });
}

std::size_t fast_fft_length(std::size_t least) {
    constexpr std::size_t multiple = 16;
    std::size_t length = divide_up(std::max<std::size_t>(least, 1), multiple) * multiple;
    while (without_factors(length, {2, 3, 5, 7}) != 1)
        length += multiple;
    return length;
}

std::vector<Complex> roots_of_unity(std::size_t length) {
    std::vector<Complex> roots;
    for (std::size_t bin = 0; bin < length; ++bin)
        roots.emplace_back(
            std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(bin) / static_cast<double>(length)));
    return roots;
}

double fft_flops(double elements) {
    return 5 * elements * std::log2(elements);
}

} // namespace ridgeline
