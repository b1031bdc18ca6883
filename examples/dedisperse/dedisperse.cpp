// Plasma delays a wave of frequency f by K DM / f^2, which smears a pulse into a falling whistle. It only turns each
// frequency's phase, so a filter that turns it back recovers the pulse exactly.

#include <sdk/benchmark.h>
#include <sdk/fft/fft.h>

#include <numbers>

namespace dedisperse {

using namespace ridgeline;
using Signal = std::vector<Complex>;

constexpr double centre = 400;            // MHz
constexpr double bandwidth = 4;           // MHz
constexpr double dispersion = 4.148808e9; // K, in microseconds MHz^2 for a DM of 1
constexpr double turn = 2 * std::numbers::pi;

/// How far an FFT's bin lies from the centre, in MHz.
double offset_of(std::size_t bin, std::size_t count) {
    return bandwidth * (static_cast<double>(bin) / static_cast<double>(count) - (2 * bin < count ? 0 : 1));
}

/// A burst of noise over a faint floor, as it arrives through `dm`. The centre frequency's own delay is left out.
Signal pulse_through(double dm, std::size_t count) {
    HostFft forward(count, Direction::forward);
    HostFft inverse(count, Direction::inverse);
    const auto length = static_cast<double>(count);
    Random random(1);
    for (std::size_t sample = 0; sample < count; ++sample) {
        const double widths = (static_cast<double>(sample) / length - 0.5) * 80;
        const double amplitude = (std::exp(-widths * widths) + 0.1) * random.uniform(0, 1);
        forward.values()[sample] = std::polar(amplitude, random.uniform(0, turn));
    }
    forward.execute();
    for (std::size_t bin = 0; bin < count; ++bin) {
        const double offset = offset_of(bin, count);
        const double turns = dispersion * dm * (1 / (centre + offset) - 1 / centre + offset / (centre * centre));
        inverse.values()[bin] = forward.values()[bin] * std::polar(1 / length, turn * turns);
    }
    inverse.execute();
    return {inverse.values().begin(), inverse.values().end()};
}

/// The filter, with the inverse FFT's scale. Its phase reaches thousands of turns, too many for a float.
Signal chirp_for(double dm, std::size_t count) {
    Signal chirp;
    for (std::size_t bin = 0; bin < count; ++bin) {
        const double turns =
            dispersion * dm * std::pow(offset_of(bin, count) / centre, 2) / (centre + offset_of(bin, count));
        chirp.emplace_back(std::polar(1 / static_cast<double>(count), -turn * turns));
    }
    return chirp;
}

/// Power against time, to the right, and frequency, upward.
Picture waterfall(const QString& title, const Signal& signal, std::size_t channels) {
    const std::size_t spectra = signal.size() / channels;
    const std::size_t width = std::min(spectra, 2 * channels);
    Picture picture{title, static_cast<int>(width), static_cast<int>(channels), std::vector<float>(width * channels)};
    HostFft fft(channels, Direction::forward);
    for (std::size_t spectrum = 0; spectrum < spectra / width * width; ++spectrum) {
        std::copy_n(&signal[spectrum * channels], channels, fft.values().begin());
        fft.execute();
        for (std::size_t row = 0; row < channels; ++row)
            picture.values[row * width + spectrum / (spectra / width)] +=
                static_cast<float>(std::norm(fft.values()[(channels + (channels - 1) / 2 - row) % channels]));
    }
    return picture;
}

class DedisperseJob final : public DeviceJob {
public:
    DedisperseJob(Device& device, Task& task)
        : task_(task), count_(task.count("samples")),
          received_(device.upload(pulse_through(task.number("dm"), count_))),
          chirp_(device.upload(chirp_for(trial_dm(), count_))), voltages_(device.output<Complex>(count_)),
          power_(device.output<float>(count_)), phase_(device.output<float>(count_)),
          forward_(device, voltages_, {.width = count_}),
          inverse_(device, voltages_, {.width = count_, .direction = Direction::inverse}),
          apply_chirp_(device.kernel("dedisperse/dedisperse.cl", "apply_chirp")),
          detect_(device.kernel("dedisperse/dedisperse.cl", "detect")) {}

    void enqueue(Queue& queue) override {
        const Range samples(count_, 64);
        // The FFT works in place, and the next iteration needs the input again.
        queue.stage("copy", [&] {
            queue.handle().enqueueCopyBuffer(received_.handle(), voltages_.handle(), 0, 0, voltages_.bytes());
        });
        forward_.enqueue(queue, "fft");
        queue.stage("chirp", apply_chirp_, samples, voltages_, chirp_, static_cast<cl_uint>(count_));
        inverse_.enqueue(queue, "inverse-fft");
        queue.stage("detect", detect_, samples, voltages_, power_, phase_, static_cast<cl_uint>(count_));
    }

    Work work() const override {
        const auto count = static_cast<double>(count_);
        return {.amount = count, .flops = 2 * fft_flops(count) + 9 * count, .bytes = 3 * count * sizeof(Complex)};
    }

    /// What is left must be the pulse as it was sent, but for the trial's error. Each FFT may be off by 1e-6.
    Check check() override { return compare(recovered(), pulse_through(-task_.number("dm-error"), count_), 2e-5); }

    Preview preview() override {
        const std::size_t channels = task_.count("channels");
        return {waterfall("Received", received_.download(), channels), waterfall("Dedispersed", recovered(), channels)};
    }

    bool adjust(const QString& parameter) override {
        if (parameter != "dm-error")
            return false;
        chirp_.write(chirp_for(trial_dm(), count_));
        return true;
    }

private:
    double trial_dm() const { return task_.number("dm") + task_.number("dm-error"); }

    Signal recovered() const {
        Signal signal(count_);
        std::ranges::transform(power_.download(), phase_.download(), signal.begin(), [](float power, float phase) {
            return std::sqrt(power) * Complex(std::cos(phase), std::sin(phase));
        });
        return signal;
    }

    Task& task_;
    std::size_t count_;
    Buffer<Complex> received_, chirp_, voltages_;
    Buffer<float> power_, phase_;
    Fft forward_, inverse_;
    Kernel apply_chirp_, detect_;
};

class Dedisperse final : public Benchmark {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID RIDGELINE_PLUGIN_IID FILE "manifest.json")

public:
    std::unique_ptr<DeviceJob> on_device(Device& device, Task& task) const override {
        return std::make_unique<DedisperseJob>(device, task);
    }
};

} // namespace dedisperse

#include "dedisperse.moc"
