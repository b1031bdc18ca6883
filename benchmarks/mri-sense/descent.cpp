#include "descent.h"

#include "sdk/fft/bands.h"
#include "sdk/fft/lane_fft.h"
#include "sdk/operators/fft_choice.h"

namespace ridgeline::mri_sense {
namespace {

class LibraryDescent final : public Descent {
public:
    LibraryDescent(Device& device, const Problem& problem, Buffer<Complex> maps)
        : device_(device), problem_(problem), maps_(std::move(maps)), measured_(device.upload(problem.measured)),
          mask_(device.upload(problem.mask)), views_(device.output<Complex>(measured_.size())),
          fft_(device, views_, {problem.shape.width, problem.shape.height, problem.coils(), Direction::forward}) {}

    void build(const Variant& variant) override {
        group_ = variant.count("GROUP");
        expand_ = device_.kernel("mri-sense/descent.cl", "expand");
        misfit_ = device_.kernel("mri-sense/descent.cl", "misfit");
        descend_ = device_.kernel("mri-sense/descent.cl", "descend");
    }

    void enqueue(Queue& queue, const Buffer<Complex>& from, const Buffer<Complex>& to) override {
        const auto pixels = static_cast<cl_uint>(problem_.pixels());
        const auto coils = static_cast<cl_uint>(problem_.coils());
        const float unitary = problem_.unitary();
        queue.stage("expand", expand_, {pixels, group_}, from, maps_, views_, pixels, coils);
        fft_.enqueue(queue, "fft");
        queue.stage("misfit", misfit_, {pixels, group_}, views_, mask_, measured_, pixels, coils, unitary);
        fft_.enqueue(queue, "inverse-fft");
        queue.stage("descend", descend_, {pixels, group_}, views_, maps_, from, to, pixels, coils, unitary);
    }

private:
    Device& device_;
    const Problem& problem_;
    Buffer<Complex> maps_;
    Buffer<Complex> measured_;
    Buffer<cl_uchar> mask_;
    Buffer<Complex> views_;
    Fft fft_;
    std::size_t group_ = 1;
    Kernel expand_;
    Kernel misfit_;
    Kernel descend_;
};

/// kernels/mri-sense/lanes.cl describes its arrays.
class LaneDescent final : public Descent {
public:
    LaneDescent(Device& device, const Problem& problem, Buffer<Complex> maps)
        : device_(device), problem_(problem), width_(problem.shape.width), height_(problem.shape.height),
          banks_(divide_up(problem.coils(), fft_lanes)), plain_maps_(std::move(maps)),
          maps_(device.output<cl_float16>(banks_ * problem.pixels())), views_(device.output<cl_float16>(maps_.size())) {
        const std::vector<std::size_t> down = lane_fft_bins(height_);
        std::vector<cl_uchar> mask;
        std::vector<float> measured(maps_.size() * 2 * fft_lanes);
        for (const std::size_t x : lane_fft_bins(width_)) {
            for (const std::size_t y : down) {
                for (std::size_t coil = 0; coil < problem.coils(); ++coil) {
                    const Complex value = problem.measured[coil * problem.pixels() + y * width_ + x];
                    const std::size_t element = coil / fft_lanes * problem.pixels() + mask.size();
                    measured[2 * fft_lanes * element + coil % fft_lanes] = value.real();
                    measured[2 * fft_lanes * element + coil % fft_lanes + fft_lanes] = value.imag();
                }
                mask.push_back(problem.mask[y * width_ + x]);
            }
        }
        measured_ = device.upload(measured);
        mask_ = device.upload(mask);
        roots_ = device.upload(roots_of_rows_and_columns(width_, height_));
    }

    /// Each compute unit has SHARES work-items; more even out a busy core.
    Axes axes() const override { return {{"SHARES", {2, 1, 4}}}; }

    void build(const Variant& variant) override {
        items_ = std::min<std::size_t>({variant.count("SHARES") * device_.info().compute_units, width_, height_});
        scratch_ = device_.output<cl_float16>(items_ * height_);
        const auto kernel = [this](const char* name) {
            return device_.kernel("mri-sense/lanes.cl", name, lane_fft_defines({width_, height_}));
        };
        bank_ = kernel("bank_maps");
        expand_ = kernel("expand_rows");
        fit_ = kernel("fit_columns");
        descend_ = kernel("descend_rows");
    }

    void begin(Queue& queue) override {
        queue.stage("maps", bank_, {items_, 1}, plain_maps_, maps_, width_ * height_,
                    static_cast<cl_uint>(problem_.coils()));
    }

    void enqueue(Queue& queue, const Buffer<Complex>& from, const Buffer<Complex>& to) override {
        const float unitary = problem_.unitary();
        queue.stage("expand-rows", expand_, {items_, 1}, from, maps_, roots_, views_, width_, height_, banks_);
        queue.stage("fit-columns", fit_, {items_, 1}, views_, mask_, measured_, roots_, scratch_, width_, height_,
                    banks_, unitary);
        queue.stage("descend-rows", descend_, {items_, 1}, views_, maps_, roots_, from, to, width_, height_, banks_,
                    unitary);
    }

private:
    Device& device_;
    const Problem& problem_;
    cl_uint width_;
    cl_uint height_;
    cl_uint banks_;
    Buffer<Complex> plain_maps_;
    Buffer<cl_float16> maps_;
    Buffer<cl_float16> views_;
    Buffer<cl_float16> scratch_;
    Buffer<float> measured_;
    Buffer<cl_uchar> mask_;
    Buffer<Complex> roots_;
    std::size_t items_ = 1;
    Kernel bank_;
    Kernel expand_;
    Kernel fit_;
    Kernel descend_;
};

} // namespace

std::unique_ptr<Descent> make_descent(Device& device, const Problem& problem, const Buffer<Complex>& maps) {
    const auto fused = [&]() -> std::unique_ptr<Descent> {
        if (!device.info().is_cpu())
            return make_group_descent(device, problem, maps);
        if (!suits_lane_fft(problem.shape.width) || !suits_lane_fft(problem.shape.height))
            throw Unsupported(
                QString("on a CPU, fft=fused needs sides with no prime factor above %1").arg(largest_lane_radix));
        return std::make_unique<LaneDescent>(device, problem, maps);
    };
    return choose_fft(device.task(), fused, [&] { return std::make_unique<LibraryDescent>(device, problem, maps); });
}

} // namespace ridgeline::mri_sense
