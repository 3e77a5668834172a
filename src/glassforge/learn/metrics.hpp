#pragma once

#include <span>

namespace glassforge::learn {

/// kMissing if the truth is constant.
double r_squared(std::span<const double> truth, std::span<const double> predicted);
double root_mean_square_error(std::span<const double> truth, std::span<const double> predicted);
double mean_absolute_error(std::span<const double> truth, std::span<const double> predicted);
/// The mean of |error / truth|, as a fraction.
double mean_relative_error(std::span<const double> truth, std::span<const double> predicted);

}  // namespace glassforge::learn
