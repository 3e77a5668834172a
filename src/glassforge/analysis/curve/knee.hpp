#pragma once

#include <optional>
#include <vector>

#include "glassforge/analysis/curve/signal.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::analysis {

/// How a curve leaves its straight part: from `start` on, its slope falls over about `width`.
struct Bend {
  double start = 0;
  double width = 0;
  /// The slope begins to fall slowly (tanh) or at once (exponential).
  bool gentle = false;

  /// How far the curve lies below the line, for each unit of slope lost in the end.
  double sag(double x) const;
};

struct Knee {
  learn::Line line;
  Bend bend;
  double slope_lost = 0;

  double below_line(double x) const { return slope_lost * bend.sag(x); }
};

struct KneeFit {
  /// Equally likely given the points: a sample of the posterior over all bends.
  std::vector<Knee> draws;
  /// Effective, for one of the points.
  double noise = 0;
  double chance_straight = 0;
};

struct KneePrior {
  double slope = 0;
  double chance_straight = 0;
  double least_noise = 0;
  /// In x. Points that clearly stay straight for longer overrule it.
  std::optional<double> longest_straight;
};

/// Averaging over all the bends that the points allow uses the whole rise of the curve, and gives
/// errors that include not knowing where the straight part ends.
KneeFit fit_knee(const CurvePoints& points, const KneePrior& prior);

/// Draws of the plain least-squares line.
KneeFit fit_straight(const CurvePoints& points);

}  // namespace glassforge::analysis
