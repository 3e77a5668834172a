#pragma once

#include <vector>

#include "glassforge/atoms/frame.hpp"
#include "glassforge/core/context.hpp"

namespace glassforge::analysis {

struct Crystallinity {
  /// Near 1 for fcc, bcc, hcp and B2, even when hot; near 0 for glass and liquid.
  double fraction = 0;
  /// For each atom: 1 if it is part of a crystal, else 0.
  std::vector<double> crystalline;
  /// For each atom: Steinhardt's q6 of its nearest neighbours.
  std::vector<double> q6;
};

/// From bond-orientational order. It needs no cutoff and no elements.
Crystallinity crystallinity(const atoms::Frame& frame, const Context& context = {});

}  // namespace glassforge::analysis
