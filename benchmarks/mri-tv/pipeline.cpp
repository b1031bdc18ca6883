#include "pipeline.h"

namespace ridgeline::mri_tv {

Pipeline::Pipeline(Device& device, const Problem& problem)
    : device_(device), problem_(problem), shares_(device.upload(problem.shares())),
      magnitude_(device.output<float>(problem.pixels())), stepper_(make_stepper(device, problem)),
      arrays_(stepper_->arrays()), start_(device.kernel("mri-tv/bregman.cl", "start")),
      combine_(device.kernel("mri-tv/bregman.cl", "combine")) {}

void Pipeline::enqueue(Queue& queue, std::size_t first, std::size_t end) {
    const StackShape& shape = problem_.shape;
    const std::size_t elements = arrays_.image.size();
    const auto group = std::min<std::size_t>({128, start_.largest_group, combine_.largest_group});
    if (first == 0)
        queue.stage("start", start_, {elements, group}, arrays_.measured, arrays_.target, arrays_.image,
                    arrays_.bregman, cl_ulong{elements});
    stepper_->enqueue(queue, first, end);
    queue.stage("combine", combine_, {{shape.width, shape.height}, {group, 1}}, arrays_.image, shares_, magnitude_,
                static_cast<cl_uint>(shape.width), static_cast<cl_uint>(shape.height),
                static_cast<cl_uint>(shape.pages), static_cast<float>(std::ranges::max(problem_.scales)));
}

Plane Pipeline::download(const Buffer<Complex>& planes, std::size_t coil) const {
    std::vector<Complex> plane(problem_.pixels());
    planes.read(plane, coil * plane.size());
    return {plane.begin(), plane.end()};
}

std::vector<Plane> Pipeline::images() const {
    std::vector<Plane> images(problem_.coils());
    for (std::size_t coil = 0; coil < images.size(); ++coil)
        images[coil] = download(arrays_.image, coil);
    return images;
}

State Pipeline::state(std::size_t coil) const {
    std::vector<cl_float4> bregman(arrays_.bregman.size() / problem_.coils());
    arrays_.bregman.read(bregman, coil * bregman.size());
    std::vector<Complex> target(bregman.size());
    arrays_.target.read(target, coil * target.size());
    stepper_->restore_order(bregman, target);
    return state_of(download(arrays_.image, coil), bregman, {target.begin(), target.end()});
}

} // namespace ridgeline::mri_tv
