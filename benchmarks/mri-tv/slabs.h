#pragma once

#include "solver.h"

namespace ridgeline::mri_tv {

/// The iteration with each image split over the ranks. Every rank must make the same calls.
///
/// In the image domain a rank has a slab of rows, with a halo row above and below: (coil, row + 1, x). In the frequency
/// domain it has a strip of columns, each as one line: (coil, column, y). A transform is FFTs along the lines on the
/// device, an all-to-all that turns slabs into strips or back, and FFTs again. The halos come with the way back.
class Slabs final : public Solver {
public:
    /// There must be a row and a column for each rank.
    Slabs(Device& device, const Problem& problem);

    void run(std::size_t first, std::size_t end) override;
    std::vector<float> magnitude() const override;
    State state(std::size_t coil) const override;
    bool sees_results() const override { return peers_.leads(); }

private:
    Share rows_of(std::size_t peer) const { return peers_.share(height_, peer); }
    Share columns_of(std::size_t peer) const { return peers_.share(width_, peer); }

    /// This rank's strips of all coils' spectra, and zeros up to the size of a buffer.
    template <class T>
    std::vector<T> strips_of(const std::vector<T>& spectra) const;

    /// Every rank's own rows, one below the other, on rank 0.
    template <class T>
    std::vector<T> gather_rows(std::span<const T> own) const;
    template <class T>
    std::vector<T> gather_slabs(const Buffer<T>& buffer, std::size_t coil) const;
    Plane gather_target(std::size_t coil) const;

    void step(bool ends_round);
    void slabs_to_strips();
    void strips_to_slabs();

    const Problem& problem_;
    const Peers& peers_;
    Queue& queue_;
    std::size_t width_;
    std::size_t height_;
    Share rows_;
    Share columns_;
    std::size_t slab_height_; ///< with the halos
    std::size_t elements_;    ///< of a buffer, which can hold all slabs or all strips

    Buffer<Complex> measured_;
    Buffer<cl_uchar> mask_;
    Buffer<float> laplacian_;
    Buffer<float> shares_;
    Buffer<Complex> target_;
    Buffer<Complex> image_; ///< or its spectrum, in the middle of a step
    Buffer<Complex> lines_; ///< what the FFTs work on
    Buffer<cl_float4> bregman_;
    Buffer<cl_float4> next_bregman_;
    Buffer<float> magnitude_;
    Fft row_fft_;
    Fft column_fft_;
    Kernel start_;
    Kernel shrink_;
    Kernel solve_;
    Kernel combine_;
    std::size_t group_;

    std::vector<Complex> staged_; ///< the host's copy of `lines_`
    std::vector<Complex> block_;  ///< what goes to one rank, or comes from one
};

} // namespace ridgeline::mri_tv
