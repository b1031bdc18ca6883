#pragma once

#include "reference.h"

namespace ridgeline::mri_tv {

/// Makes previews: the mask, the zero-filled image and an iterate, with its residual and, where the truth is known,
/// PSNR.
class Display {
public:
    explicit Display(const Problem& problem);

    Preview preview(std::size_t steps_done, const std::vector<Plane>& images, std::vector<float> magnitude);

private:
    Picture picture(const QString& title, std::vector<float> values, const QString& caption) const;
    QString with_psnr(const QString& caption, std::span<const float> magnitude) const;

    /// The misfit at the sampled frequencies over the data, both as L2 norms.
    double residual(const std::vector<Plane>& images);

    const Problem& problem_;
    HostFft forward_;
    Preview inputs_;
};

} // namespace ridgeline::mri_tv
