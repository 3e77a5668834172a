#pragma once

#include <cstdint>

#include "glassforge/core/context.hpp"
#include "glassforge/md/engine.hpp"

namespace glassforge::md {

struct MinimiseOptions {
  /// For the largest force on an atom.
  double force_tolerance_eV_per_A = 1e-3;
  std::int64_t most_evaluations = 10'000;
  /// Also brings the three normal stresses to zero.
  bool relax_box = false;
  double stress_tolerance_GPa = 1e-3;
};

struct Minimum {
  atoms::Frame frame;
  Evaluation evaluation;
  double largest_force_eV_per_A = 0;
  std::int64_t evaluations = 0;
  bool converged = false;
};

/// The nearby minimum of the potential energy, by L-BFGS. Its atoms are at rest. Mixed precision
/// only leads the way: the last steps and the tolerances are those of double precision.
Minimum minimise(const Potential& potential, EngineOptions engine, const atoms::Frame& start,
                 const MinimiseOptions& options = {}, Monitor& monitor = silent_monitor());

}  // namespace glassforge::md
