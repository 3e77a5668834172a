#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace glassforge::learn {

/// Half the width of a 90% interval, in standard deviations.
inline constexpr double kNormalQuantile95 = 1.6448536269514722;

/// Leaves out those that are missing.
std::vector<double> known_values(std::vector<double> values);

/// Values must not be missing. A statistic that too few values leave undefined is kMissing.
double mean(std::span<const double> values);
/// Of a sample: divides by n - 1.
double standard_deviation(std::span<const double> values);
/// Interpolates linearly between ranks, as NumPy does.
double quantile(std::vector<double> values, double fraction);
double median(std::vector<double> values);
/// Equal to within rounding.
bool is_constant(std::span<const double> values);

/// From 1; tied values share their mean rank.
std::vector<double> ranks(std::span<const double> values);
/// The rows whose value is not missing, from the least value up.
std::vector<std::size_t> rising_order(std::span<const double> values);
/// The ranks among the rows of `order` alone; other rows get 0.
std::vector<double> ranks_in_order(std::span<const double> values,
                                   std::span<const std::size_t> order);
/// kMissing if either is constant.
double pearson(std::span<const double> x, std::span<const double> y);
double spearman(std::span<const double> x, std::span<const double> y);

/// The value that Student's t stays within, on either side, with this probability.
double student_interval(double probability, std::size_t degrees_of_freedom);

/// A least-squares line through the point (x_mean, y_mean).
struct Line {
  double slope = 0;
  double x_mean = 0;
  double y_mean = 0;
  /// The sum of (x - x_mean)².
  double x_squares = 0;

  double at(double x) const { return y_mean + slope * (x - x_mean); }
};

Line fit_line(std::span<const double> x, std::span<const double> y);

}  // namespace glassforge::learn
