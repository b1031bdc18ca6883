#include "sdk/base/error.h"
#include "sdk/fft/plan.h"

#include <clFFT.h>

namespace ridgeline {
namespace {

void require_success(clfftStatus status, const char* call) {
    if (status != CLFFT_SUCCESS)
        throw Error(QString("%1 failed with %2").arg(call, status_name(status)));
}

/// clFFT's global state. It lives as long as any plan does, so it is gone before `main` returns.
class ClFftLibrary {
public:
    ClFftLibrary() {
        clfftSetupData setup{};
        require_success(clfftInitSetupData(&setup), "clfftInitSetupData");
        require_success(clfftSetup(&setup), "clfftSetup");
    }
    ~ClFftLibrary() { clfftTeardown(); }
    Q_DISABLE_COPY_MOVE(ClFftLibrary)

    static std::shared_ptr<ClFftLibrary> shared() {
        static std::weak_ptr<ClFftLibrary> current;
        std::shared_ptr<ClFftLibrary> library = current.lock();
        if (!library)
            current = library = std::make_shared<ClFftLibrary>();
        return library;
    }
};

class ClFftPlan final : public FftPlan {
public:
    ClFftPlan(Device& device, Buffer<Complex> buffer, const FftShape& shape)
        : buffer_(std::move(buffer)), shape_(shape) {
        const std::array lengths{shape.width, shape.height};
        require_success(
            clfftCreateDefaultPlan(&plan_, device.context()(), shape.height > 1 ? CLFFT_2D : CLFFT_1D, lengths.data()),
            "clfftCreateDefaultPlan");
    }

    ~ClFftPlan() override { clfftDestroyPlan(&plan_); }
    Q_DISABLE_COPY_MOVE(ClFftPlan)

    /// Success here proves nothing: clFFT reports it even when its kernels did not compile.
    void bake(const cl::CommandQueue& queue) const {
        const std::size_t plane = shape_.width * shape_.height;
        require_success(clfftSetPlanPrecision(plan_, CLFFT_SINGLE), "clfftSetPlanPrecision");
        require_success(clfftSetLayout(plan_, CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED), "clfftSetLayout");
        require_success(clfftSetResultLocation(plan_, CLFFT_INPLACE), "clfftSetResultLocation");
        require_success(clfftSetPlanBatchSize(plan_, shape_.batch), "clfftSetPlanBatchSize");
        require_success(clfftSetPlanDistance(plan_, plane, plane), "clfftSetPlanDistance");
        require_success(clfftSetPlanScale(plan_, CLFFT_BACKWARD, 1), "clfftSetPlanScale");
        cl_command_queue handle = queue();
        require_success(clfftBakePlan(plan_, 1, &handle, nullptr, nullptr), "clfftBakePlan");
    }

    void enqueue(const cl::CommandQueue& queue) override {
        cl_command_queue handle = queue();
        cl_mem memory = buffer_.handle()();
        const clfftDirection direction = shape_.direction == Direction::forward ? CLFFT_FORWARD : CLFFT_BACKWARD;
        require_success(
            clfftEnqueueTransform(plan_, direction, 1, &handle, 0, nullptr, nullptr, &memory, nullptr, nullptr),
            "clfftEnqueueTransform");
    }

private:
    std::shared_ptr<ClFftLibrary> library_ = ClFftLibrary::shared();
    Buffer<Complex> buffer_;
    FftShape shape_;
    clfftPlanHandle plan_ = 0;
};

} // namespace

std::unique_ptr<FftPlan> plan_clfft(Device& device, const Buffer<Complex>& buffer, const FftShape& shape) {
    for (const std::size_t length : {shape.width, shape.height})
        if (without_factors(length, {2, 3, 5, 7, 11, 13}) != 1)
            throw Unsupported(
                QString("clFFT cannot do the length %1, which has a prime factor above 13; VkFFT can (fft=vkfft)")
                    .arg(length));
    auto plan = std::make_unique<ClFftPlan>(device, buffer, shape);
    plan->bake(device.queue().handle());
    return plan;
}

} // namespace ridgeline
