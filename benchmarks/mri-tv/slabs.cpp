#include "slabs.h"

#include "steps.h"

// The kernels are those of one device. `shrink` takes a slab with its halos for a whole image, which is right on the
// slab's own rows. It is right for b on the upper halo too, which needs only u there and below, so b never travels.
// `solve` takes a strip for an image on its side.
//
// Planning an FFT takes seconds, so the forward plans serve both ways: the inverse transform at n is the forward one
// at -n, and the all-to-all mirrors the indices as it copies.

namespace ridgeline::mri_tv {
namespace {

/// The eigenvalues down a whole column, then those of the strip's columns.
std::vector<float> strip_laplacian(const StackShape& shape, const Share& columns) {
    const std::vector<float> whole = second_differences(shape);
    std::vector<float> table(whole.begin() + static_cast<std::ptrdiff_t>(shape.width), whole.end());
    std::copy_n(&whole[columns.first], columns.count, std::back_inserter(table));
    return table;
}

/// Calls `visit(row, column)` in tiles, so that a transposing copy stays in the cache.
void for_each_tiled(std::size_t rows, std::size_t columns, const auto& visit) {
    constexpr std::size_t tile = 8;
    for (std::size_t top = 0; top < rows; top += tile)
        for (std::size_t column = 0; column < columns; ++column)
            for (std::size_t row = top; row < std::min(top + tile, rows); ++row)
                visit(row, column);
}

} // namespace

template <class T>
std::vector<T> Slabs::strips_of(const std::vector<T>& spectra) const {
    std::vector<T> strips(elements_);
    for (std::size_t coil = 0; coil < problem_.coils(); ++coil)
        for_each_tiled(height_, columns_.count, [&](std::size_t y, std::size_t column) {
            strips[(coil * columns_.count + column) * height_ + y] =
                spectra[(coil * height_ + y) * width_ + columns_.first + column];
        });
    return strips;
}

Slabs::Slabs(Device& device, const Problem& problem)
    : problem_(problem), peers_(device.task().peers()), queue_(device.queue()), width_(problem.shape.width),
      height_(problem.shape.height), rows_(peers_.share(height_)), columns_(peers_.share(width_)),
      slab_height_(rows_.count + 2),
      elements_(problem.coils() * std::max(slab_height_ * width_, columns_.count * height_)),
      measured_(device.upload(strips_of(problem.measured))), mask_(device.upload(strips_of(problem.mask))),
      laplacian_(device.upload(strip_laplacian(problem.shape, columns_))), shares_(device.upload(problem.shares())),
      target_(device.output<Complex>(elements_)), image_(device.output<Complex>(elements_)),
      lines_(device.output<Complex>(elements_)), bregman_(device.output<cl_float4>(elements_)),
      next_bregman_(device.output<cl_float4>(elements_)), magnitude_(device.output<float>(slab_height_ * width_)),
      row_fft_(device, lines_, {width_, 1, problem.coils() * slab_height_}),
      column_fft_(device, lines_, {height_, 1, problem.coils() * columns_.count}),
      start_(device.kernel("mri-tv/bregman.cl", "start")), shrink_(device.kernel("mri-tv/bregman.cl", "shrink")),
      solve_(device.kernel("mri-tv/bregman.cl", "solve")), combine_(device.kernel("mri-tv/bregman.cl", "combine")),
      group_(std::min<std::size_t>(
          {128, start_.largest_group, shrink_.largest_group, solve_.largest_group, combine_.largest_group})),
      staged_(elements_) {}

void Slabs::run(std::size_t first, std::size_t end) {
    if (first == 0)
        queue_.stage("start", start_, {elements_, group_}, measured_, target_, image_, bregman_, cl_ulong{elements_});
    for (std::size_t index = first; index < end; ++index)
        step(problem_.ends_round(index));
    queue_.stage("combine", combine_, {{width_, slab_height_}, {group_, 1}}, image_, shares_, magnitude_,
                 static_cast<cl_uint>(width_), static_cast<cl_uint>(slab_height_),
                 static_cast<cl_uint>(problem_.coils()), static_cast<float>(std::ranges::max(problem_.scales)));
}

void Slabs::step(bool ends_round) {
    const std::size_t slab_lines = problem_.coils() * slab_height_;
    const std::size_t strip_lines = problem_.coils() * columns_.count;
    const auto gamma2 = static_cast<float>(problem_.gamma2);
    const auto copy = [&](const Buffer<Complex>& from, const Buffer<Complex>& to) {
        queue_.stage("copy", [&] { queue_.handle().enqueueCopyBuffer(from.handle(), to.handle(), 0, 0, to.bytes()); });
    };

    queue_.stage("shrink", shrink_, {{width_, slab_lines}, {group_, 1}}, image_, bregman_, next_bregman_, lines_,
                 static_cast<cl_uint>(width_), static_cast<cl_uint>(slab_height_), static_cast<cl_uint>(slab_lines),
                 static_cast<float>(problem_.threshold), gamma2);
    std::swap(bregman_, next_bregman_);
    row_fft_.enqueue(queue_, "fft");
    slabs_to_strips();
    column_fft_.enqueue(queue_, "fft");

    queue_.stage("solve", solve_, {{height_, strip_lines}, {group_, 1}}, lines_, mask_, laplacian_, measured_, target_,
                 image_, static_cast<cl_uint>(height_), static_cast<cl_uint>(columns_.count),
                 static_cast<cl_uint>(strip_lines), static_cast<float>(problem_.weight), gamma2,
                 static_cast<float>(1 / std::sqrt(problem_.pixels())), cl_uint{ends_round ? 1U : 0U});

    copy(image_, lines_);
    column_fft_.enqueue(queue_, "inverse-fft");
    strips_to_slabs();
    row_fft_.enqueue(queue_, "inverse-fft");
    copy(lines_, image_);
}

// A block is (coil, the receiver's column, the sender's row). Each rank starts with the next one and ends with itself,
// so that no rank gets everything at once.
void Slabs::slabs_to_strips() {
    const std::size_t coils = problem_.coils();
    lines_.read(staged_);
    for (std::size_t turn = 1; turn <= peers_.size(); ++turn) {
        const std::size_t peer = (peers_.rank() + turn) % peers_.size();
        const Share columns = columns_of(peer);
        block_.resize(coils * columns.count * rows_.count);
        for (std::size_t coil = 0; coil < coils; ++coil)
            for_each_tiled(rows_.count, columns.count, [&](std::size_t row, std::size_t column) {
                block_[(coil * columns.count + column) * rows_.count + row] =
                    staged_[(coil * slab_height_ + row + 1) * width_ + columns.first + column];
            });
        peers_.send(peer, block_);
    }
    for (std::size_t turn = peers_.size(); turn > 0; --turn) {
        const std::size_t peer = (peers_.rank() + turn) % peers_.size();
        const Share rows = rows_of(peer);
        for (std::size_t line = 0; line < coils * columns_.count; ++line)
            peers_.receive(peer, std::span(staged_).subspan(line * height_ + rows.first, rows.count));
    }
    lines_.write(staged_);
}

// A block is (coil, the receiver's row or halo, the sender's column).
void Slabs::strips_to_slabs() {
    const std::size_t coils = problem_.coils();
    lines_.read(staged_);
    for (std::size_t turn = 1; turn <= peers_.size(); ++turn) {
        const std::size_t peer = (peers_.rank() + turn) % peers_.size();
        const Share rows = rows_of(peer);
        std::vector<std::size_t> mirrored(rows.count + 2); // -y, for y from the row above the slab on
        for (std::size_t row = 0; row < mirrored.size(); ++row)
            mirrored[row] = (2 * height_ + 1 - rows.first - row) % height_;
        block_.resize(coils * mirrored.size() * columns_.count);
        for (std::size_t coil = 0; coil < coils; ++coil)
            for_each_tiled(columns_.count, mirrored.size(), [&](std::size_t column, std::size_t row) {
                block_[(coil * mirrored.size() + row) * columns_.count + column] =
                    staged_[(coil * columns_.count + column) * height_ + mirrored[row]];
            });
        peers_.send(peer, block_);
    }
    for (std::size_t turn = peers_.size(); turn > 0; --turn) {
        const std::size_t peer = (peers_.rank() + turn) % peers_.size();
        const Share columns = columns_of(peer);
        for (std::size_t line = 0; line < coils * slab_height_; ++line)
            peers_.receive(peer, std::span(staged_).subspan(line * width_ + columns.first, columns.count));
    }
    for (std::size_t line = 0; line < coils * slab_height_; ++line)
        std::ranges::reverse(std::span(staged_).subspan(line * width_ + 1, width_ - 1));
    lines_.write(staged_);
}

template <class T>
std::vector<T> Slabs::gather_rows(std::span<const T> own) const {
    peers_.send(0, own);
    std::vector<T> whole(peers_.leads() ? problem_.pixels() : 0);
    for (std::size_t peer = 0; peers_.leads() && peer < peers_.size(); ++peer)
        peers_.receive(peer, std::span(whole).subspan(rows_of(peer).first * width_, rows_of(peer).count * width_));
    return whole;
}

template <class T>
std::vector<T> Slabs::gather_slabs(const Buffer<T>& buffer, std::size_t coil) const {
    std::vector<T> own(rows_.count * width_);
    buffer.read(own, (coil * slab_height_ + 1) * width_);
    return gather_rows<T>(own);
}

Plane Slabs::gather_target(std::size_t coil) const {
    std::vector<Complex> strip(columns_.count * height_);
    target_.read(strip, coil * strip.size());
    peers_.send(0, strip);
    Plane whole(peers_.leads() ? problem_.pixels() : 0);
    for (std::size_t peer = 0; peers_.leads() && peer < peers_.size(); ++peer) {
        const Share columns = columns_of(peer);
        strip.resize(columns.count * height_);
        peers_.receive(peer, strip);
        for_each_tiled(columns.count, height_, [&](std::size_t column, std::size_t y) {
            whole[y * width_ + columns.first + column] = strip[column * height_ + y];
        });
    }
    return whole;
}

// `combine` has centred the slab as if it were the image. That is undone, and done for the whole.
std::vector<float> Slabs::magnitude() const {
    const auto roll_up = [&](std::vector<float>& plane, std::size_t rows) {
        std::rotate(plane.begin(), plane.begin() + static_cast<std::ptrdiff_t>(rows * width_), plane.end());
    };
    std::vector<float> slab = magnitude_.download();
    roll_up(slab, slab_height_ / 2);
    std::vector<float> whole = gather_rows<float>(std::span(slab).subspan(width_, rows_.count * width_));
    if (peers_.leads())
        roll_up(whole, height_ - height_ / 2);
    return whole;
}

State Slabs::state(std::size_t coil) const {
    const std::vector<Complex> image = gather_slabs(image_, coil);
    const std::vector<cl_float4> bregman = gather_slabs(bregman_, coil);
    return state_of({image.begin(), image.end()}, bregman, gather_target(coil));
}

} // namespace ridgeline::mri_tv
