#pragma once

// Alloys along lines and over triangles of composition.

#include <span>
#include <vector>

#include "glassforge/core/chemistry/composition.hpp"

namespace glassforge::alloy {

struct MixtureGrid {
  std::vector<Composition> alloys;
  /// For each corner, its share of each alloy in at%.
  std::vector<std::vector<double>> shares;
};

/// Every mixture of two or three corners, which may be alloys, in multiples of a step.
MixtureGrid mixture_grid(std::span<const Composition> corners, double step_percent);

/// With another fraction of one element; the rest, which must exist, keep their proportions.
Composition with_fraction(const Composition& alloy, Element element, double fraction);

}  // namespace glassforge::alloy
