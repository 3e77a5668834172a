#include "glassforge/analysis/curve/elastic.hpp"

#include <algorithm>
#include <cmath>

namespace glassforge::analysis {
namespace {

constexpr std::size_t kKneePoints = 90;
constexpr std::size_t kFewestKneePoints = 8;
/// The knee is fitted until the curve has left the line by this many times the noise of 40 rows:
/// the more noise, the more of the bend is needed to tell where it began.
constexpr double kSagOverNoise = 11;
/// Without noise, it is fitted until the curve is this share below the line.
constexpr double kLeastSag = 0.03;
constexpr double kSureEnough = 0.9;
/// Under noise above this share of the peak, a whole rounded rise passes for a line with half the
/// modulus, unless the fit knows that a glass has bent by the next strain.
constexpr double kHeavyNoise = 0.02;
constexpr double kLongestStraight = 0.04;

struct SteepPart {
  learn::Line line;
  std::size_t first = 0;
  std::size_t end = 0;
  double noise = 0;
};

std::size_t rows_until(const std::vector<double>& level, double stress) {
  const auto reached =
      std::find_if(level.begin(), level.end(), [&](double y) { return y >= stress; });
  return std::min<std::size_t>(reached - level.begin() + 1, level.size());
}

// A first estimate of the effective noise, from how means of neighbouring rows scatter. The whole
// record tells it best, unless serrations follow the rise.
double slow_noise(const Loading& loading, std::size_t rising_rows) {
  const auto of_blocks = [](std::span<const double> values, std::size_t most) {
    const std::vector<double> blocks = block_means(values, most);
    return row_to_row_noise(blocks) * std::sqrt(static_cast<double>(values.size()) / blocks.size());
  };
  const std::span<const double> stress = loading.points.y;
  return std::max(0.6 * loading.noise_GPa,
                  std::min(of_blocks(stress, 120), 1.5 * of_blocks(stress.first(rising_rows), 24)));
}

// The steepest stretch that the noise cannot explain, at three scales, since the elastic range may
// be most of the rise or very little of it.
std::optional<SteepPart> find_steep_part(const Loading& loading) {
  const CurvePoints& points = loading.points;
  const std::vector<double> level =
      moving_mean(points.y, std::min<std::size_t>(points.size() / 50, 3));
  const std::size_t rising_rows = rows_until(level, 0.85 * loading.peak_GPa);
  const double row_noise = slow_noise(loading, rising_rows);
  // Among many short stretches of a noisy curve, one is always steep.
  const double fewest_rows =
      std::min(300 * loading.noise_GPa / loading.peak_GPa, rising_rows / 2.0);
  const double least_rise = std::clamp(8 * std::min(row_noise, 4 * loading.noise_GPa),
                                       0.08 * loading.peak_GPa, 0.4 * loading.peak_GPa);
  std::optional<SteepPart> best;
  double best_slope = 0;
  for (const double share : {0.3, 0.55, 0.85}) {
    const std::size_t rows = rows_until(level, share * loading.peak_GPa);
    const CurvePoints blocks = points.averaged(0, rows, 48);
    const double noise =
        std::max({std::max(row_noise, loading.noise_GPa) * std::sqrt(1.0 * blocks.size() / rows),
                  0.5 * row_to_row_noise(blocks.y), 1e-3 * loading.peak_GPa});
    const std::size_t fewest = std::max(3.0, fewest_rows * blocks.size() / rows);
    for (std::size_t first = 0;
         first + 3 <= blocks.size() && blocks.y[first] < 0.5 * loading.peak_GPa + blocks.y[0];
         ++first) {
      for (std::size_t count = fewest; first + count <= blocks.size(); ++count) {
        const learn::Line line = learn::fit_line(std::span(blocks.x).subspan(first, count),
                                                 std::span(blocks.y).subspan(first, count));
        const double rise = line.slope * (blocks.x[first + count - 1] - blocks.x[first]);
        const double sure_slope = line.slope - 5 * noise / std::sqrt(line.x_squares);
        if (!(sure_slope > best_slope) || rise < least_rise) continue;
        best_slope = sure_slope;
        best = {line, first * rows / blocks.size(), (first + count) * rows / blocks.size(),
                row_noise};
      }
    }
  }
  return best;
}

template <typename Value>
std::vector<double> of_each_draw(const KneeFit& fit, Value value) {
  std::vector<double> values;
  values.reserve(fit.draws.size());
  for (const Knee& knee : fit.draws) values.push_back(value(knee));
  return values;
}

learn::Line mean_line(const KneeFit& fit) {
  learn::Line line = fit.draws.front().line;
  line.slope = learn::mean(of_each_draw(fit, [](const Knee& knee) { return knee.line.slope; }));
  line.y_mean = learn::mean(of_each_draw(fit, [](const Knee& knee) { return knee.line.y_mean; }));
  return line;
}

// Where `holds` stops being true, between an x where it is and one where it is not.
template <typename Condition>
double bisect_strain(double low, double high, Condition holds) {
  for (int halving = 0; halving < 16; ++halving) {
    const double middle = 0.5 * (low + high);
    (holds(middle) ? low : high) = middle;
  }
  return 0.5 * (low + high);
}

class ElasticFitter {
 public:
  ElasticFitter(const Loading& loading, double offset, const SteepPart& steep)
      : points_(loading.points),
        offset_(offset),
        row_noise_(loading.noise_GPa),
        noise_(steep.noise),
        heavy_noise_(steep.noise > kHeavyNoise * loading.peak_GPa),
        steep_(steep),
        line_(steep.line),
        end_(std::min(points_.size(), steep.end + (steep.end - steep.first) / 2)) {
    for (int pass = 0; pass < 3; ++pass) {
      smooth_and_find_end();
      // Slack that took up much of the rise is more likely a run of noise.
      if (pass < 2)
        first_ =
            std::min(find_end_of_slack(), rows_until(smooth_.y, 0.4 * smooth_.y[end_ - 1]) - 1);
      fit();
    }
  }

  const KneeFit& knee() const { return knee_; }
  double noise() const { return noise_; }
  std::size_t first() const { return first_; }

  std::size_t end_of_straight_part() const {
    const double from = points_.x[first_];
    const double to = points_.x[end_ - 1];
    const double straight_to = learn::median(of_each_draw(knee_, [&](const Knee& knee) {
      return bisect_strain(std::lerp(from, to, 0.35), to,
                           [&](double x) { return knee.below_line(x) < 0.01 * knee.line.at(x); });
    }));
    return std::min(end_, std::max(first_ + 3, points_.row_reaching(straight_to, first_)));
  }

  /// The stress at which each draw of the curve meets the offset of the same draw of `lines`.
  std::vector<double> yield_stresses(const KneeFit& lines) const {
    std::vector<double> stresses;
    const double last_x = points_.x[end_ - 1];
    const bool fitted = end_ - first_ >= kFewestKneePoints;
    for (std::size_t draw = 0; draw < lines.draws.size(); ++draw) {
      const Knee& knee = knee_.draws[draw];
      const auto offset_line = [&](double x) { return lines.draws[draw].line.at(x - offset_); };
      const auto above = [&](double x) {
        return knee.line.at(x) - knee.below_line(x) > offset_line(x);
      };
      if (fitted && !above(last_x)) {
        stresses.push_back(offset_line(bisect_strain(points_.x[first_], last_x, above)));
        continue;
      }
      const std::size_t stride = half_width_ / 2 + 1;
      double previous_x = smooth_.x[end_ - 1];
      double previous_y = smooth_.y[end_ - 1];
      for (std::size_t row = end_; row < smooth_.size(); row += stride) {
        const double before = std::max(previous_y - offset_line(previous_x), 0.0);
        const double after = smooth_.y[row] - offset_line(smooth_.x[row]);
        if (after < 0) {
          stresses.push_back(std::lerp(previous_y, smooth_.y[row], before / (before - after)));
          break;
        }
        previous_x = smooth_.x[row];
        previous_y = smooth_.y[row];
      }
    }
    return stresses;
  }

  /// What the draws leave out when the yield point lies on the smoothed curve.
  double smoothing_error(double yield_stress) const {
    const bool past_knee = yield_stress / line_.slope + offset_ >
                           points_.x[end_ - 1] - (line_.x_mean - line_.y_mean / line_.slope);
    return past_knee ? noise_ / std::sqrt(2.0 * half_width_ + 1) : 0;
  }

 private:
  double sag_limit(double x) const {
    const double least = std::min(kLeastSag * std::abs(line_.at(x)), 0.5 * offset_ * line_.slope);
    // A poor fit looks like noise, and must not widen its own window without bound.
    const double noise = std::min(noise_, 1.5 * steep_.noise);
    return std::max(
        least, kSagOverNoise * noise * std::sqrt(40.0 / std::max<std::size_t>(end_ - first_, 40)));
  }

  double sag_at(const CurvePoints& curve, std::size_t row) const {
    return line_.at(curve.x[row]) - curve.y[row];
  }

  void smooth_and_find_end() {
    const bool noisy = row_noise_ > 1e-4 * std::abs(points_.y[end_ - 1]);
    half_width_ = noisy ? (end_ - first_) / 40 : 0;
    smooth_ = {moving_mean(points_.x, half_width_), moving_mean(points_.y, half_width_)};
    const std::size_t least_end = std::max(first_ + 3, (steep_.first + steep_.end) / 2);
    std::size_t end = std::min(least_end, points_.size());
    // Past the peak, the curve says nothing more of its knee.
    double highest = 0;
    for (; end < points_.size() && sag_at(smooth_, end) < sag_limit(smooth_.x[end]); ++end) {
      highest = std::max(highest, smooth_.y[end]);
      if (smooth_.y[end] < highest - 5 * noise_ - 0.01 * highest) break;
    }
    while (end > least_end &&
           sag_at(points_, end - 1) > sag_limit(points_.x[end - 1]) + 4 * row_noise_)
      --end;
    end_ = end;
  }

  // Seen from the other side, a slack start is one more knee.
  std::size_t find_end_of_slack() const {
    const std::size_t top = std::min(steep_.end, end_);
    std::size_t bottom = std::min(steep_.first, top);
    while (bottom > 0 && -sag_at(smooth_, bottom - 1) < sag_limit(smooth_.x[top - 1])) --bottom;
    if (top - bottom < kFewestKneePoints) return bottom > 0 ? steep_.first : 0;
    CurvePoints mirrored = points_.averaged(bottom, top, kKneePoints);
    for (double& x : mirrored.x) x = -x;
    for (double& y : mirrored.y) y = -y;
    const double least_noise =
        std::max(std::max(row_noise_, noise_) * std::sqrt(1.0 * mirrored.size() / (top - bottom)),
                 1e-3 * std::abs(points_.y[top - 1]));
    const KneeFit slack = fit_knee(mirrored, {line_.slope, bottom > 0 ? 0.01 : 0.9, least_noise});
    if (slack.chance_straight > 0.5) return bottom;
    // It ends where it moves the curve by less than a fraction of the noise.
    const double slack_to = -learn::median(of_each_draw(slack, [&](const Knee& knee) {
      return bisect_strain(mirrored.x.back(), mirrored.x.front(),
                           [&](double x) { return knee.below_line(x) < 0.2 * slack.noise; });
    }));
    return std::min(points_.row_reaching(slack_to, bottom), (steep_.first + top) / 2);
  }

  void fit() {
    const CurvePoints blocks = points_.averaged(first_, end_, kKneePoints);
    const double rows_in_block = static_cast<double>(end_ - first_) / blocks.size();
    const double least_noise =
        std::max(0.75 * steep_.noise / std::sqrt(rows_in_block), 1e-6 * std::abs(blocks.y.back()));
    KneePrior prior{line_.slope, 0.3, least_noise};
    if (heavy_noise_) prior.longest_straight = kLongestStraight;
    knee_ = blocks.size() < kFewestKneePoints ? fit_few_rows() : fit_knee(blocks, prior);
    line_ = mean_line(knee_);
    noise_ = std::max(0.75 * steep_.noise, knee_.noise * std::sqrt(rows_in_block));
  }

  KneeFit fit_few_rows() const {
    std::size_t end = end_;
    while (end > first_ + 3 &&
           sag_at(points_, end - 1) > 0.01 * points_.y[end - 1] + 2 * row_noise_)
      --end;
    return fit_straight(points_.averaged(first_, end, kKneePoints));
  }

  const CurvePoints& points_;
  double offset_;
  double row_noise_;
  double noise_;  ///< Effective.
  bool heavy_noise_;
  SteepPart steep_;
  learn::Line line_;
  /// The rows to which the knee is fitted.
  std::size_t first_ = 0;
  std::size_t end_;
  std::size_t half_width_ = 0;
  CurvePoints smooth_;
  KneeFit knee_;
};

}  // namespace

std::optional<ElasticFit> fit_elastic(const Loading& loading, double offset,
                                      std::optional<StrainRange> window) {
  const CurvePoints& points = loading.points;
  ElasticFit fit;
  KneeFit lines;
  std::optional<SteepPart> steep = find_steep_part(loading);
  if (window) {
    constexpr double kRounding = 1e-9;
    fit.first = points.row_reaching(window->from - kRounding);
    fit.end = points.row_reaching(window->to + kRounding, fit.first);
    if (fit.end < fit.first + 3) return {};
    lines = fit_straight(points.averaged(fit.first, fit.end, points.size()));
    if (!(mean_line(lines).slope > 0)) return {};
    if (!steep) steep = {mean_line(lines), fit.first, fit.end, loading.noise_GPa};
  }
  if (!steep) return {};
  const ElasticFitter fitter(loading, offset, *steep);
  if (!window) {
    lines = fitter.knee();
    fit.first = fitter.first();
    fit.end = fitter.end_of_straight_part();
  }
  fit.line = mean_line(lines);
  if (!(fit.line.slope > 0)) return {};
  fit.slope_error = learn::standard_deviation(
      of_each_draw(lines, [](const Knee& knee) { return knee.line.slope; }));
  fit.noise_GPa = fitter.noise();
  const std::vector<double> yields = fitter.yield_stresses(lines);
  fit.chance_yielded = static_cast<double>(yields.size()) / lines.draws.size();
  if (fit.chance_yielded >= kSureEnough) {
    const double yield = learn::median(yields);
    const double spread =
        std::hypot(learn::standard_deviation(yields), learn::mean(yields) - yield);
    fit.yield_strength_GPa = {yield, std::hypot(spread, fitter.smoothing_error(yield))};
  }
  return fit;
}

}  // namespace glassforge::analysis
