#include "reference.h"
#include "sdk/base/float_range.h"
#include "sdk/benchmark.h"
#include "sdk/test_card.h"

namespace ridgeline::convolution {
namespace {

/// What the device's job and the host's share.
struct Problem {
    explicit Problem(Task& task) : weights(load_weights(task)), image(input_image(task)) { require_range(task); }

    void require_range(const Task& task) const {
        if (const double gain = weights.magnitude(); gain > 0 && !task.input().isEmpty())
            require_float_range(task.input(), image.values, gain, gain);
    }

    Work work(std::size_t taps) const {
        const auto samples = static_cast<double>(image.values.size());
        return {static_cast<double>(image.pixels()), 2 * static_cast<double>(taps) * samples,
                2 * sizeof(float) * samples};
    }

    Image filtered(std::vector<float> result) const { return image.with_values(std::move(result), !weights.zero_sum); }

    Preview preview(std::vector<float> result) const {
        Picture after = filtered(std::move(result)).picture("Result");
        after.caption = QString("%1 x %2 kernel").arg(weights.width).arg(weights.height);
        return {image.picture("Input"), std::move(after)};
    }

    Weights weights;
    Image image;
};

QString as_source(const std::vector<double>& weights) {
    QStringList literals;
    for (const double weight : weights)
        literals.append(QString::number(static_cast<float>(weight), 'e', 8) + 'f');
    return literals.join(',');
}

/// What one kernel of the device applies.
struct Pass {
    std::size_t width = 1;
    std::size_t height = 1;
    std::vector<double> weights;
    bool separable = false; ///< the weights are a row and then a column
    Buffer<float> taps;
    Kernel kernel;

    /// Whether a GPU takes it in tiles rather than strips.
    bool is_small() const { return !separable && height <= 9 && weights.size() <= 81; }
};

/// A GPU takes a row and a column in one launch, as long as its registers hold a sum for each weight of the column.
std::vector<Pass> passes_for(const DeviceInfo& info, const std::vector<Weights>& factors) {
    constexpr std::size_t longest_held = 31;
    std::vector<Pass> passes;
    passes.reserve(factors.size());
    for (const Weights& factor : factors)
        passes.push_back({factor.width, factor.height, factor.values, false, {}, {}});
    if (passes.size() == 2 && !info.is_cpu() && std::max(passes[0].width, passes[1].height) <= longest_held) {
        passes[0].height = passes[1].height;
        std::ranges::copy(passes[1].weights, std::back_inserter(passes[0].weights));
        passes[0].separable = true;
        passes.pop_back();
    }
    return passes;
}

/// On the device a row starts at a multiple of `granule` floats, and the gap before the next repeats its last pixel.
class DeviceConvolution final : public DeviceJob {
public:
    DeviceConvolution(Device& device, Task& task)
        : device_(device), problem_(task), granule_(device.info().is_cpu() ? 32 : 8),
          pitch_(divide_up(image().width, granule_) * granule_), input_(device.input<float>(pitch_ * rows())),
          output_(device.output<float>(input_.size())) {
        if (pitch_ == image().width) {
            input_.write(image().values);
        } else {
            std::vector<float> padded;
            for (const float* row = image().values.data(); padded.size() < input_.size(); row += image().width) {
                padded.insert(padded.end(), row, row + image().width);
                padded.insert(padded.end(), pitch_ - image().width, padded.back());
            }
            input_.write(padded);
        }
        load_passes();
    }

    /// A processor's work-item computes TILE rows at once, and a GPU's RUN rows of a small kernel. For a large one, a
    /// compute unit has about COLUMNS columns under way, in strips that are BLOCK wide. A separable kernel is
    /// bound by memory, and may send for its rows further AHEAD. `adjust` may change the kind.
    Axes axes() const override {
        if (device_.info().is_cpu())
            return {{"TILE", {2, 4}}};
        if (passes_.back().separable)
            return {{"RUN", {2}},
                    {"BLOCK", {4}},
                    {"COLUMNS", {2048, 4096, 8192, 1024}},
                    {"AHEAD", device_.info().takes_ptx() ? std::vector<Defines::Value>{2, 3, 4, 1}
                                                         : std::vector<Defines::Value>{1}},
                    device_.groups("GROUP", {128, 256})};
        if (!passes_.back().is_small())
            return {{"RUN", {2}},
                    {"BLOCK", {4, 8}},
                    {"COLUMNS", {2048, 1024, 4096, 8192}},
                    device_.groups("GROUP", {256, 128})};
        if (passes_.back().height > 3)
            return {{"RUN", {6, 4, 5}}, {"BLOCK", {4}}, {"COLUMNS", {2048}}, device_.groups("GROUP", {128, 64})};
        return {{"RUN", {2, 4}}, {"BLOCK", {4}}, {"COLUMNS", {2048}}, device_.groups("GROUP", {128, 64})};
    }

    void build(const Variant& variant) override {
        variant_ = variant;
        for (Pass& pass : passes_) {
            const Defines sides{{"TAPS_X", pass.width}, {"TAPS_Y", pass.height}};
            if (device_.info().is_cpu()) {
                pass.kernel = device_.kernel("convolution/bands.cl", "convolve_band", sides + variant);
                continue;
            }
            const Defines weights = sides + Defines{{"WEIGHTS", as_source(pass.weights)}, {"BLOCK", block(pass)}};
            if (pass.is_small())
                pass.kernel = device_.kernel("convolution/tiles.cl", "convolve_tile",
                                             weights + Defines{{"RUN", variant.text("RUN")},
                                                               {"GROUP", variant.text("GROUP")},
                                                               {"DEPTH", tile_depth()}});
            else
                pass.kernel = device_.kernel(
                    "convolution/strips.cl", "convolve_strip",
                    weights + Defines{{"GROUP", variant.text("GROUP")},
                                      {"SEPARABLE", pass.separable},
                                      {"AHEAD", variant.has("AHEAD") ? variant.count("AHEAD") : 1},
                                      {"PTX", (block(pass) == 8 || pass.separable) && device_.info().takes_ptx()}});
        }
    }

    void enqueue(Queue& queue) override {
        if (passes_.size() == 1) {
            enqueue(queue, "convolve", passes_[0], input_, output_);
        } else {
            enqueue(queue, "rows", passes_[0], input_, between_);
            enqueue(queue, "columns", passes_[1], between_, output_);
        }
    }

    Work work() const override {
        return problem_.work(passes_[0].weights.size() + (passes_.size() > 1 ? passes_[1].weights.size() : 0));
    }

    Check check() override { return check_convolution(image(), problem_.weights, result()); }
    Preview preview() override { return problem_.preview(result()); }

    void save(const QString& path, const std::function<void()>& /*iterate*/) override {
        write_image(path, problem_.filtered(result()));
    }

    bool adjust(const QString& parameter) override {
        if (parameter != "kernel" && parameter != "size" && parameter != "passes")
            return false;
        problem_.weights = load_weights(device_.task());
        problem_.require_range(device_.task());
        load_passes();
        build(variant_);
        return true;
    }

private:
    const Image& image() const { return problem_.image; }
    std::size_t rows() const { return image().channels * image().height; }

    /// The width of a GPU's work-item. Where memory is the limit, neighbours must read neighbouring 16 bytes.
    std::size_t block(const Pass& pass) const {
        return pass.is_small() || pass.separable ? 4 : variant_.count("BLOCK");
    }

    /// The tiles that lie one below the other in a work-group, and so share rows in the cache.
    std::size_t tile_depth() const {
        return divide_up(std::min<std::size_t>(256, device_.info().largest_work_group), variant_.count("GROUP"));
    }

    void load_passes() {
        passes_ = passes_for(device_.info(), split_into_passes(problem_.weights, device_.task()));
        for (Pass& pass : passes_)
            pass.taps = device_.upload(std::vector<float>(pass.weights.begin(), pass.weights.end()));
        between_ = passes_.size() > 1 ? device_.output<float>(input_.size()) : Buffer<float>();
    }

    /// A work-item takes `run` rows. A launch takes as many runs as a slow compute unit ends in a tenth of a second.
    void enqueue(Queue& queue, const char* stage, Pass& pass, const Buffer<float>& from, const Buffer<float>& to) {
        constexpr std::size_t terms_a_unit = 1U << 31U;
        const auto units = static_cast<std::size_t>(std::max(device_.info().compute_units, 1));
        const bool cpu = device_.info().is_cpu();
        const bool tiled = !cpu && pass.is_small();
        const std::size_t across = cpu ? 1 : pitch_ / block(pass);
        const std::size_t affordable = std::max<std::size_t>(terms_a_unit / (pitch_ * pass.weights.size()), 1) * units;
        std::size_t run = cpu ? 16 : variant_.count("RUN");
        if (!cpu && !tiled) {
            const std::size_t strips = variant_.count("COLUMNS") * units / (pitch_ * image().channels);
            run = divide_up(std::min(image().height, affordable), std::max<std::size_t>(strips, 1));
        }
        const std::size_t runs = divide_up(image().height, run);
        const std::size_t runs_a_launch = std::min<std::size_t>(divide_up(affordable, run), 65535);
        for (std::size_t first = 0; first < runs * image().channels; first += runs_a_launch) {
            const std::size_t end = std::min(first + runs_a_launch, runs * image().channels);
            const Range range({across, end - first}, {cpu ? 1 : variant_.count("GROUP"), tiled ? tile_depth() : 1});
            const auto word = [](std::size_t value) { return static_cast<cl_int>(value); };
            const auto launch = [&](const auto&... rest) {
                queue.stage(stage, pass.kernel, range, from, to, word(pitch_), word(image().height), rest...);
            };
            if (cpu)
                launch(word(run), word(runs), word(first), pass.taps);
            else if (tiled)
                launch(word(runs), word(first), word(end));
            else
                launch(word(run), word(runs), word(first));
        }
    }

    std::vector<float> result() const {
        std::vector<float> values = output_.download();
        for (std::size_t row = 1; pitch_ > image().width && row < rows(); ++row)
            std::memmove(&values[row * image().width], &values[row * pitch_], image().width * sizeof(float));
        values.resize(image().values.size());
        return values;
    }

    Device& device_;
    Problem problem_;
    std::size_t granule_;
    std::size_t pitch_;
    Buffer<float> input_;
    Buffer<float> output_;
    Buffer<float> between_;
    std::vector<Pass> passes_;
    Variant variant_;
};

class HostConvolution final : public HostJob {
public:
    explicit HostConvolution(Task& task)
        : problem_(task), passes_(split_into_passes(problem_.weights, task)), result_(problem_.image.values.size()) {
        if (passes_.size() > 1)
            between_ = problem_.filtered(result_);
    }

    void run() override {
        if (passes_.size() > 1)
            convolve_on_host(problem_.image, passes_.front(), between_.values);
        convolve_on_host(passes_.size() > 1 ? between_ : problem_.image, passes_.back(), result_);
    }

    Work work() const override {
        return problem_.work(passes_[0].taps() + (passes_.size() > 1 ? passes_[1].taps() : 0));
    }
    Check check() override { return check_convolution(problem_.image, problem_.weights, result_); }
    Preview preview() override { return problem_.preview(result_); }

    void save(const QString& path, const std::function<void()>& /*iterate*/) override {
        write_image(path, problem_.filtered(result_));
    }

private:
    Problem problem_;
    std::vector<Weights> passes_;
    Image between_;
    std::vector<float> result_;
};

} // namespace

class Convolution final : public Benchmark {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID RIDGELINE_PLUGIN_IID FILE "manifest.json")

public:
    std::unique_ptr<DeviceJob> on_device(Device& device, Task& task) const override {
        return std::make_unique<DeviceConvolution>(device, task);
    }
    std::unique_ptr<HostJob> on_host(Task& task) const override { return std::make_unique<HostConvolution>(task); }
    void validate(Task& task) const override {
        split_into_passes(load_weights(task), task);
        if (!task.input().isEmpty())
            const Problem problem(task);
    }
};

} // namespace ridgeline::convolution

#include "convolution.moc"
