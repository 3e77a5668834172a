#pragma once

#include <optional>
#include <span>

namespace glassforge::lab {

/// Where the glass's line and the supercooled liquid's line cross.
struct GlassTransition {
  double temperature_K = 0;
  double value = 0;  ///< Energy or volume there.
  double glass_slope_per_K = 0;
  double liquid_slope_per_K = 0;
  /// The temperatures that the lines were fitted between.
  double coldest_K = 0;
  double hottest_K = 0;
};

/// From the energy or volume of a cooling sample, in any order. Nothing if the curve has no clear
/// kink with a branch on either side, as when cooling ends above Tg.
std::optional<GlassTransition> find_glass_transition(std::span<const double> temperatures_K,
                                                     std::span<const double> values);

}  // namespace glassforge::lab
