#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "glassforge/md/potentials/potential.hpp"

namespace glassforge::md {

/// How the polynomials of a curve are stored.
enum class FitForm : std::uint8_t {
  /// Few enough pieces to be picked from vector registers: [power][piece].
  cubic16,
  quintic16,
  quintic32,
  /// Any number of cubics, each one row in memory: [piece][power].
  table,
};

/// The radial functions of two species a >= b as piecewise polynomials in single precision.
///
/// With t = max(0, (outer_A - r) / spacing_A + 1/2), the piece is t rounded and its variable is
/// what the rounding left. Piece 0 is zero, which takes the place of a test for the cutoff. Values
/// are continuous and slopes are their exact derivatives, so the fitted forces conserve energy.
struct PairFit {
  FitForm form = FitForm::table;
  double cutoff_A = 0;
  /// The cutoff; for the finest table, the first of the potential's knots that is not inside it.
  double outer_A = 0;
  double spacing_A = 0;
  /// The fit does not hold for nearer atoms. A table can still be read for them.
  double inner_A = 0;
  std::vector<float> pair;
  std::vector<float> density_at_a;
  /// Empty if it is the same as density_at_a.
  std::vector<float> density_at_b;
};

/// At [pair_index(a, b)].
using PotentialFit = std::vector<PairFit>;

/// Fits get finer and slower from level to level. The last is a table on the potential's own knots.
inline constexpr int kFitLevels = 3;
inline constexpr int kFinestFit = kFitLevels - 1;

/// For each pair of species, the cheapest form that is as accurate as the level asks. Cutoffs are
/// drawn in over tails that are negligible, alike at all levels. Only the first
/// `register_forms` FitForms and the table are used.
PotentialFit fit_potential(const Potential& potential, int level, int register_forms);

/// The RMS error in an atom's force that GridFits::small allows in a hot melt.
inline constexpr double kSmallGridError_eV_per_A = 1.5e-4;

/// Tables whose pairs of species share one cutoff and spacing, as a GPU wants them.
struct GridFits {
  /// No finer than need be outside inner_A.
  PotentialFit small;
  /// On the potential's own knots.
  PotentialFit exact;
};

GridFits fit_on_one_grid(const Potential& potential);

}  // namespace glassforge::md
