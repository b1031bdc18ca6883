#include "problem.h"

#include "sdk/base/error.h"
#include "sdk/base/shares.h"
#include "sdk/base/units.h"
#include "sdk/base/vendors.h"

namespace ridgeline::gemm {
namespace {

std::size_t count_or(const Task& task, const QString& name, std::size_t fallback) {
    return task.text(name) == "auto" ? fallback : task.count(name);
}

/// Why the device cannot hold the problem; empty if it can.
QString shortage(const Device& device, const Problem& problem) {
    const auto& [type, m, n, k] = problem;
    const std::size_t largest = std::max({m * k * type.bytes, k * n * type.bytes, m * n * type.sum_bytes()});
    const std::size_t total = 2 * (m + n) * k * type.bytes + m * n * type.sum_bytes(); // A and B are copied into panels
    if (largest > device.info().largest_allocation)
        return QString("a buffer of %1, and the device's largest is %2")
            .arg(readable_bytes(largest), readable_bytes(device.info().largest_allocation));
    if (total > device.room())
        return QString("%1 of memory, and the device has room for %2")
            .arg(readable_bytes(total), readable_bytes(device.room()));
    return {};
}

/// Generates and uploads a few rows at a time.
Buffer<std::byte> upload_matrix(Device& device, const MatrixType& type, std::size_t rows, std::size_t columns,
                                const auto& value_at) {
    constexpr std::size_t piece_bytes = 16U << 20U;
    const std::size_t row_bytes = columns * type.bytes;
    Buffer<std::byte> matrix = device.input<std::byte>(rows * row_bytes);
    std::vector<std::byte> piece;
    for (std::size_t top = 0; top < rows; top += piece.size() / row_bytes) {
        const std::size_t height = std::min(rows - top, piece_bytes / row_bytes);
        piece.resize(height * row_bytes);
        device.task().timed("generate", [&] {
            for_each_at_once(height, [&](std::size_t row) {
                const MatrixType own = type; // a copy, which the stores cannot alias
                std::byte* target = &piece[row * row_bytes];
                for (std::size_t column = 0; column < columns; ++column, target += own.bytes)
                    own.encode(value_at(top + row, column), target);
            });
        });
        matrix.write(piece, top * row_bytes);
    }
    return matrix;
}

} // namespace

Problem Problem::of(Task& task, std::size_t usual_size) {
    const std::size_t size = count_or(task, "size", usual_size);
    Problem problem{MatrixType::named(task.text("type")), count_or(task, "m", size), count_or(task, "n", size),
                    count_or(task, "k", size)};
    for (const auto& [name, value] : {std::pair("size", size), {"m", problem.m}, {"n", problem.n}, {"k", problem.k}})
        task.resolve(name, static_cast<double>(value));
    return problem;
}

Problem Problem::on(Device& device) {
    constexpr std::size_t processor_size = 2048;
    constexpr std::size_t gpu_size = 8192;
    constexpr double longest_seconds = 1;
    std::size_t size = device.info().is_cpu() ? processor_size : gpu_size;
    Problem problem = of(device.task(), size);
    const double rate = likely_rate(device.info(), problem.type);
    while (size > processor_size &&
           (problem.work().amount / 2 > rate * longest_seconds || !shortage(device, problem).isEmpty()))
        problem = of(device.task(), size /= 2);
    if (const QString need = shortage(device, problem); !need.isEmpty())
        throw Unsupported(QString("matrices of %1 x %2 and %2 x %3 need %4; choose a smaller size")
                              .arg(problem.m)
                              .arg(problem.k)
                              .arg(problem.n)
                              .arg(need));
    return problem;
}

Work Problem::work() const {
    const auto operations = static_cast<double>(2 * m * n * k);
    return {operations, operations, static_cast<double>((m + n) * k * type.bytes + m * n * type.sum_bytes())};
}

double likely_rate(const DeviceInfo& device, const MatrixType& type) {
    constexpr double least_fp64_share = 1.0 / 32;
    const double rate = 1e6 * likely_speed(device);
    if (!type.is_double())
        return rate;
    const Lanes lanes = lanes_of(device);
    return rate * (lanes.fp64 > 0 ? 1.0 * lanes.fp64 / lanes.fp32 : least_fp64_share);
}

Matrices::Matrices(Device& device, const Problem& problem)
    : a(upload_matrix(device, problem.type, problem.m, problem.k,
                      [problem](std::size_t row, std::size_t term) { return problem.a(row, term); })),
      b(upload_matrix(device, problem.type, problem.k, problem.n,
                      [problem](std::size_t term, std::size_t column) { return problem.b(term, column); })),
      c(device.output<std::byte>(problem.m * problem.n * problem.type.sum_bytes())) {}

} // namespace ridgeline::gemm
