#include "glassforge/alloy/design/judge.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/alloy/design/practice.hpp"
#include "glassforge/learn/joint_probability.hpp"

namespace glassforge::alloy::design {
namespace {

// The model is quicker on more alloys at once.
constexpr std::size_t kFewestPerTask = 96;
constexpr std::size_t kMostPerTask = 1536;
/// Keeps the least shortfall from rounding to none.
constexpr double kLeastFault = 1e-6;
constexpr double kTraceFraction = 0.03;
constexpr int kFreeComponents = 3;
constexpr double kPrecious_USD_kg = 2000;
/// Beside an objective, a target must be met within this. Alone, this miss costs a factor of e.
constexpr double kTargetTolerance = 0.02;
/// Probabilities change over a wider range than properties do.
constexpr double kChanceToPropertyScale = 0.2;

double fault(double excess) { return excess > 0 ? excess + kLeastFault : 0; }

double safe_log(double value) { return std::log(std::max(value, 1e-30)); }

double value_of(Measure measure, const Prediction& prediction, double success) {
  if (const auto* quantity = std::get_if<Quantity>(&measure)) return prediction[*quantity].value;
  if (measure == Measure(Chance::success)) return success;
  return measure == Measure(Chance::glass) ? prediction.p_glass : prediction.p_bulk;
}

bool is_least_diameter(const Bound& bound) {
  return bound.measure == Measure(Quantity::Dmax) && bound.lowest > 0;
}

double chance_of_diameter(double least_mm, const Prediction& prediction) {
  return prediction.p_bulk * (1 - prediction[Quantity::Dmax].probability_below(least_mm));
}

// Near zero for an alloy that has been measured, which is not worth measuring again.
double freshness(const Prediction& prediction) {
  return std::min(1.0, 2 * prediction.novelty / kEdgeNovelty);
}

}  // namespace

void Models::predict(std::span<const Composition> alloys, const Request& request,
                     std::span<Prediction> results) const {
  properties.predict(alloys, request, results);
  if (&glass == &properties) return;
  const std::vector<Prediction> chances = glass.predict(alloys, Request({}, true));
  for (std::size_t i = 0; i < alloys.size(); ++i) {
    Prediction& own = results[i];
    const Prediction& lent = chances[i];
    if (std::isnan(own.p_glass)) own.p_glass = std::fmax(lent.p_glass, own.p_bulk);
    if (std::isnan(own.p_bulk)) own.p_bulk = lent.p_bulk * (own.p_glass / lent.p_glass);
  }
}

Judge::Judge(Models models, Goals goals, Policy policy, const ElementSet& named)
    : models_(models),
      goals_(std::move(goals)),
      policy_(std::move(policy)),
      named_(named),
      needs_bulk_(goals_.mention(Quantity::Dmax) || goals_.mention(Chance::bulk)),
      limits_(goals_.bounds) {
  for (const Measure measure : goals_.measures()) {
    if (const auto* quantity = std::get_if<Quantity>(&measure)) request_.add(*quantity);
  }
  models_.properties.require(request_);
  if (policy_.explore && (request_.quantities & ~Request{Quantity::price}.quantities).none()) {
    request_.quantities |= models_.properties.abilities().quantities;
  }
  quantities_ = request_.list();
  request_.glass = true;
  if (goals_.find_bound(Chance::glass) != nullptr) policy_.least_p_glass = 0;

  std::copy_if(goals_.bounds.begin(), goals_.bounds.end(), std::back_inserter(quantity_bounds_),
               [](const Bound& bound) { return std::holds_alternative<Quantity>(bound.measure); });
  for (const Bound& row : quantity_bounds_) {
    for (const Bound& column : quantity_bounds_) {
      correlations_.push_back(
          error_correlation(std::get<Quantity>(row.measure), std::get<Quantity>(column.measure)));
    }
  }
  for (const auto& [quantity, value] : goals_.targets) {
    if (goals_.objectives.empty()) break;
    limits_.push_back({quantity, value * (1 - kTargetTolerance), value * (1 + kTargetTolerance)});
  }
}

std::size_t Judge::merit_count() const {
  return policy_.anchor ? 1 : std::max<std::size_t>(1, goals_.objectives.size());
}

std::vector<Score> Judge::score(std::size_t count,
                                const std::function<Composition(std::size_t)>& alloy,
                                const Context& context) const {
  std::vector<Score> scores(count);
  const std::size_t per_task =
      std::clamp(count / context.threads + 1, kFewestPerTask, kMostPerTask);
  parallel_for((count + per_task - 1) / per_task, context.threads, [&](std::size_t task) {
    const std::size_t first = task * per_task;
    std::vector<Composition> alloys;
    alloys.reserve(per_task);
    for (std::size_t i = first; i < std::min(count, first + per_task); ++i) {
      alloys.push_back(alloy(i));
    }
    std::vector<Prediction> predictions(alloys.size());
    models_.predict(alloys, request_, predictions);
    for (std::size_t i = 0; i < alloys.size(); ++i) {
      scores[first + i] = score(alloys[i], predictions[i]);
    }
  });
  return scores;
}

Score Judge::score(const Composition& alloy, const Prediction& prediction) const {
  const double success = p_success(prediction);
  const Doubts doubts = weigh_doubts(alloy, prediction);
  Score score{
      static_cast<float>(doubts.novelty + doubts.crystal + doubts.guessed + doubts.melting)};
  for (const Bound& bound : limits_)
    score.miss += static_cast<float>(miss(bound, prediction, success));

  score.cost = static_cast<float>(std::log1p(policy_.element_cost) * costly_elements(alloy));
  for (std::size_t k = 0; k < merit_count(); ++k) {
    const double gain = policy_.anchor ? -distance(alloy, *policy_.anchor)
                        : goals_.objectives.empty()
                            ? sole_merit(prediction, success)
                            : merit(goals_.objectives[k], prediction, success);
    score.merits[k] = static_cast<float>(gain - score.cost);
  }

  return score;
}

double Judge::p_success(const Prediction& prediction) const {
  std::array<learn::QuantileInterval, kQuantityCount> intervals;
  std::size_t count = 0;
  for (const auto& [measure, lowest, highest] : quantity_bounds_) {
    const Estimate& estimate = prediction[std::get<Quantity>(measure)];
    intervals[count++] = {estimate.probability_below(lowest), estimate.probability_below(highest)};
  }
  return (needs_bulk_ ? prediction.p_bulk : prediction.p_glass) *
         learn::joint_probability(std::span(intervals).first(count), correlations_);
}

Judge::Doubts Judge::weigh_doubts(const Composition& alloy, const Prediction& prediction) const {
  Doubts doubts{};
  if (prediction.domain() > policy_.furthest) {
    const double limit = policy_.furthest == Domain::inside ? kEdgeNovelty : kOutsideNovelty;
    doubts.novelty = std::log(prediction.novelty / limit) + kLeastFault;
  }
  doubts.crystal = fault(policy_.least_p_glass - prediction.p_glass);
  const auto is_guessed = [&](Quantity quantity) { return prediction[quantity].guessed; };
  if (policy_.furthest == Domain::inside &&
      std::any_of(quantities_.begin(), quantities_.end(), is_guessed)) {
    doubts.guessed = 1;
  }
  const auto is_named = [&](const Component& part) { return named_[part.element.index()]; };
  if (!std::all_of(alloy.begin(), alloy.end(), is_named)) {
    doubts.melting = fault(melting_trouble(alloy));
  }
  return doubts;
}

double Judge::miss(const Bound& bound, const Prediction& prediction, double success) const {
  const double value = value_of(bound.measure, prediction, success);
  const auto* quantity = std::get_if<Quantity>(&bound.measure);
  const bool hopeful = policy_.explore && quantity != nullptr;
  const double most = hopeful ? prediction[*quantity].high : value;
  const double least = hopeful ? prediction[*quantity].low : value;
  double shortfall = 0;
  if (most < bound.lowest) shortfall = fault(safe_log(bound.lowest) - safe_log(most));
  if (least > bound.highest) shortfall = fault(std::log(least / bound.highest));
  if (quantity == nullptr) return kChanceToPropertyScale * shortfall;
  if (is_least_diameter(bound) && !hopeful) {
    const double chance = chance_of_diameter(bound.lowest, prediction);
    shortfall += kChanceToPropertyScale * fault(std::log(0.5) - safe_log(chance));
  }
  return shortfall;
}

double Judge::sole_merit(const Prediction& prediction, double success) const {
  double merit = safe_log(success);
  for (const auto& [quantity, value] : goals_.targets) {
    const Estimate& estimate = prediction[quantity];
    merit -= std::abs(safe_log(estimate.value / value)) / kTargetTolerance;
    if (policy_.explore) continue;
    merit -= policy_.caution * std::log(kTargetTolerance + estimate.log_half_width());
  }
  if (!policy_.explore) return merit;
  double log_variance = 0;
  for (const Quantity quantity : quantities_) {
    if (quantity == Quantity::price) continue;
    log_variance += 2 * safe_log(prediction[quantity].log_half_width());
  }
  return merit + log_variance / static_cast<double>(quantities_.size()) +
         safe_log(freshness(prediction));
}

double Judge::merit(const Objective& objective, const Prediction& prediction,
                    double success) const {
  double log_value = safe_log(value_of(objective.measure, prediction, success));
  if (const auto* quantity = std::get_if<Quantity>(&objective.measure)) {
    const Estimate& estimate = prediction[*quantity];
    const double end = objective.maximize == policy_.explore ? estimate.high : estimate.low;
    log_value += (policy_.explore ? 1 : policy_.caution) * (safe_log(end) - log_value);
    if (*quantity == Quantity::Dmax && objective.maximize) log_value += safe_log(prediction.p_bulk);
  }
  const double worth_measuring =
      policy_.explore ? kChanceToPropertyScale * safe_log(success * freshness(prediction)) : 0;
  return (objective.maximize ? log_value : -log_value) + worth_measuring;
}

int Judge::costly_elements(const Composition& alloy) const {
  int unnamed = 0;
  int nuisances = 0;
  for (const auto& [element, fraction] : alloy) {
    if (named_[element.index()]) continue;
    ++unnamed;
    nuisances += fraction < kTraceFraction - 1e-9 ? 1 : 0;
    nuisances += element->price_USD_kg > kPrecious_USD_kg ? 1 : 0;
  }
  return nuisances + std::clamp(static_cast<int>(alloy.size()) - kFreeComponents, 0, unnamed);
}

std::vector<std::string> Judge::doubts(const Composition& alloy,
                                       const Prediction& prediction) const {
  const Doubts doubts = weigh_doubts(alloy, prediction);
  std::vector<std::string> words;
  if (doubts.crystal > 0) words.emplace_back("glass unlikely");
  if (doubts.novelty > 0) words.emplace_back("beyond the domain");
  if (doubts.guessed > 0) words.emplace_back("no data for an element");
  if (doubts.melting > 0) words.emplace_back("hard to melt");
  return words;
}

std::vector<std::string> Judge::misses(const Prediction& prediction) const {
  const double success = p_success(prediction);
  std::vector<std::string> words;
  for (const Bound& bound : limits_) {
    if (miss(bound, prediction, success) > 0) words.push_back(spell(bound));
  }
  return words;
}

}  // namespace glassforge::alloy::design
