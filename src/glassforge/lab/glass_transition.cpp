#include "glassforge/lab/glass_transition.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace glassforge::lab {
namespace {

/// The liquid's line is curved over its whole range, so only its part near Tg is fitted.
constexpr double kLiquidReach = 2.2;
constexpr std::size_t kFewestBranchPoints = 5;
constexpr double kLeastSlopeRatio = 1.15;
constexpr double kLeastStandardErrors = 4;

struct CoolingPoint {
  double temperature;
  double value;

  /// Thermal noise grows in step with the temperature.
  double weight() const { return 1 / std::pow(std::max(temperature, 100.0), 2); }
};

struct HingeFit {
  GlassTransition lines;
  double squared_error = std::numeric_limits<double>::infinity();
  /// Of the difference between the slopes.
  double standard_error = 0;
};

/// Weighted least squares for two lines that meet at a given temperature.
HingeFit fit_hinge_at(std::span<const CoolingPoint> points, double kink) {
  struct Side {
    double x = 0, xx = 0, xy = 0;
  };
  Side glass;
  Side liquid;
  double total = 0;
  double weight = 0;
  for (const CoolingPoint& point : points) {
    const double x = point.temperature - kink;
    const double w = point.weight();
    Side& side = x < 0 ? glass : liquid;
    side = {side.x + w * x, side.xx + w * x * x, side.xy + w * x * point.value};
    total += w * point.value;
    weight += w;
  }
  weight -= glass.x * glass.x / glass.xx + liquid.x * liquid.x / liquid.xx;
  const double level =
      (total - glass.x * glass.xy / glass.xx - liquid.x * liquid.xy / liquid.xx) / weight;
  HingeFit fit{.lines = {kink, level, (glass.xy - level * glass.x) / glass.xx,
                         (liquid.xy - level * liquid.x) / liquid.xx, points.front().temperature,
                         points.back().temperature},
               .squared_error = 0};
  for (const CoolingPoint& point : points) {
    const double x = point.temperature - kink;
    const double slope = x < 0 ? fit.lines.glass_slope_per_K : fit.lines.liquid_slope_per_K;
    fit.squared_error += point.weight() * std::pow(level + slope * x - point.value, 2);
  }
  const double lever = glass.x / glass.xx - liquid.x / liquid.xx;
  fit.standard_error = std::sqrt(fit.squared_error / static_cast<double>(points.size() - 4) *
                                 (1 / glass.xx + 1 / liquid.xx + lever * lever / weight));
  return fit;
}

/// The best hinge that is steeper on the liquid's side. The points are sorted by temperature.
std::optional<HingeFit> fit_hinge(std::span<const CoolingPoint> points) {
  if (points.size() < 2 * kFewestBranchPoints) return {};
  constexpr int kTrials = 400;
  const double low = points[kFewestBranchPoints - 1].temperature;
  const double high = points[points.size() - kFewestBranchPoints].temperature;
  HingeFit best;
  for (int trial = 0; trial <= kTrials; ++trial) {
    const HingeFit fit = fit_hinge_at(points, low + (high - low) * trial / kTrials);
    if (fit.lines.liquid_slope_per_K > fit.lines.glass_slope_per_K &&
        fit.squared_error < best.squared_error) {
      best = fit;
    }
  }
  if (!std::isfinite(best.squared_error)) return {};
  return best;
}

}  // namespace

std::optional<GlassTransition> find_glass_transition(std::span<const double> temperatures_K,
                                                     std::span<const double> values) {
  std::vector<CoolingPoint> points;
  for (std::size_t i = 0; i < values.size(); ++i) points.push_back({temperatures_K[i], values[i]});
  std::sort(points.begin(), points.end(),
            [](const auto& a, const auto& b) { return a.temperature < b.temperature; });
  const auto fit_below = [&](double hottest) {
    const auto end = std::partition_point(points.begin(), points.end(),
                                          [&](const auto& p) { return p.temperature <= hottest; });
    return fit_hinge({points.begin(), end});
  };

  // The hot liquid bends the other way, and can hide the kink from a first fit of everything.
  std::optional<HingeFit> fit =
      points.empty() ? std::nullopt : fit_below(0.6 * points.back().temperature);
  if (!fit) fit = fit_hinge(points);
  for (int round = 0; round < 8 && fit; ++round) {
    fit = fit_below(kLiquidReach * fit->lines.temperature_K);
  }
  if (!fit) return {};

  const GlassTransition& lines = fit->lines;
  const double kink = lines.liquid_slope_per_K - lines.glass_slope_per_K;
  const bool clear = lines.glass_slope_per_K > 0 &&
                     lines.liquid_slope_per_K > kLeastSlopeRatio * lines.glass_slope_per_K &&
                     kink > kLeastStandardErrors * fit->standard_error;
  const bool bracketed =
      lines.coldest_K < 0.8 * lines.temperature_K && lines.hottest_K > 1.2 * lines.temperature_K;
  if (!clear || !bracketed) return {};
  return lines;
}

}  // namespace glassforge::lab
