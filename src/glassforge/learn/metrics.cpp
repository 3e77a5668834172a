#include "glassforge/learn/metrics.hpp"

#include <cmath>

#include "glassforge/core/table.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::learn {
namespace {

template <typename Loss>
double mean_loss(std::span<const double> truth, std::span<const double> predicted, Loss loss) {
  double sum = 0;
  for (std::size_t i = 0; i < truth.size(); ++i) sum += loss(truth[i], predicted[i] - truth[i]);
  return sum / static_cast<double>(truth.size());
}

}  // namespace

double r_squared(std::span<const double> truth, std::span<const double> predicted) {
  if (is_constant(truth)) return kMissing;
  const double ratio = root_mean_square_error(truth, predicted) / standard_deviation(truth);
  return 1 - ratio * ratio * truth.size() / (truth.size() - 1);
}

double root_mean_square_error(std::span<const double> truth, std::span<const double> predicted) {
  return std::sqrt(mean_loss(truth, predicted, [](double, double error) { return error * error; }));
}

double mean_absolute_error(std::span<const double> truth, std::span<const double> predicted) {
  return mean_loss(truth, predicted, [](double, double error) { return std::abs(error); });
}

double mean_relative_error(std::span<const double> truth, std::span<const double> predicted) {
  return mean_loss(truth, predicted,
                   [](double value, double error) { return std::abs(error / value); });
}

}  // namespace glassforge::learn
