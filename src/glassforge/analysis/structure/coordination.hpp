#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "glassforge/atoms/frame.hpp"
#include "glassforge/core/context.hpp"

namespace glassforge::analysis {

struct Coordination {
  double cutoff_A = 0;
  /// Neighbours of the mean atom.
  double mean = 0;
  /// by_types[a][b]: neighbours of type b around the mean atom of type a.
  std::vector<std::vector<double>> by_types;
  /// 1 - P(b | a) / c_b: below 0 where b favours the neighbourhood of a, 0 in a random mixture.
  std::vector<std::vector<double>> warren_cowley;
  std::vector<double> per_atom;
};

/// Counts neighbours nearer than the cutoff. Values for a type without atoms are missing.
Coordination coordination(const atoms::Frame& frame, double cutoff_A, const Context& context = {});

/// The first minimum of the frame's total radial distribution function, if it has one.
std::optional<double> first_shell_cutoff(const atoms::Frame& frame, const Context& context = {});

}  // namespace glassforge::analysis
