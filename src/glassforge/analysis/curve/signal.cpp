#include "glassforge/analysis/curve/signal.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "glassforge/learn/statistics.hpp"

namespace glassforge::analysis {
namespace {

struct LocalValue {
  double value;
  double gain;
};

// A parabola through the rows around `centre`, without those nearer to it than `nearest`.
LocalValue local_parabola(std::span<const double> values, std::size_t centre,
                          std::size_t half_width, std::size_t nearest) {
  const std::size_t count = std::min(2 * half_width + 1, values.size());
  const std::size_t first = std::min(centre - std::min(centre, half_width), values.size() - count);
  const double reach = std::max(centre - first, first + count - 1 - centre) + 1.0;
  const auto each_row = [&](auto use) {
    for (std::size_t row = first; row < first + count; ++row) {
      const double distance = static_cast<double>(row) - static_cast<double>(centre);
      if (std::abs(distance) >= nearest)
        use(values[row], distance / reach, 1 - distance * distance / (reach * reach));
    }
  };
  std::array<double, 5> m{};
  each_row([&](double, double u, double weight) {
    for (double& moment : m) {
      moment += weight;
      weight *= u;
    }
  });
  const std::array cofactor = {m[2] * m[4] - m[3] * m[3], m[2] * m[3] - m[1] * m[4],
                               m[1] * m[3] - m[2] * m[2]};
  const double determinant = m[0] * cofactor[0] + m[1] * cofactor[1] + m[2] * cofactor[2];
  LocalValue local{0, 0};
  each_row([&](double value, double u, double weight) {
    const double share = weight * (cofactor[0] + u * (cofactor[1] + u * cofactor[2])) / determinant;
    local.value += share * value;
    local.gain += share * share;
  });
  local.gain = std::sqrt(local.gain);
  return local;
}

}  // namespace

CurvePoints CurvePoints::averaged(std::size_t first, std::size_t end, std::size_t most) const {
  return {block_means(std::span(x).subspan(first, end - first), most),
          block_means(std::span(y).subspan(first, end - first), most)};
}

std::size_t CurvePoints::row_reaching(double least_x, std::size_t first) const {
  return std::find_if(x.begin() + first, x.end(), [&](double value) { return value >= least_x; }) -
         x.begin();
}

double span_of_known(const std::vector<double>& values) {
  return learn::quantile(learn::known_values(values), 1) -
         learn::quantile(learn::known_values(values), 0);
}

std::vector<double> relative_to_first(std::vector<double> lengths) {
  const double first = lengths.front();
  for (double& length : lengths) length = length / first - 1;
  return lengths;
}

std::vector<double> block_means(std::span<const double> values, std::size_t most) {
  if (values.size() <= most) return {values.begin(), values.end()};
  std::vector<double> means(values.size() / ((values.size() + most - 1) / most));
  for (std::size_t block = 0; block < means.size(); ++block) {
    const std::size_t first = block * values.size() / means.size();
    means[block] =
        learn::mean(values.subspan(first, (block + 1) * values.size() / means.size() - first));
  }
  return means;
}

std::vector<double> moving_mean(std::span<const double> values, std::size_t half_width) {
  std::vector<double> sums(values.size() + 1);
  std::partial_sum(values.begin(), values.end(), sums.begin() + 1);
  std::vector<double> means(values.size());
  for (std::size_t row = 0; row < values.size(); ++row) {
    const std::size_t reach = std::min({half_width, row, values.size() - 1 - row});
    means[row] = (sums[row + reach + 1] - sums[row - reach]) / (2 * reach + 1);
  }
  return means;
}

std::vector<double> median_of_three(std::span<const double> values) {
  std::vector<double> medians(values.begin(), values.end());
  for (std::size_t row = 1; row + 1 < values.size(); ++row) {
    const auto [low, high] = std::minmax(values[row - 1], values[row + 1]);
    medians[row] = std::clamp(values[row], low, high);
  }
  return medians;
}

double row_to_row_noise(std::span<const double> values) {
  constexpr double kMedianOfAbsoluteNormal = 0.6745;
  std::vector<double> bends;
  const std::size_t stride = values.size() / 20000 + 1;
  for (std::size_t row = 1; row + 1 < values.size(); row += stride) {
    bends.push_back(std::abs(values[row - 1] - 2 * values[row] + values[row + 1]));
  }
  return bends.empty()
             ? 0
             : learn::median(std::move(bends)) / (kMedianOfAbsoluteNormal * std::sqrt(6.0));
}

double effective_noise(std::span<const double> residuals, std::size_t fitted_parameters) {
  const double squares =
      std::inner_product(residuals.begin(), residuals.end(), residuals.begin(), 0.0);
  if (residuals.size() <= fitted_parameters || squares == 0) return 0;
  const double products =
      std::inner_product(residuals.begin() + 1, residuals.end(), residuals.begin(), 0.0);
  // A fit takes up part of the slow noise, which makes its residuals look less correlated.
  const double seen = products / squares;
  const double correlation = std::clamp(
      seen + (fitted_parameters * (1 + seen) / 2 + 2 * seen) / residuals.size(), 0.0, 0.9);
  return std::sqrt(squares / (residuals.size() - fitted_parameters) * (1 + correlation) /
                   (1 - correlation));
}

double effective_noise_about_line(const CurvePoints& points) {
  const CurvePoints blocks = points.averaged(0, points.size(), 100);
  const learn::Line line = learn::fit_line(blocks.x, blocks.y);
  std::vector<double> residuals(blocks.size());
  for (std::size_t row = 0; row < blocks.size(); ++row)
    residuals[row] = blocks.y[row] - line.at(blocks.x[row]);
  return effective_noise(residuals, 2) *
         std::sqrt(static_cast<double>(points.size()) / blocks.size());
}

Smoothed smooth_near_peak(std::span<const double> values, std::size_t gap) {
  const std::vector<double> rough = moving_mean(values, values.size() / 100);
  const double high = 0.85 * *std::max_element(rough.begin(), rough.end());
  const std::size_t stride = values.size() / 400 + 1;
  std::size_t best_width = 0;
  double least_error = std::numeric_limits<double>::infinity();
  for (std::size_t width = gap + 3; width <= values.size() / 3; width += width / 2) {
    double error = 0;
    std::size_t tested = 0;
    for (std::size_t row = 0; row < values.size(); row += stride) {
      if (rough[row] < high) continue;
      ++tested;
      error += std::pow(local_parabola(values, row, width, gap + 1).value - values[row], 2);
    }
    if (error > 2 * least_error) break;
    // Of widths that do about equally well, the wider leaves less noise.
    if (error < least_error * (1 + 2.0 / (tested + 10))) best_width = width;
    least_error = std::min(least_error, error);
  }
  Smoothed smoothed{{values.begin(), values.end()}, std::vector<double>(values.size(), 1)};
  for (std::size_t row = 0; best_width > 0 && row < values.size(); ++row) {
    const LocalValue local = local_parabola(values, row, best_width, 0);
    smoothed.values[row] = local.value;
    smoothed.gains[row] = local.gain;
  }
  return smoothed;
}

}  // namespace glassforge::analysis
