#include "glassforge/analysis/curve/knee.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "glassforge/core/context.hpp"
#include "glassforge/core/random.hpp"

namespace glassforge::analysis {
namespace {

constexpr std::size_t kKneeDraws = 512;
constexpr int kBendStarts = 32;
/// As shares of the points' range of x.
constexpr double kBendWidths[] = {0.08, 0.16, 0.3, 0.5, 0.8, 1.4, 3};
/// Past yield, a metal has lost about all of its slope.
constexpr double kSlopeLostMean = 0.95;
constexpr double kSlopeLostSpread = 0.33;

// With the line taken out of both the points and the sag, one coefficient is left to fit.
struct BendCandidate {
  Bend bend;
  double prior = 0;
  learn::Line sag_line;
  double sag_squares = 0;
  double sag_times_residual = 0;
  double slope_lost = 0;
  double slope_lost_error = 0;
  double log_weight = 0;
};

std::vector<BendCandidate> list_bends(const CurvePoints& points, double chance_straight) {
  const double low = *std::min_element(points.x.begin(), points.x.end());
  const double range = *std::max_element(points.x.begin(), points.x.end()) - low;
  std::vector<BendCandidate> bends;
  const auto add = [&](double start, double width, bool gentle, double prior) {
    bends.push_back({.bend = {low + start * range, width * range, gentle}, .prior = prior});
  };
  for (int step = 0; step < kBendStarts; ++step) {
    const double start = static_cast<double>(step) / kBendStarts;
    // A straight part that is shorter than this is one that nobody would draw.
    const double room = std::min(1.0, 0.02 + start / 0.3);
    for (const double half : {0.0, 0.5}) add(start + half / kBendStarts, 0, false, 2 * room * room);
    for (const double width : kBendWidths) {
      add(start, width, false, 0.5 * room);
      add(start, width, true, step == 0 ? 7 : 0.5);
    }
  }
  double total = 0;
  for (const BendCandidate& candidate : bends) total += candidate.prior;
  add(100, 0, false, total * chance_straight / (1 - chance_straight));
  return bends;
}

void doubt_long_straights(std::vector<BendCandidate>& bends, const CurvePoints& points,
                          double longest) {
  constexpr double kLeastBentShare = 0.1;
  constexpr double kDoubt = 1e-3;
  const double x = points.x.front() + longest;
  if (x >= points.x.back()) return;
  for (BendCandidate& candidate : bends) {
    if (candidate.bend.sag(x) < kLeastBentShare * longest) candidate.prior *= kDoubt;
  }
}

void weigh(std::vector<BendCandidate>& bends, const KneePrior& prior, double noise) {
  const double prior_mean = kSlopeLostMean * prior.slope;
  const double prior_precision = 1 / std::pow(kSlopeLostSpread * prior.slope, 2);
  for (BendCandidate& candidate : bends) {
    const double precision = prior_precision + candidate.sag_squares / (noise * noise);
    candidate.slope_lost =
        (prior_precision * prior_mean - candidate.sag_times_residual / (noise * noise)) / precision;
    candidate.slope_lost_error = 1 / std::sqrt(precision);
    candidate.log_weight = std::log(candidate.prior * candidate.slope_lost_error) +
                           0.5 * precision * candidate.slope_lost * candidate.slope_lost;
  }
}

const BendCandidate& likeliest(const std::vector<BendCandidate>& bends) {
  return *std::max_element(bends.begin(), bends.end(), [](const auto& a, const auto& b) {
    return a.log_weight < b.log_weight;
  });
}

Knee knee_of(learn::Line line, const BendCandidate& candidate, double slope_lost) {
  line.slope += slope_lost * candidate.sag_line.slope;
  line.y_mean += slope_lost * candidate.sag_line.y_mean;
  return {line, candidate.bend, slope_lost};
}

// Draws come in mirrored pairs, so that their mean is exact. The seed is fixed: they are a rule of
// integration, and the same curve must give the same answer.
void add_draws(KneeFit& fit, const learn::Line& line, std::size_t points,
               const BendCandidate& candidate) {
  Random random(kDefaultSeed, "knee", fit.draws.size());
  const double slope = random.normal() * fit.noise / std::sqrt(line.x_squares);
  const double height = random.normal() * fit.noise / std::sqrt(points);
  const double lost = random.normal() * candidate.slope_lost_error;
  for (const double sign : {1.0, -1.0}) {
    Knee knee = knee_of(line, candidate, candidate.slope_lost + sign * lost);
    knee.line.slope += sign * slope;
    knee.line.y_mean += sign * height;
    fit.draws.push_back(knee);
  }
}

}  // namespace

double Bend::sag(double x) const {
  const double past = x - start;
  if (past <= 0 || width == 0) return std::max(past, 0.0);
  const double decay = std::exp((gentle ? -2 : -1) * past / width);
  return past - width * (gentle ? (1 - decay) / (1 + decay) : 1 - decay);
}

KneeFit fit_knee(const CurvePoints& points, const KneePrior& prior) {
  const learn::Line line = learn::fit_line(points.x, points.y);
  std::vector<BendCandidate> bends = list_bends(points, prior.chance_straight);
  if (prior.longest_straight) doubt_long_straights(bends, points, *prior.longest_straight);
  std::vector<double> values(points.size());
  for (BendCandidate& candidate : bends) {
    for (std::size_t row = 0; row < points.size(); ++row)
      values[row] = candidate.bend.sag(points.x[row]);
    candidate.sag_line = learn::fit_line(points.x, values);
    for (std::size_t row = 0; row < points.size(); ++row) {
      const double sag = values[row] - candidate.sag_line.at(points.x[row]);
      candidate.sag_squares += sag * sag;
      candidate.sag_times_residual += sag * (points.y[row] - line.at(points.x[row]));
    }
  }

  KneeFit fit{.noise = std::max(row_to_row_noise(points.y), prior.least_noise)};
  for (int round = 0; round < 2; ++round) {
    weigh(bends, prior, fit.noise);
    const BendCandidate& best = likeliest(bends);
    const Knee knee = knee_of(line, best, best.slope_lost);
    for (std::size_t row = 0; row < points.size(); ++row) {
      values[row] = points.y[row] - knee.line.at(points.x[row]) + knee.below_line(points.x[row]);
    }
    fit.noise = std::max(effective_noise(values, 4), prior.least_noise);
  }
  weigh(bends, prior, fit.noise);

  const double top = likeliest(bends).log_weight;
  std::vector<double> cumulative;
  cumulative.reserve(bends.size());
  double total = 0;
  for (const BendCandidate& candidate : bends)
    cumulative.push_back(total += std::exp(candidate.log_weight - top));
  fit.chance_straight = std::exp(bends.back().log_weight - top) / total;
  while (fit.draws.size() < kKneeDraws) {
    const auto chosen = std::lower_bound(cumulative.begin(), cumulative.end(),
                                         total * (fit.draws.size() + 1) / kKneeDraws);
    add_draws(fit, line, points.size(),
              bends[std::min<std::size_t>(chosen - cumulative.begin(), bends.size() - 1)]);
  }
  return fit;
}

KneeFit fit_straight(const CurvePoints& points) {
  KneeFit fit{.noise = effective_noise_about_line(points), .chance_straight = 1};
  const learn::Line line = learn::fit_line(points.x, points.y);
  while (fit.draws.size() < kKneeDraws) add_draws(fit, line, points.size(), {});
  return fit;
}

}  // namespace glassforge::analysis
