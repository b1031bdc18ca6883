#include "calibration.h"

#include "sdk/base/error.h"

#include <Eigen/Eigenvalues>

namespace ridgeline::mri_sense {
namespace {

using Matrix = Eigen::MatrixXcd;
using Eigen::Index;

/// The block grows a line at a time on each side in turn, for as long as all of that line was sampled.
struct Block {
    Block(const std::vector<cl_uchar>& sampled, const StackShape& shape, std::size_t side)
        : top(shape.height / 2), bottom(top + 1), left(shape.width / 2), right(left + 1) {
        const auto whole = [&] {
            for (std::size_t y = top; y < bottom; ++y)
                for (std::size_t x = left; x < right; ++x)
                    if (sampled[y * shape.width + x] == 0)
                        return false;
            return true;
        };
        const auto grow = [&](std::size_t& edge, bool upward, std::size_t limit) {
            if (edge == limit)
                return;
            const std::size_t before = std::exchange(edge, upward ? edge + 1 : edge - 1);
            if (rows() > side || columns() > side || !whole())
                edge = before;
        };
        for (std::size_t step = 0; step < side; ++step) {
            grow(top, false, 0);
            grow(left, false, 0);
            grow(bottom, true, shape.height);
            grow(right, true, shape.width);
        }
    }

    std::size_t rows() const { return bottom - top; }
    std::size_t columns() const { return right - left; }

    std::size_t top;
    std::size_t bottom;
    std::size_t left;
    std::size_t right;
};

/// A column for each place of a window in the block, with the window's samples of all coils.
Matrix windows_of(const std::vector<Complex>& samples, const StackShape& shape, const Block& block, std::size_t side) {
    const std::size_t across = block.columns() - side + 1;
    Matrix windows(shape.pages * side * side, (block.rows() - side + 1) * across);
    for (std::size_t place = 0; std::cmp_less(place, windows.cols()); ++place)
        for (std::size_t index = 0; std::cmp_less(index, windows.rows()); ++index)
            windows(static_cast<Index>(index), static_cast<Index>(place)) =
                samples[index / (side * side) * shape.page_size() +
                        (block.top + place / across + index / side % side) * shape.width + block.left + place % across +
                        index % side];
    return windows;
}

/// The lower triangle of the matrix times its adjoint.
Matrix gram(const Matrix& matrix) {
    Matrix product = Matrix::Zero(matrix.rows(), matrix.rows());
    product.selfadjointView<Eigen::Lower>().rankUpdate(matrix);
    return product;
}

/// The left singular vectors whose values are above that share of the largest, the strongest last. They come from the
/// smaller of the two Gram matrices.
Matrix leading_vectors(const Matrix& matrix, double share) {
    const bool wide = matrix.rows() <= matrix.cols();
    const Eigen::SelfAdjointEigenSolver<Matrix> solver(wide ? gram(matrix) : gram(matrix.adjoint()));
    const Index kept = (solver.eigenvalues().array() >= share * share * solver.eigenvalues().maxCoeff()).count();
    Matrix vectors = solver.eigenvectors().rightCols(kept);
    if (!wide)
        vectors = Matrix(matrix * vectors);
    vectors.colwise().normalize();
    return vectors;
}

/// The projection on the windows' space, averaged over a window's places, is a convolution. These are its weights.
std::vector<Complex> series_of(const Matrix& vectors, std::size_t coils, std::size_t side) {
    const Matrix projection = gram(vectors).selfadjointView<Eigen::Lower>();
    const std::size_t area = side * side;
    const std::size_t terms = 2 * side - 1;
    std::vector<Complex> series;
    for (std::size_t coil = 0; coil < coils; ++coil) {
        for (std::size_t other = 0; other <= coil; ++other) {
            std::vector<std::complex<double>> weights(terms * terms);
            for (std::size_t to = 0; to < area; ++to)
                for (std::size_t from = 0; from < area; ++from)
                    weights[(side - 1 + to % side - from % side) * terms + side - 1 + to / side - from / side] +=
                        projection(static_cast<Index>(coil * area + to), static_cast<Index>(other * area + from)) /
                        static_cast<double>(area);
            series.insert(series.end(), weights.begin(), weights.end());
        }
    }
    return series;
}

/// The samples to calibrate from, which a scanner may have taken apart from the rest.
mri::Kspace calibration_scan(const mri::Kspace& kspace) {
    return kspace.calibration.empty() ? kspace : mri::Kspace{kspace.shape, kspace.calibration};
}

Block block_in(const mri::Kspace& scan, std::size_t side, const QString& source) {
    const Block block(scan.sampled(), scan.shape, side);
    if (std::min(block.rows(), block.columns()) < Calibration::least_side)
        throw InputError(source,
                         QString("the calibration region, the fully sampled middle of k-space, is only %1 x %2, "
                                 "where %3 x %3 is needed. K-space must be centred. Give maps=FILE, or use mri-tv")
                             .arg(block.rows())
                             .arg(block.columns())
                             .arg(Calibration::least_side));
    return block;
}

} // namespace

Calibration Calibration::region_of(const mri::Kspace& kspace, std::size_t side, const QString& source) {
    const Block block = block_in(calibration_scan(kspace), side, source);
    return {block.rows(), block.columns()};
}

Calibration Calibration::learn(const mri::Kspace& kspace, std::size_t side, const QString& source) {
    constexpr double noise_share = 0.02;
    const mri::Kspace own = calibration_scan(kspace);
    const Block block = block_in(own, side, source);
    const std::size_t least = std::min(block.rows(), block.columns());
    // Too few places for a window could not span the signal.
    const std::size_t window = std::min<std::size_t>(6, least / 3 + 1);
    const Matrix vectors = leading_vectors(windows_of(own.samples, own.shape, block, window), noise_share);
    const Matrix mixtures = leading_vectors(windows_of(own.samples, own.shape, block, 1), 1);
    return {block.rows(),
            block.columns(),
            2 * window - 1,
            series_of(vectors, own.shape.pages, window),
            {mixtures.data(), mixtures.data() + mixtures.rows()}};
}

} // namespace ridgeline::mri_sense
