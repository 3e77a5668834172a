#pragma once

#include <optional>

#include "glassforge/analysis/curve/curve.hpp"
#include "glassforge/analysis/curve/signal.hpp"

namespace glassforge::analysis {

/// The part of a record in which the specimen is loaded further than before, with positive signs.
struct Loading {
  CurvePoints points;
  std::vector<double> lateral_strain;
  /// Measured after the strain's record ended.
  std::vector<double> later_stress_GPa;
  bool compression = false;
  bool fractured = false;
  double peak_GPa = 0;
  double noise_GPa = 0;
  std::vector<std::string> notes;
};

/// Nothing if the stress never rises above its noise.
std::optional<Loading> find_loading(Curve curve);

}  // namespace glassforge::analysis
