#include "tables.h"

#include <numbers>

namespace ridgeline::dfi {
namespace {

using std::numbers::pi;

double factorial(std::size_t n) {
    return std::tgamma(static_cast<double>(n) + 1);
}

QString horner(const std::vector<double>& coefficients, const QString& variable) {
    QString expression;
    for (std::size_t power = coefficients.size(); power-- > 0;) {
        const QString literal = QString::number(coefficients[power], 'e', 9) + 'f';
        expression = expression.isEmpty() ? literal : QString("(%1 * (%2) + %3)").arg(expression, variable, literal);
    }
    return expression;
}

} // namespace

Spokes::Spokes(const Geometry& geometry) : bins(static_cast<cl_int>(std::max<std::size_t>(8 * geometry.rows(), 256))) {
    // The grid's second axis runs down the slice, against y.
    std::vector<double> angles(geometry.rows());
    std::ranges::transform(geometry.angles, angles.begin(), std::negate());
    const std::vector<double> shares = angle_weights(angles);
    for (const View& view : views_of(angles)) {
        const double x = std::cos(view.angle);
        const double y = std::sin(view.angle);
        const double pseudo_angle = 1 - x / (std::abs(x) + y);
        while (static_cast<double>(first_in_bin.size()) <= pseudo_angle * bins / 2)
            first_in_bin.push_back(static_cast<cl_int>(directions.size()));
        directions.emplace_back(x, y);
        weights.push_back(static_cast<float>(geometry.gridding ? shares[view.rows.front()]
                                                               : 1 / static_cast<double>(view.rows.size())));
        for (const std::size_t row : view.rows)
            rows.push_back(std::cos(view.angle - angles[row]) < 0 ? ~static_cast<cl_int>(row)
                                                                  : static_cast<cl_int>(row));
        first_row.push_back(static_cast<cl_int>(rows.size()));
    }
    first_in_bin.resize(bins + 2, static_cast<cl_int>(directions.size()));
}

std::vector<Complex> spoke_filter(const Geometry& geometry) {
    const std::vector<double> response = frequency_response(geometry);
    const auto length = static_cast<double>(geometry.padded());
    std::vector<Complex> filter(spoke_length(geometry));
    for (std::size_t sample = 0; sample < spoke_margin + response.size(); ++sample) {
        const double frequency = static_cast<double>(sample) - spoke_margin;
        filter[sample] = response[static_cast<std::size_t>(std::abs(frequency))] *
                         std::polar(1.0, 2 * pi * frequency * geometry.center / length);
    }
    return filter;
}

std::vector<Complex> corner_phases(const Geometry& geometry) {
    const auto length = static_cast<double>(geometry.padded());
    const double middle = static_cast<double>(geometry.columns - 1) / 2;
    std::vector<Complex> phases(geometry.padded() * 3 / 2);
    for (std::size_t index = 0; index < phases.size(); ++index)
        phases[index] = std::polar(1.0, -2 * pi * (static_cast<double>(index) - length / 2) * middle / length);
    return phases;
}

Defines window_polynomials() {
    constexpr double radius = 2;
    constexpr double beta = 9;
    constexpr std::size_t last_power = 9;

    // I0(beta sqrt(q)) = sum_k (beta^2 q / 4)^k / k!^2. The series may be cut anywhere, since it is the cut series
    // whose transform is divided out.
    std::vector<double> window(last_power + 1);
    for (std::size_t k = 1; k <= last_power; ++k)
        window[k] = std::pow(beta * beta / 4, k) / std::pow(factorial(k), 2) / std::cyl_bessel_i(0, beta);

    // Over the disc, q^k transforms to pi R^2 sum_j (-(pi R)^2 s)^j k! / (j! (k + j + 1)!).
    std::vector<double> transform(last_power + 1);
    for (std::size_t j = 0; j <= last_power; ++j)
        for (std::size_t k = 1; k <= last_power; ++k)
            transform[j] += window[k] * pi * radius * radius * std::pow(-pi * pi * radius * radius, j) * factorial(k) /
                            (factorial(j) * factorial(k + j + 1));
    return {{"WINDOW(q)", horner(window, "q")}, {"WINDOW_TRANSFORM(s)", horner(transform, "s")}};
}

} // namespace ridgeline::dfi
