#pragma once

#include <cmath>
#include <optional>

#include "glassforge/analysis/curve/knee.hpp"
#include "glassforge/analysis/curve/loading.hpp"

namespace glassforge::analysis {

struct ElasticFit {
  learn::Line line;
  double slope_error = 0;
  /// The rows [first, end) that lie on the line.
  std::size_t first = 0;
  std::size_t end = 0;
  /// Effective, for one row.
  double noise_GPa = 0;
  Measured yield_strength_GPa;
  double chance_yielded = 0;

  double zero_strain() const { return line.x_mean - line.y_mean / line.slope; }
  double zero_strain_error() const {
    return std::hypot(line.y_mean * slope_error / line.slope, noise_GPa / std::sqrt(end - first)) /
           line.slope;
  }
};

/// The elastic line and the offset yield point. Nothing if no straight rise stands out of the
/// noise, or if the window holds fewer than three rows.
std::optional<ElasticFit> fit_elastic(const Loading& loading, double offset,
                                      std::optional<StrainRange> window);

}  // namespace glassforge::analysis
