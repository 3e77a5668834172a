#include "glassforge/analysis/curve/curve.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/analysis/curve/elastic.hpp"
#include "glassforge/core/error.hpp"

namespace glassforge::analysis {
namespace {

constexpr std::size_t kDrawnPoints = 2000;
constexpr std::size_t kSmoothedPoints = 1000;
/// A record may stop this share short of a limit, as one that ends at 0.2 does once its zero is
/// moved.
constexpr double kAllowedShortfall = 0.04;
/// A glass strained further has flowed, even if noise hides where it began to.
constexpr double kMostElasticStrain = 0.08;

// With a slack start, the stress before the specimen takes load is the sensor's zero.
std::optional<double> stress_while_slack(const Loading& loading, const ElasticFit& elastic) {
  const CurvePoints& points = loading.points;
  const double takes_load = elastic.zero_strain() + points.y.front() / elastic.line.slope;
  const std::size_t rows =
      std::min(points.row_reaching(std::lerp(points.x.front(), takes_load, 0.6)), elastic.first);
  if (rows < 4) return {};
  const learn::Line slack =
      learn::fit_line(std::span(points.x).first(rows), std::span(points.y).first(rows));
  const double travel = points.x[rows - 1] - points.x.front();
  const double level = std::abs(slack.y_mean);
  const bool flat = std::abs(slack.slope) * travel < 0.3 * level + 3 * loading.noise_GPa;
  const bool long_enough =
      travel * elastic.line.slope > 0.03 * loading.peak_GPa + 3 * loading.noise_GPa;
  const bool offset =
      level > 4 * elastic.noise_GPa / std::sqrt(rows) && level > 1e-3 * loading.peak_GPa;
  if (!flat || !long_enough || !offset || level > 0.15 * loading.peak_GPa) return {};
  return slack.y_mean;
}

class CurveAnalysis {
 public:
  CurveAnalysis(Loading loading, const CurveOptions& options, CurveResult& result)
      : loading_(std::move(loading)), points_(loading_.points), options_(options), result_(result) {
    result_.compression = loading_.compression;
    result_.notes = loading_.notes;
    loading_.fractured |= options.ends_at_fracture;
    if (std::optional<StrainRange>& window = options_.fit_window; window && window->to <= 0)
      window = {-window->to, -window->from};
    elastic_ = fit_elastic(loading_, options_.offset, options_.fit_window);
    if (elastic_) zero_the_stress();
    if (elastic_ && options_.known_modulus_GPa) remove_machine_give(*options_.known_modulus_GPa);
    zero_ = find_zero();
    reach_ = *std::max_element(points_.x.begin(), points_.x.end()) - zero_;
    noise_ = elastic_ ? elastic_->noise_GPa : loading_.noise_GPa;
  }

  void measure_all() {
    measure_elastic();
    measure_strengths();
    measure_flow();
    measure_toughness();
    CurvePoints drawn = points_.averaged(0, points_.size(), kDrawnPoints);
    result_.drawing.strain = std::move(drawn.x);
    result_.drawing.stress_GPa = std::move(drawn.y);
  }

 private:
  template <typename... Args>
  void note(fmt::format_string<Args...> text, Args&&... args) {
    result_.notes.push_back(fmt::format(text, std::forward<Args>(args)...));
  }

  bool strain_is_complete() const { return loading_.later_stress_GPa.size() <= 2; }
  bool broke_within_record() const { return loading_.fractured && strain_is_complete(); }

  std::string how_it_ends() const {
    return fmt::format("{} at strain {:.3g}",
                       broke_within_record()  ? "it broke"
                       : strain_is_complete() ? "the curve stops"
                                              : "the strain's record stops",
                       reach_);
  }

  // A curve that starts at its own zero, as a simulation's does, keeps it unless the line disproves
  // it.
  double find_zero() const {
    const double start = points_.x.front();
    const bool starts_at_zero = std::abs(start) <= 2 * std::abs(points_.x[1] - start);
    if (!elastic_) return starts_at_zero ? 0 : start;
    const double zero = elastic_->zero_strain();
    const bool doubtful =
        std::abs(zero) < 3 * elastic_->zero_strain_error() || zero < -kMostElasticStrain;
    return starts_at_zero && doubtful ? 0 : zero;
  }

  void zero_the_stress() {
    const auto level = stress_while_slack(loading_, *elastic_);
    if (!level) return;
    for (double& stress : points_.y) stress -= *level;
    for (double& stress : loading_.later_stress_GPa) stress -= *level;
    loading_.peak_GPa -= *level;
    elastic_->line.y_mean -= *level;
    elastic_->yield_strength_GPa.value -= *level;
    note("the stress was {:.3g} GPa while the specimen was slack; that was taken as zero", *level);
  }

  // Give in proportion to the load leaves plastic strain, and so the yield strength, as it is.
  void remove_machine_give(double modulus) {
    learn::Line& line = elastic_->line;
    const double give = 1 / line.slope - 1 / modulus;
    note(
        "the strain was corrected from a slope of {:.4g} GPa to the known modulus, which is not a "
        "measurement",
        line.slope);
    for (std::size_t row = 0; row < points_.size(); ++row) points_.x[row] -= give * points_.y[row];
    line = {.slope = modulus, .x_mean = line.x_mean - give * line.y_mean, .y_mean = line.y_mean};
    elastic_->slope_error = 0;
  }

  void measure_elastic() {
    if (!elastic_) {
      note("no modulus or yield strength: {}",
           options_.fit_window
               ? "the stress does not rise over three or more rows of the fit window"
               : "no straight rise stands out; give one with --fit-window");
      return;
    }
    const Measured modulus = {elastic_->line.slope,
                              options_.known_modulus_GPa ? kMissing : elastic_->slope_error};
    const Measured yield = elastic_->yield_strength_GPa;
    result_.youngs_modulus_GPa = modulus;
    result_.yield_strength_GPa = yield;
    result_.fit_window = options_.fit_window.value_or(
        StrainRange{points_.x[elastic_->first], points_.x[elastic_->end - 1]});
    result_.drawing.slope_GPa = modulus.value;
    result_.drawing.zero_strain = elastic_->zero_strain();
    result_.drawing.yield_strain =
        elastic_->zero_strain() + options_.offset + yield.value / modulus.value;
    const double resilience = yield.value * yield.value / (2 * modulus.value);
    result_.resilience_GJ_m3 = {resilience,
                                resilience * std::hypot(2 * yield.error / yield.value,
                                                        elastic_->slope_error / modulus.value)};
    if (!yield.known()) {
      note("no yield strength or resilience: {}, {} {:g}% offset", how_it_ends(),
           elastic_->chance_yielded < 0.1 ? "before the"
                                          : "too near to tell from noise whether it reached the",
           100 * options_.offset);
    }
    measure_poisson_ratio();
  }

  void measure_poisson_ratio() {
    CurvePoints sides;
    for (std::size_t row = elastic_->first;
         row < std::min(elastic_->end, loading_.lateral_strain.size()); ++row) {
      if (std::isnan(loading_.lateral_strain[row])) continue;
      sides.x.push_back(points_.x[row]);
      sides.y.push_back(loading_.lateral_strain[row]);
    }
    if (sides.size() < 3) {
      note("no Poisson's ratio: there is no lateral strain");
      return;
    }
    const learn::Line line = learn::fit_line(sides.x, sides.y);
    result_.poisson_ratio = {-line.slope,
                             effective_noise_about_line(sides) / std::sqrt(line.x_squares)};
  }

  void measure_strengths() {
    std::vector<double> all = points_.y;
    all.insert(all.end(), loading_.later_stress_GPa.begin(), loading_.later_stress_GPa.end());
    Smoothed smoothed{all, std::vector<double>(all.size(), 1)};
    double noise = loading_.noise_GPa;
    if (noise > 1e-3 * loading_.peak_GPa) {
      const std::vector<double> blocks = block_means(all, kSmoothedPoints);
      noise = noise_ * std::sqrt(static_cast<double>(blocks.size()) / all.size());
      const double gap = std::round(noise / row_to_row_noise(blocks) - 1);
      smoothed =
          smooth_near_peak(blocks, static_cast<std::size_t>(std::clamp(std::isnan(gap) ? 0 : gap,
                                                                       0.0, blocks.size() / 40.0)));
    }
    // Smoothing also rounds off the peak, by about as much as the noise that it leaves.
    const auto strength_at = [&](std::size_t row) {
      return Measured{smoothed.values[row], 1.35 * noise * smoothed.gains[row]};
    };
    const std::size_t last = smoothed.values.size() - 1;
    // The last values are the noisiest, and must not win by that alone.
    const auto surely = [&](std::size_t row) {
      return smoothed.values[row] - 1.5 * noise * smoothed.gains[row];
    };
    std::size_t peak = 0;
    for (std::size_t row = 0; row <= last; ++row) {
      if (surely(row) > surely(peak)) peak = row;
    }
    if (peak + last / 20 >= last) {
      while (peak < last && smoothed.values[peak + 1] > smoothed.values[peak]) ++peak;
    }
    const std::size_t peak_row = (2 * peak + 1) * all.size() / (2 * last + 2);
    const bool still_rising = !loading_.fractured && peak + last / 100 >= last;
    const bool stayed_elastic =
        elastic_ && !result_.yield_strength_GPa.known() && reach_ < kMostElasticStrain;
    if (stayed_elastic && !loading_.fractured && strain_is_complete()) {
      note(
          "no ultimate strength: the stress reached {:.4g} GPa without yield or fracture; if the "
          "specimen broke at the last row, pass --ends-at-fracture",
          smoothed.values[peak]);
      return;
    }
    result_.uts_GPa = strength_at(peak);
    if (peak_row < points_.size()) result_.drawing.uts_strain = points_.x[peak_row];
    if (still_rising)
      note(
          "the stress is highest where the curve ends, so the ultimate strength may be higher "
          "still");
    if (loading_.fractured) {
      result_.fracture_strength_GPa = strength_at(last);
      measure_plastic_strain();
    } else {
      note("no fracture strength or plastic strain: the record shows no fracture");
    }
  }

  void measure_plastic_strain() {
    if (!strain_is_complete()) note("no plastic strain: {}, before the fracture", how_it_ends());
    if (!strain_is_complete() || !elastic_) return;
    const Measured strength = result_.fracture_strength_GPa;
    const double modulus = elastic_->line.slope;
    const double step = std::abs(points_.x.back() - points_.x[points_.size() - 2]);
    const double elastic_error =
        std::hypot(strength.error,
                   (strength.value - elastic_->line.y_mean) * elastic_->slope_error / modulus) /
        modulus;
    const double plastic = points_.x.back() - elastic_->zero_strain() - strength.value / modulus;
    result_.plastic_strain = {
        std::max(plastic, 0.0),
        std::hypot(elastic_error, result_.yield_strength_GPa.known() ? step / 2 : 0)};
    result_.drawing.fracture_strain = points_.x.back();
  }

  /// The area under the rows from `first` on, between two strains counted from the zero.
  double area(std::size_t first, double from, double to) const {
    double sum = 0;
    for (std::size_t row = first + 1; row < points_.size(); ++row) {
      const double left = points_.x[row - 1] - zero_;
      const double right = points_.x[row] - zero_;
      const double low = std::clamp(left, from, to);
      const double high = std::clamp(right, from, to);
      if (low != high)
        sum += (high - low) * std::lerp(points_.y[row - 1], points_.y[row],
                                        (0.5 * (low + high) - left) / (right - left));
    }
    return sum;
  }

  void measure_flow() {
    const auto [from, wanted_to] = options_.flow_window;
    const double to = std::min(wanted_to, reach_);
    // A fifth, less what the file's rounding may have taken.
    if (to < std::lerp(from, wanted_to, 0.199)) {
      note("no flow stress or drop stress: {}, too soon for {:g} to {:g}; see --flow-window",
           how_it_ends(), from, wanted_to);
      return;
    }
    if (to < wanted_to * (1 - kAllowedShortfall))
      note("the flow stress is the mean from {:g} to {:.3g} only, since {}", from, to,
           how_it_ends());
    const std::size_t first = points_.row_reaching(zero_ + from);
    const std::size_t end = std::max(first + 1, points_.row_reaching(zero_ + to));
    const double noise =
        end - first > 3
            ? std::max(effective_noise_about_line(points_.averaged(first, end, end)), noise_)
            : noise_;
    const Measured flow = {area(0, from, to) / (to - from), noise / std::sqrt(end - first)};
    result_.flow_stress_GPa = flow;
    result_.drop_stress_GPa = {result_.uts_GPa.value - flow.value,
                               std::hypot(result_.uts_GPa.error, flow.error)};
  }

  void measure_toughness() {
    const double limit = options_.toughness_strain;
    if (!broke_within_record() && reach_ < limit * (1 - kAllowedShortfall)) {
      note("no toughness: {}, short of {:g} and of fracture; see --toughness-strain", how_it_ends(),
           limit);
      return;
    }
    // Below the first elastic row, the line stands in for a slack start or a preload.
    const std::size_t first =
        elastic_
            ? std::max(elastic_->first, std::min(points_.row_reaching(zero_), points_.size() - 1))
            : 0;
    const double start = std::clamp(points_.x[first] - zero_, 0.0, limit);
    double toughness =
        (elastic_ ? 0.5 * elastic_->line.slope * start * start : 0) + area(first, start, limit);
    const double to = broke_within_record() ? std::min(reach_, limit) : limit;
    const double last_stretch = kAllowedShortfall * reach_;
    const double end_stress =
        area(first, std::min(to, reach_) - last_stretch, std::min(to, reach_)) / last_stretch;
    toughness += std::max(to - reach_, 0.0) * end_stress;
    const double rows = std::max<std::size_t>(points_.row_reaching(zero_ + to, first) - first, 1);
    const double zero_error = elastic_ && zero_ != 0 ? elastic_->zero_strain_error() : 0;
    const double step = to / rows;
    result_.toughness_GJ_m3 = {toughness,
                               std::hypot(to * noise_ / std::sqrt(rows),
                                          end_stress * (to < limit ? step / 2 : zero_error))};
  }

  Loading loading_;
  CurvePoints& points_;
  CurveOptions options_;
  CurveResult& result_;
  std::optional<ElasticFit> elastic_;
  /// Strain counts from here.
  double zero_ = 0;
  double reach_ = 0;
  double noise_ = 0;
};

void check_curve(const Curve& curve, const CurveOptions& options) {
  const std::size_t rows = curve.strain.size();
  if (curve.stress_GPa.size() != rows ||
      (!curve.lateral_strain.empty() && curve.lateral_strain.size() != rows)) {
    refuse("{}: strain and stress differ in length", curve.name);
  }
  const auto check = [](std::string_view option, StrainRange range) {
    if (range.from >= range.to)
      refuse("--{} {:g}:{:g}: the first strain must be the smaller", option, range.from, range.to);
  };
  check("flow-window", options.flow_window);
  if (options.fit_window) check("fit-window", *options.fit_window);
}

}  // namespace

CurveResult analyse_curve(Curve curve, const CurveOptions& options) {
  check_curve(curve, options);
  CurveResult result{.options = options};
  const bool includes_machine = curve.includes_machine && !options.known_modulus_GPa;
  const bool sides_held = curve.sides_held;
  std::optional<Loading> loading = find_loading(std::move(curve));
  if (!loading) {
    result.notes.emplace_back(
        "nothing was measured: there are too few rows, or the stress does not rise with the "
        "strain");
    return result;
  }
  CurveAnalysis(std::move(*loading), options, result).measure_all();
  if (includes_machine || sides_held) {
    result.notes.push_back(
        sides_held
            ? fmt::format("no Young's modulus, Poisson's ratio or resilience: the sides were not "
                          "free, so the slope of {:.4g} GPa is a constrained modulus",
                          result.youngs_modulus_GPa.value)
            : "no modulus, resilience or toughness: crosshead travel includes the machine's own "
              "give; pass --compliance or --known-modulus");
    result.youngs_modulus_GPa = result.poisson_ratio = result.resilience_GJ_m3 = {};
  }
  if (includes_machine) result.toughness_GJ_m3 = {};
  return result;
}

}  // namespace glassforge::analysis
