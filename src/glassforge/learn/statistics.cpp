#include "glassforge/learn/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "glassforge/core/table.hpp"

namespace glassforge::learn {
namespace {

// Abramowitz and Stegun 26.7.3 and 26.7.4, where t = sqrt(degrees) tan(angle).
double student_probability_within(double angle, std::size_t degrees) {
  const double cosine = std::cos(angle);
  const bool odd = degrees % 2 == 1;
  double term = odd ? cosine : 1;
  double sum = 0;
  for (std::size_t power = odd ? 1 : 0; power + 2 <= degrees; power += 2) {
    sum += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  return odd ? 2 / std::numbers::pi * (angle + std::sin(angle) * sum) : std::sin(angle) * sum;
}

}  // namespace

double mean(std::span<const double> values) {
  return values.empty() ? kMissing
                        : std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

double standard_deviation(std::span<const double> values) {
  if (values.size() < 2) return kMissing;
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return std::sqrt(squares / (values.size() - 1));
}

double quantile(std::vector<double> values, double fraction) {
  if (values.empty()) return kMissing;
  const double place = fraction * (values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
  std::nth_element(values.begin(), below, values.end());
  if (below + 1 == values.end()) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()), place - std::floor(place));
}

double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

bool is_constant(std::span<const double> values) {
  if (values.empty()) return true;
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  return *high - *low <= 1e-13 * std::abs(*high);
}

std::vector<std::size_t> rising_order(std::span<const double> values) {
  std::vector<std::size_t> order;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (!std::isnan(values[row])) order.push_back(row);
  }
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return values[a] < values[b]; });
  return order;
}

std::vector<double> ranks_in_order(std::span<const double> values,
                                   std::span<const std::size_t> order) {
  std::vector<double> rank(values.size());
  for (std::size_t first = 0, end = 1; first < order.size(); first = end++) {
    while (end < order.size() && values[order[end]] == values[order[first]]) ++end;
    for (std::size_t tied = first; tied < end; ++tied) rank[order[tied]] = 0.5 * (first + 1 + end);
  }
  return rank;
}

std::vector<double> ranks(std::span<const double> values) {
  return ranks_in_order(values, rising_order(values));
}

std::vector<double> known_values(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values;
}

double pearson(std::span<const double> x, std::span<const double> y) {
  if (is_constant(x) || is_constant(y)) return kMissing;
  return std::clamp(fit_line(x, y).slope * standard_deviation(x) / standard_deviation(y), -1.0,
                    1.0);
}

double spearman(std::span<const double> x, std::span<const double> y) {
  return pearson(ranks(x), ranks(y));
}

double student_interval(double probability, std::size_t degrees_of_freedom) {
  if (degrees_of_freedom == 0) return kMissing;
  // Past this, t is the normal quantile to four digits.
  const std::size_t degrees = std::min<std::size_t>(degrees_of_freedom, 20000);
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int halving = 0; halving < 45; ++halving) {
    const double angle = 0.5 * (low + high);
    (student_probability_within(angle, degrees) < probability ? low : high) = angle;
  }
  return std::sqrt(degrees) * std::tan(low);
}

Line fit_line(std::span<const double> x, std::span<const double> y) {
  Line line{.x_mean = mean(x), .y_mean = mean(y)};
  double products = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    line.x_squares += (x[i] - line.x_mean) * (x[i] - line.x_mean);
    products += (x[i] - line.x_mean) * (y[i] - line.y_mean);
  }
  line.slope = products / line.x_squares;
  return line;
}

}  // namespace glassforge::learn
