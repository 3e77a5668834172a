#include "glassforge/md/potentials/pair_fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>

#include "glassforge/md/dynamics.hpp"

namespace glassforge::md {
namespace {

/// The RMS error in an atom's force that each level but the last allows in a hot melt.
constexpr std::array<double, kFinestFit> kFitTolerances_eV_per_A = {3e-4, 3e-5};
/// Kernels take piece numbers of 16 bits.
constexpr double kMostPieces = 60000;
constexpr double kNegligibleEnergy_eV = 5e-7;
constexpr double kNegligibleForce_eV_per_A = 5e-6;

// A typical melt. It only steers the choice of a fit: the engine measures the real error.
constexpr double kTypicalAtoms_per_A3 = 0.06;
constexpr double kTypicalBond_A = 2.8;
constexpr double kTypicalHeat_eV = 0.2;
constexpr double kRareRepulsion_eV = 1.5;
constexpr double kSurveyStep_A = 0.01;

/// Gauss-Legendre points and weights on [-1/2, 1/2].
constexpr std::array<double, 8> kGaussPoints = {
    -0.4801449282487681, -0.3983332387068134, -0.2627662049581645, -0.0917173212478249,
    0.0917173212478249,  0.2627662049581645,  0.3983332387068134,  0.4801449282487681};
constexpr std::array<double, 8> kGaussWeights = {
    0.0506142681451881, 0.1111905172266872, 0.1568533229389436, 0.1813418916891810,
    0.1813418916891810, 0.1568533229389436, 0.1111905172266872, 0.0506142681451881};

/// Ascending powers.
using Quintic = std::array<double, 6>;
/// Legendre polynomials of 2u.
constexpr std::array<Quintic, 5> kLegendre = {
    {{1}, {0, 2}, {-0.5, 0, 6}, {0, -3, 0, 20}, {0.375, 0, -15, 0, 70}}};

double horner(const Quintic& c, double u) {
  return c[0] + u * (c[1] + u * (c[2] + u * (c[3] + u * (c[4] + u * c[5]))));
}

double typical_embedding_slope(const Potential& potential, std::size_t host) {
  double density = 0;
  for (std::size_t source = 0; source < potential.species(); ++source) {
    density += 12 * potential.density(source, host, kTypicalBond_A).value;
    for (int shell = 0; shell < 50; ++shell) {
      const double r = 1.3 * kTypicalBond_A + 0.1 * shell;
      if (r >= potential.cutoff_A) break;
      density += 0.1 * 4 * std::numbers::pi * r * r * kTypicalAtoms_per_A3 *
                 potential.density(source, host, r).value;
    }
  }
  return potential.embedding(host, density / static_cast<double>(potential.species())).slope;
}

/// The pair energy and the densities at a and at b, and how much each matters where.
class RadialCurves {
 public:
  RadialCurves(const Potential& potential, std::size_t a, std::size_t b, double least_cutoff = 0)
      : potential_(potential), a_(a), b_(b) {
    factors_ = {1, typical_embedding_slope(potential, a), typical_embedding_slope(potential, b)};
    trim_tail();
    cutoff_ = std::max(cutoff_, least_cutoff);
    survey_repulsion();
  }

  ValueAndSlope operator()(std::size_t curve, double r) const {
    r = std::max(r, kSurveyStep_A);
    if (curve == 0) return potential_.pair(a_, b_, r);
    return curve == 1 ? potential_.density(b_, a_, r) : potential_.density(a_, b_, r);
  }

  bool densities_agree() const {
    return potential_.density_table(a_, b_) == potential_.density_table(b_, a_);
  }
  /// The energy of one unit of the curve. An embedding slope passes through zero near the density
  /// of rest, hence the floor.
  double importance(std::size_t curve) const { return std::max(std::abs(factors_[curve]), 0.05); }
  double knot_spacing() const { return potential_.scaled_pair_table(a_, b_).step(); }
  double cutoff() const { return cutoff_; }
  /// Few pairs come nearer.
  double rare_approach() const { return rare_approach_; }

  double neighbours_per_A(double r) const {
    const auto index = static_cast<std::size_t>(std::max(cutoff_ - r, 0.0) / kSurveyStep_A);
    const double odds = odds_[std::min(index, odds_.size() - 1)];
    return 4 * std::numbers::pi * r * r * kTypicalAtoms_per_A3 * odds;
  }

 private:
  bool is_negligible(double r) const {
    for (std::size_t curve = 0; curve < 3; ++curve) {
      const auto [value, slope] = (*this)(curve, r);
      if (std::abs(value) * importance(curve) > kNegligibleEnergy_eV ||
          std::abs(slope) * importance(curve) > kNegligibleForce_eV_per_A) {
        return false;
      }
    }
    return true;
  }

  void trim_tail() {
    double r = cutoff_ = potential_.cutoff_A;
    while (r > kTypicalBond_A && is_negligible(r - kSurveyStep_A)) r -= kSurveyStep_A;
    // A slight trim gains nothing, and would move the pieces off the potential's own knots.
    if (r < 0.98 * cutoff_) cutoff_ = r;
  }

  /// Boltzmann factors of the effective pair energy, from the cutoff inward. Past the wall they
  /// only fall, since many tables turn over where no atom goes.
  void survey_repulsion() {
    double lowest = 0;
    double rise = 0;
    rare_approach_ = cutoff_;
    for (int index = 0; index * kSurveyStep_A < cutoff_; ++index) {
      const double r = cutoff_ - index * kSurveyStep_A;
      double energy = 0;
      for (std::size_t curve = 0; curve < 3; ++curve) {
        energy += factors_[curve] * (*this)(curve, r).value;
      }
      const bool past_wall = rise > kRareRepulsion_eV;
      if (!past_wall) {
        lowest = std::min(lowest, energy);
        rare_approach_ = std::max(r, kClosestApproach_A);
      }
      rise = std::max(energy - lowest, past_wall ? rise : 0);
      odds_.push_back(std::exp(-rise / kTypicalHeat_eV));
    }
  }

  const Potential& potential_;
  std::size_t a_, b_;
  std::array<double, 3> factors_{};
  double cutoff_ = 0;
  double rare_approach_ = 0;
  std::vector<double> odds_;
};

struct FitShape {
  FitForm form;
  int pieces;  ///< Between the cutoff and the wall, with the zero piece.

  std::size_t degree() const {
    return form == FitForm::quintic16 || form == FitForm::quintic32 ? 5 : 3;
  }
};

/// Where the pieces lie.
struct PieceGrid {
  double outer;
  double spacing;
  bool on_own_knots = false;

  double radius(int piece, double u) const { return outer - (piece - 0.5 + u) * spacing; }
};

struct FittedPiece {
  std::array<Quintic, 3> curves{};
  double worst_force_error = 0;
  /// Its share of the variance of an atom's force.
  double variance = 0;
};

/// The slope is the curve's projected on Legendre polynomials: the least-squares force, whose
/// integral also meets the curve at both ends.
FittedPiece fit_piece(const RadialCurves& curves, std::size_t degree, PieceGrid grid, int piece) {
  const auto radius = [&](double u) { return grid.radius(piece, u); };
  const double spacing = grid.spacing;
  FittedPiece fitted;
  for (std::size_t curve = 0; curve < 3; ++curve) {
    std::array<double, kGaussPoints.size()> slopes{};
    for (std::size_t point = 0; point < slopes.size(); ++point) {
      slopes[point] = -spacing * curves(curve, radius(kGaussPoints[point])).slope;
    }
    const double outer_value = curves(curve, radius(-0.5)).value;
    Quintic slope = {curves(curve, radius(0.5)).value - outer_value};
    // The last step before a cutoff may have a slope and yet one value throughout.
    if (grid.on_own_knots) {
      slope[0] = std::inner_product(slopes.begin(), slopes.end(), kGaussWeights.begin(), 0.0);
    }
    for (std::size_t order = 1; order < degree; ++order) {
      double amount = 0;
      for (std::size_t point = 0; point < slopes.size(); ++point) {
        amount += static_cast<double>(2 * order + 1) * kGaussWeights[point] * slopes[point] *
                  horner(kLegendre[order], kGaussPoints[point]);
      }
      for (std::size_t power = 0; power <= order; ++power) {
        slope[power] += amount * kLegendre[order][power];
      }
    }
    Quintic& value = fitted.curves[curve];
    for (std::size_t power = 1; power <= degree; ++power) {
      value[power] = slope[power - 1] / static_cast<double>(power);
    }
    value[0] = outer_value - horner(value, -0.5);

    for (std::size_t point = 0; point < slopes.size(); ++point) {
      const double u = kGaussPoints[point];
      const double error = (horner(slope, u) - slopes[point]) / spacing * curves.importance(curve);
      fitted.worst_force_error = std::max(fitted.worst_force_error, std::abs(error));
      fitted.variance +=
          error * error * kGaussWeights[point] * spacing * curves.neighbours_per_A(radius(u));
    }
  }
  return fitted;
}

/// Of the pieces outside the wall.
double typical_force_error(const RadialCurves& curves, FitShape shape, double spacing) {
  double variance = 0;
  for (int piece = 1; piece < shape.pieces; ++piece) {
    variance += fit_piece(curves, shape.degree(), {curves.cutoff(), spacing}, piece).variance;
    if (curves.cutoff() - piece * spacing <= curves.rare_approach()) break;
  }
  return std::sqrt(variance);
}

/// Many potentials are splines with evenly spaced knots, and pieces that end on those knots are
/// exact. A scan finds such a spacing.
std::optional<double> choose_spacing(const RadialCurves& curves, FitShape shape, double tolerance) {
  constexpr int kMostPiecesToScan = 32;
  constexpr int kTrials = 24;
  const double narrowest = (curves.cutoff() - curves.rare_approach()) / (shape.pieces - 1);
  if (!(narrowest > 0)) return std::nullopt;
  double best = narrowest;
  double least_error = typical_force_error(curves, shape, best);
  if (least_error > tolerance && shape.pieces <= kMostPiecesToScan) {
    double centre = 1.35 * narrowest;
    for (const double span : {0.35, 0.02, 0.001}) {
      for (int trial = -kTrials; trial <= kTrials; ++trial) {
        const double spacing = std::max(centre + span * narrowest * trial / kTrials, narrowest);
        const double error = typical_force_error(curves, shape, spacing);
        if (error < least_error) {
          least_error = error;
          best = spacing;
        }
      }
      centre = best;
    }
  }
  return least_error <= tolerance ? std::optional(best) : std::nullopt;
}

/// Inside the wall, the fit holds for as long as its error stays under `wall_tolerance`.
PairFit make_fit(const RadialCurves& curves, FitShape shape, PieceGrid grid,
                 double wall_tolerance) {
  const bool is_table = shape.form == FitForm::table;
  const int pieces = is_table ? static_cast<int>(grid.outer / grid.spacing) + 3 : shape.pieces;
  const std::size_t powers = shape.degree() + 1;
  PairFit fit{.form = shape.form,
              .cutoff_A = curves.cutoff(),
              .outer_A = grid.outer,
              .spacing_A = grid.spacing};
  const std::array stores = {&fit.pair, &fit.density_at_a, &fit.density_at_b};
  for (std::vector<float>* store : stores) store->resize(pieces * powers);

  fit.inner_A = curves.rare_approach();
  bool holds = true;
  for (int piece = 1; piece < pieces; ++piece) {
    const FittedPiece fitted = fit_piece(curves, shape.degree(), grid, piece);
    for (std::size_t curve = 0; curve < 3; ++curve) {
      for (std::size_t power = 0; power < powers; ++power) {
        const std::size_t index = is_table ? piece * powers + power : power * pieces + piece;
        (*stores[curve])[index] = static_cast<float>(fitted.curves[curve][power]);
      }
    }
    const double inner_end = std::max(grid.radius(piece, 0.5), kClosestApproach_A);
    if (inner_end >= curves.rare_approach()) continue;
    holds = holds && fitted.worst_force_error <= wall_tolerance;
    if (holds) fit.inner_A = inner_end;
  }
  // Rounding must not carry a pair at the very end into a piece that does not exist.
  if (!is_table) fit.inner_A += 1e-3;
  if (curves.densities_agree()) fit.density_at_b = {};
  return fit;
}

PairFit fit_on_knots(const RadialCurves& curves, double knot_spacing) {
  const double spacing = std::max(knot_spacing, curves.cutoff() / kMostPieces);
  const double pieces = std::ceil(curves.cutoff() / spacing - 1e-3);
  return make_fit(curves, {FitForm::table, static_cast<int>(pieces) + 1},
                  {pieces * spacing, spacing, true}, HUGE_VAL);
}

PairFit fit_pair(const RadialCurves& curves, int level, int register_forms) {
  // From the cheapest to the dearest.
  constexpr std::array<FitShape, 8> kShapes = {{{FitForm::cubic16, 16},
                                                {FitForm::quintic16, 16},
                                                {FitForm::quintic32, 32},
                                                {FitForm::table, 16},
                                                {FitForm::table, 64},
                                                {FitForm::table, 128},
                                                {FitForm::table, 256},
                                                {FitForm::table, 512}}};
  if (level < kFinestFit) {
    const double tolerance = kFitTolerances_eV_per_A[level];
    for (const FitShape shape : kShapes) {
      if (shape.form != FitForm::table && static_cast<int>(shape.form) >= register_forms) continue;
      if (const auto spacing = choose_spacing(curves, shape, tolerance)) {
        return make_fit(curves, shape, {curves.cutoff(), *spacing}, 20 * tolerance);
      }
    }
  }
  return fit_on_knots(curves, curves.knot_spacing());
}

}  // namespace

PotentialFit fit_potential(const Potential& potential, int level, int register_forms) {
  PotentialFit fits;
  for (std::size_t a = 0; a < potential.species(); ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      fits.push_back(fit_pair(RadialCurves(potential, a, b), level, register_forms));
    }
  }
  return fits;
}

GridFits fit_on_one_grid(const Potential& potential) {
  constexpr double kWallTolerance_eV_per_A = 5e-3;
  const auto survey = [&](double least_cutoff) {
    std::vector<RadialCurves> pairs;
    for (std::size_t a = 0; a < potential.species(); ++a) {
      for (std::size_t b = 0; b <= a; ++b) pairs.emplace_back(potential, a, b, least_cutoff);
    }
    return pairs;
  };
  double cutoff = 0, knot_spacing = HUGE_VAL;
  for (const RadialCurves& curves : survey(0)) {
    cutoff = std::max(cutoff, curves.cutoff());
    knot_spacing = std::min(knot_spacing, curves.knot_spacing());
  }
  const std::vector<RadialCurves> pairs = survey(cutoff);

  GridFits fits;
  for (const RadialCurves& curves : pairs) fits.exact.push_back(fit_on_knots(curves, knot_spacing));
  for (const int pieces : {128, 192, 256, 320, 400, 512}) {
    const FitShape shape{FitForm::table, pieces + 1};
    const auto is_accurate = [&](const RadialCurves& curves) {
      return typical_force_error(curves, shape, cutoff / pieces) <= kSmallGridError_eV_per_A;
    };
    if (!std::all_of(pairs.begin(), pairs.end(), is_accurate)) continue;
    for (const RadialCurves& curves : pairs) {
      fits.small.push_back(
          make_fit(curves, shape, {cutoff, cutoff / pieces}, kWallTolerance_eV_per_A));
    }
    return fits;
  }
  fits.small = fits.exact;
  return fits;
}

}  // namespace glassforge::md
