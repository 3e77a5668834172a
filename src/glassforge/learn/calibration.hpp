#pragma once

// Rules that are fitted to held-out predictions, so that intervals and probabilities mean what they
// say.

#include <array>
#include <cstddef>
#include <span>

namespace glassforge::learn {

/// Sources of doubt about one prediction, each a variance.
using VarianceTerms = std::array<double, 5>;

struct HeldOutError {
  VarianceTerms terms;
  double error = 0;
};

/// The half width of a 90% interval: the root of a weighted sum of the terms.
struct IntervalRule {
  VarianceTerms weights{};

  double half_width(const VarianceTerms& terms) const;
};

/// The weights that best follow the 90th percentile of the errors (quantile regression), held near
/// `prior` where the errors say little, then scaled to cover 90% of new errors (split conformal).
IntervalRule fit_interval_rule(std::span<const HeldOutError> errors, const IntervalRule& prior);

using LogisticTerms = std::array<double, 4>;

struct HeldOutOutcome {
  LogisticTerms terms;
  double outcome = 0;  ///< From 0 to 1.
  double weight = 1;
};

struct LogisticRule {
  LogisticTerms weights{};

  double probability(const LogisticTerms& terms) const;
};

/// Logistic regression, held near `prior` where the outcomes say little.
LogisticRule fit_logistic_rule(std::span<const HeldOutOutcome> outcomes, const LogisticRule& prior);

}  // namespace glassforge::learn
