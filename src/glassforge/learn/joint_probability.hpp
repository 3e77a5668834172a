#pragma once

#include <span>

namespace glassforge::learn {

inline constexpr std::size_t kMostJointEvents = 16;

/// One variable falls between two of its own quantiles, given as probabilities.
struct QuantileInterval {
  double from = 0;
  double to = 1;
};

/// The chance that every variable falls in its interval, if they are tied by a Gaussian copula with
/// these correlations (a square matrix, row by row). Exact for one variable and for independent
/// ones, and otherwise good to about 0.01 (Mendell and Elston's sequential conditioning).
double joint_probability(std::span<const QuantileInterval> intervals,
                         std::span<const double> correlations);

}  // namespace glassforge::learn
