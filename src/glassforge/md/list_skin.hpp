#pragma once

// How far beyond the cutoff neighbour lists reach, and how long they last, for any back end.

#include <algorithm>
#include <cmath>

#include "glassforge/atoms/box.hpp"

namespace glassforge::md {

/// Covers the rounding of sites to single precision.
inline constexpr double kListMargin_A = 1e-3;

/// A skin s makes each step dearer by 3 s / cutoff, and the lists last s / (2 move) steps. This is
/// the least sum of the two costs.
GLASSFORGE_HOST_DEVICE inline double best_skin_A(double cutoff_A, double longest_move_A) {
  constexpr double kBuildCost_steps = 1.2;
  return std::clamp(std::sqrt(kBuildCost_steps * cutoff_A * 2 * longest_move_A / 3), 0.1, 1.5);
}

/// What the box's deformation since the build leaves of the skin.
GLASSFORGE_HOST_DEVICE inline double usable_skin_A(const atoms::Box& at_build,
                                                   const atoms::Box& now, double cutoff_A,
                                                   double skin_A) {
  const auto deformed = [&](const atoms::Vec3& v) { return now.from_edges(at_build.in_edges(v)); };
  const atoms::Vec3 x = deformed({1, 0, 0}), y = deformed({0, 1, 0}), z = deformed({0, 0, 1});
  const double shear = atoms::norm({y.x, z.x, z.y});
  const double least_stretch = std::min(std::min(1.0, x.x), std::min(y.y, z.z)) - shear;
  return (cutoff_A + skin_A) * least_stretch - cutoff_A;
}

}  // namespace glassforge::md
