#include "glassforge/analysis/curve/loading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "glassforge/learn/statistics.hpp"

namespace glassforge::analysis {
namespace {

constexpr std::size_t kFewestCurveRows = 5;
/// Shares of the peak stress.
constexpr double kBrokenLevel = 0.1;
constexpr double kLeastFinalFall = 0.3;
/// A fall over more strain than this is a serration or a shear band.
constexpr double kMostStrainOfSheerFall = 0.002;

template <typename Keep>
void keep_curve_rows(Curve& curve, Keep keep) {
  std::size_t kept = 0;
  for (std::size_t row = 0; row < curve.strain.size(); ++row) {
    if (!keep(row)) continue;
    curve.strain[kept] = curve.strain[row];
    curve.stress_GPa[kept] = curve.stress_GPa[row];
    if (!curve.lateral_strain.empty()) curve.lateral_strain[kept] = curve.lateral_strain[row];
    ++kept;
  }
  curve.strain.resize(kept);
  curve.stress_GPa.resize(kept);
  if (!curve.lateral_strain.empty()) curve.lateral_strain.resize(kept);
}

void negate_all(std::vector<double>& values) {
  for (double& value : values) value = -value;
}

// Of the rows with strain before the peak: positive if the strain grows with the stress.
double rough_stiffness(const Curve& curve, const std::vector<double>& level, std::size_t peak) {
  CurvePoints rise;
  for (std::size_t row = 0; row <= peak && (level[row] < 0.6 * level[peak] || rise.size() < 2);
       ++row) {
    if (std::isnan(curve.strain[row])) continue;
    rise.x.push_back(curve.strain[row]);
    rise.y.push_back(curve.stress_GPa[row]);
  }
  const std::size_t half = rise.size() / 2;
  const auto gain = [&](const std::vector<double>& values) {
    return learn::median({values.begin() + half, values.end()}) -
           learn::median({values.begin(), values.begin() + half});
  };
  // Rows at rest before the test would hide the rise.
  const auto loaded = std::find_if(rise.y.begin(), rise.y.end(),
                                   [&](double stress) { return stress > 0.2 * level[peak]; }) -
                      rise.y.begin();
  if (rise.size() - loaded < 30) return std::abs(gain(rise.y)) / gain(rise.x);
  const CurvePoints ends = rise.averaged(loaded, rise.size(), 3);
  return std::max(ends.y.back() - ends.y.front(), 0.1 * level[peak]) /
         (ends.x.back() - ends.x.front());
}

struct FinalFall {
  std::size_t last_loaded_row;
  bool is_fracture;
};

// The record may end with a fall to nothing, or in the middle of a sheer one.
std::optional<FinalFall> find_final_fall(const Curve& curve, const std::vector<double>& level,
                                         std::size_t peak, double stiffness, double noise) {
  const std::vector<double>& stress = curve.stress_GPa;
  const std::size_t rows = stress.size();
  std::size_t bottom = peak;
  while (bottom + 1 < rows && level[bottom] > kBrokenLevel * level[peak]) ++bottom;
  const bool emptied = level[bottom] <= kBrokenLevel * level[peak];
  if (learn::median({stress.begin() + bottom, stress.end()}) > 2 * kBrokenLevel * level[peak] &&
      emptied)
    return {};

  // An extensometer jumps at fracture, so no step counts for more than a few usual ones.
  std::vector<double> steps;
  for (std::size_t row = 1; row <= bottom; ++row) {
    const double step = std::abs(curve.strain[row] - curve.strain[row - 1]);
    if (step > 0) steps.push_back(step);
  }
  const double usual_step = learn::mean(steps);
  const double steepness = (emptied ? 0.5 : 4) * stiffness;
  std::size_t top = bottom;
  double best = stress[bottom];
  double travel = 0;
  for (std::size_t row = bottom; row > peak / 2; --row) {
    const double step = std::abs(curve.strain[row] - curve.strain[row - 1]);
    const bool sheer = stress[row - 1] - stress[row] > 0.2 * level[peak] + 6 * noise;
    if (!sheer) travel += std::isnan(step) ? usual_step : std::min(step, 3 * usual_step);
    if (stress[row - 1] - steepness * travel > best) top = row - 1;
    best = std::max(best, stress[row - 1] - steepness * travel);
  }
  const double fall = stress[top] - stress[bottom];
  const bool gradual =
      bottom - top > 3 && curve.strain[bottom] - curve.strain[top] > kMostStrainOfSheerFall;
  if (!emptied && (gradual || fall < std::max(kLeastFinalFall * stress[top], 8 * noise))) return {};
  const double still_loaded = stress[top] - 4 * noise;
  while (top + 1 < bottom && stress[top + 1] >= still_loaded) ++top;

  double largest_step = 0;
  for (std::size_t row = top; row < bottom; ++row)
    largest_step = std::max(largest_step, stress[row] - stress[row + 1]);
  const bool gave_back_strain = curve.strain[top] - curve.strain[bottom] > 0.05 * fall / stiffness;
  return FinalFall{top, !gave_back_strain || largest_step > 0.3 * fall + 6 * noise};
}

// A removed extensometer leaves empty cells, or repeats its last value.
std::size_t rows_with_strain(const std::vector<double>& strain) {
  std::size_t end = strain.size();
  while (end > 0 && std::isnan(strain[end - 1])) --end;
  std::size_t frozen_from = end;
  while (frozen_from > 1 && strain[frozen_from - 2] == strain[end - 1]) --frozen_from;
  return end - frozen_from > std::max<std::size_t>(20, end / 20) ? frozen_from : end;
}

// Leaves out what precedes the least strain, and the loops of unloading and reloading.
std::size_t keep_envelope(Curve& curve, std::size_t peak) {
  const std::vector<double> strain = median_of_three(curve.strain);
  const std::size_t start =
      std::min_element(strain.begin(), strain.begin() + std::min(peak + 1, strain.size())) -
      strain.begin();
  const double span = *std::max_element(strain.begin() + start, strain.end()) - strain[start];
  const double tolerance = 8 * row_to_row_noise(curve.strain) + 1e-3 * span;
  double furthest = strain[start];
  std::size_t looped = 0;
  keep_curve_rows(curve, [&](std::size_t row) {
    if (row < start) return false;
    furthest = std::max(furthest, strain[row]);
    const bool onwards = strain[row] >= furthest - tolerance;
    const bool glitch = std::abs(curve.strain[row] - strain[row]) > tolerance + 0.02 * span;
    looped += onwards ? 0 : 1;
    return onwards && !glitch;
  });
  return looped;
}

}  // namespace

std::optional<Loading> find_loading(Curve curve) {
  keep_curve_rows(curve, [&](std::size_t row) { return !std::isnan(curve.stress_GPa[row]); });
  if (curve.strain.size() < kFewestCurveRows) return {};
  Loading loading{.noise_GPa = row_to_row_noise(curve.stress_GPa)};
  std::vector<double> level = median_of_three(curve.stress_GPa);
  const auto [lowest, highest] = std::minmax_element(level.begin(), level.end());
  loading.compression = -*lowest > *highest;
  const std::size_t peak = (loading.compression ? lowest : highest) - level.begin();
  if (loading.compression) {
    negate_all(level);
    negate_all(curve.stress_GPa);
  }
  loading.peak_GPa = level[peak];
  const double stiffness = rough_stiffness(curve, level, peak);
  if (!std::isfinite(stiffness) || stiffness == 0 || loading.peak_GPa < 4 * loading.noise_GPa)
    return {};
  if (stiffness < 0) {
    loading.compression = true;
    negate_all(curve.strain);
    negate_all(curve.lateral_strain);
  }

  if (const auto fall =
          find_final_fall(curve, level, peak, std::abs(stiffness), loading.noise_GPa)) {
    loading.fractured = fall->is_fracture;
    if (!fall->is_fracture) loading.notes.emplace_back("the unloading at the end was left out");
    keep_curve_rows(curve, [&](std::size_t row) { return row <= fall->last_loaded_row; });
  }
  const std::size_t strained = rows_with_strain(curve.strain);
  loading.later_stress_GPa.assign(curve.stress_GPa.begin() + strained, curve.stress_GPa.end());
  keep_curve_rows(
      curve, [&](std::size_t row) { return row < strained && !std::isnan(curve.strain[row]); });
  if (curve.strain.size() < kFewestCurveRows) return {};
  if (const std::size_t looped = keep_envelope(curve, peak); looped > 5) {
    loading.notes.push_back(
        fmt::format("{} rows in which the strain had gone back were left out", looped));
  }
  if (curve.strain.size() < kFewestCurveRows) return {};
  loading.points = {std::move(curve.strain), std::move(curve.stress_GPa)};
  loading.lateral_strain = std::move(curve.lateral_strain);
  return loading;
}

}  // namespace glassforge::analysis
