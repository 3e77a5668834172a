#pragma once

// Noise and smoothing of a measured series.

#include <cstddef>
#include <span>
#include <vector>

namespace glassforge::analysis {

struct CurvePoints {
  std::vector<double> x;
  std::vector<double> y;

  std::size_t size() const { return x.size(); }
  /// Rows [first, end), with neighbours averaged until at most `most` are left.
  CurvePoints averaged(std::size_t first, std::size_t end, std::size_t most) const;
  /// The first row from `first` on with at least this x, or size().
  std::size_t row_reaching(double least_x, std::size_t first = 0) const;
};

/// The highest less the lowest of those that are not missing.
double span_of_known(const std::vector<double>& values);
/// Lengths as engineering strain.
std::vector<double> relative_to_first(std::vector<double> lengths);

std::vector<double> block_means(std::span<const double> values, std::size_t most);
/// The window narrows towards the ends, so that a straight line stays as it is.
std::vector<double> moving_mean(std::span<const double> values, std::size_t half_width);
std::vector<double> median_of_three(std::span<const double> values);

/// The scatter from row to row, unmoved by trends and by a few jumps.
double row_to_row_noise(std::span<const double> values);

/// The scatter of independent noise that would make means as uncertain as these residuals do.
double effective_noise(std::span<const double> residuals, std::size_t fitted_parameters);
/// The same for the residuals about a straight line.
double effective_noise_about_line(const CurvePoints& points);

struct Smoothed {
  std::vector<double> values;
  /// The error of each value over the effective noise.
  std::vector<double> gains;
};

/// Local parabolas, as wide as best predicts the values near the peak. Rows within `gap` of each
/// other share their noise, and so do not vouch for each other.
Smoothed smooth_near_peak(std::span<const double> values, std::size_t gap);

}  // namespace glassforge::analysis
