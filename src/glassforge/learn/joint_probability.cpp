#include "glassforge/learn/joint_probability.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <numbers>
#include <numeric>

namespace glassforge::learn {
namespace {

constexpr double kNegligibleChance = 1e-12;
constexpr double kFarDeviate = 40;

double gaussian_below(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

double gaussian_density(double z) { return std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi); }

// Hastings's estimate (Abramowitz and Stegun 26.2.23), then one step of Halley's method.
double gaussian_deviate(double probability) {
  const double tail = std::min(probability, 1 - probability);
  if (tail < kNegligibleChance) return probability < 0.5 ? -kFarDeviate : kFarDeviate;
  const double t = std::sqrt(-2 * std::log(tail));
  double z = (2.515517 + t * (0.802853 + t * 0.010328)) /
                 (1 + t * (1.432788 + t * (0.189269 + t * 0.001308))) -
             t;
  const double step = (gaussian_below(z) - tail) / gaussian_density(z);
  z -= step / (1 + z * step / 2);
  return probability < 0.5 ? z : -z;
}

}  // namespace

double joint_probability(std::span<const QuantileInterval> intervals,
                         std::span<const double> correlations) {
  const std::size_t count = intervals.size();
  assert(count <= kMostJointEvents && correlations.size() == count * count);
  if (count == 1) return intervals[0].to - intervals[0].from;

  // The method is most accurate with the least likely event first.
  std::array<std::size_t, kMostJointEvents> order{};
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.begin() + count, [&](std::size_t a, std::size_t b) {
    return intervals[a].to - intervals[a].from < intervals[b].to - intervals[b].from;
  });
  std::array<double, kMostJointEvents> mean{};
  std::array<std::array<double, kMostJointEvents>, kMostJointEvents> covariance;
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j <= i; ++j)
      covariance[i][j] = correlations[order[i] * count + order[j]];
  }

  double joint = 1;
  for (std::size_t k = 0; k < count; ++k) {
    const double spread = std::sqrt(std::max(covariance[k][k], 1e-6));
    const double from = (gaussian_deviate(intervals[order[k]].from) - mean[k]) / spread;
    const double to = (gaussian_deviate(intervals[order[k]].to) - mean[k]) / spread;
    const double chance = gaussian_below(to) - gaussian_below(from);
    if (chance < kNegligibleChance) return 0;
    joint *= chance;
    // The rest are taken to stay Gaussian, with the moments that they have given this event.
    const double at_from = gaussian_density(from) / chance;
    const double at_to = gaussian_density(to) / chance;
    const double shift = at_from - at_to;
    const double lost_variance = shift * shift - from * at_from + to * at_to;
    for (std::size_t i = k + 1; i < count; ++i) {
      mean[i] += covariance[i][k] / spread * shift;
      for (std::size_t j = k + 1; j <= i; ++j) {
        covariance[i][j] -= covariance[i][k] * covariance[j][k] / (spread * spread) * lost_variance;
      }
    }
  }
  return joint;
}

}  // namespace glassforge::learn
