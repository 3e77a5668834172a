#include "glassforge/learn/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace glassforge::learn {
namespace {

// Above 0.9, since held-out errors flatter a little: settings and outliers are chosen on all rows.
constexpr double kCoverage = 0.92;

// A compass search, which suits a few parameters and a loss with corners.
template <typename Parameters, typename Loss>
Parameters search_minimum(Parameters best, const Loss& loss) {
  double least = loss(best);
  int rounds = 0;
  for (double step = 0.8; step > 0.02 && rounds < 100; ++rounds) {
    bool moved = false;
    for (std::size_t i = 0; i < best.size(); ++i) {
      for (const double move : {step, -step}) {
        Parameters trial = best;
        trial[i] += move;
        const double value = loss(trial);
        if (!(value < least)) continue;
        least = value;
        best = trial;
        moved = true;
        break;
      }
    }
    if (!moved) step /= 2;
  }
  return best;
}

template <typename Terms>
double weighted_sum(const Terms& weights, const Terms& terms) {
  return std::inner_product(weights.begin(), weights.end(), terms.begin(), 0.0);
}

double conformal_factor(std::span<const HeldOutError> errors, const IntervalRule& rule) {
  std::vector<double> scores;
  for (const HeldOutError& row : errors) {
    scores.push_back(std::abs(row.error) / rule.half_width(row.terms));
  }
  std::sort(scores.begin(), scores.end());
  const auto rank = static_cast<std::size_t>(std::ceil(kCoverage * (scores.size() + 1.0)));
  if (rank <= scores.size()) return std::max(scores[rank - 1], 1e-3);
  // So few errors cannot vouch for that coverage, and may only widen the interval.
  return 1.5 * std::max(scores.empty() ? 0 : scores.back(), 1.0);
}

}  // namespace

double IntervalRule::half_width(const VarianceTerms& terms) const {
  return std::sqrt(weighted_sum(weights, terms));
}

IntervalRule fit_interval_rule(std::span<const HeldOutError> errors, const IntervalRule& prior) {
  const auto rule_at = [&](const VarianceTerms& logs) {
    IntervalRule rule = prior;
    for (std::size_t i = 0; i < logs.size(); ++i) rule.weights[i] *= std::exp(logs[i]);
    return rule;
  };
  const auto loss = [&](const VarianceTerms& logs) {
    const IntervalRule rule = rule_at(logs);
    // The prior holds the weights' ratios, and leaves their common factor free.
    const double mean = std::accumulate(logs.begin(), logs.end(), 0.0) / logs.size();
    double sum = 0;
    for (const double value : logs) sum += 0.1 * (value - mean) * (value - mean);
    for (const HeldOutError& row : errors) {
      const double excess = std::log((std::abs(row.error) + 1e-6) / rule.half_width(row.terms));
      sum += excess * (excess > 0 ? kCoverage : kCoverage - 1);
    }
    return sum;
  };
  IntervalRule rule = errors.size() < 10 ? prior : rule_at(search_minimum(VarianceTerms{}, loss));
  const double factor = conformal_factor(errors, rule);
  for (double& weight : rule.weights) weight *= factor * factor;
  return rule;
}

double LogisticRule::probability(const LogisticTerms& terms) const {
  return 1 / (1 + std::exp(-weighted_sum(weights, terms)));
}

LogisticRule fit_logistic_rule(std::span<const HeldOutOutcome> outcomes,
                               const LogisticRule& prior) {
  const auto loss = [&](const LogisticTerms& weights) {
    double sum = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      sum += 4 * (weights[i] - prior.weights[i]) * (weights[i] - prior.weights[i]);
    }
    for (const HeldOutOutcome& row : outcomes) {
      const double logit = weighted_sum(weights, row.terms);
      sum += row.weight * (std::log1p(std::exp(logit)) - row.outcome * logit);
    }
    return sum;
  };
  return {search_minimum(prior.weights, loss)};
}

}  // namespace glassforge::learn
