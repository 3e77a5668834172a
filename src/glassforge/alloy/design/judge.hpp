#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "glassforge/alloy/design/goals.hpp"
#include "glassforge/alloy/design/space.hpp"
#include "glassforge/alloy/model.hpp"

namespace glassforge::alloy::design {

/// How far a model's word is taken.
struct Policy {
  /// Objectives are taken at their predicted value with 0, at the bad end of their interval with 1.
  double caution = 1;
  Domain furthest = Domain::inside;
  /// A bound on p_glass replaces it.
  double least_p_glass = 0.7;
  /// The relative gain that an element which the user did not name must bring: once if it is the
  /// alloy's fourth or later, once if it is a trace, and once if it is precious.
  double element_cost = 0.02;
  /// Prefer what might meet the goals and is least known.
  bool explore = false;
  /// Rank by likeness to this alloy alone.
  std::optional<Composition> anchor;
};

/// Logarithms, all to be maximized. Those not in use are zero.
using Merits = std::array<float, kMostObjectives>;

struct Score {
  float doubt = 0;  ///< Zero for a likely glass that can be melted and that the model can speak of.
  float miss = 0;   ///< Zero if it meets the bounds; otherwise about the relative shortfall.
  float cost = 0;   ///< Of its elements: what has been taken off each merit.
  Merits merits{};

  bool acceptable() const { return doubt == 0 && miss == 0; }
};

/// The models to ask. `glass` stands in for each chance of glass that `properties` did not learn.
struct Models {
  const Model& properties;
  const Model& glass;

  void predict(std::span<const Composition> alloys, const Request& request,
               std::span<Prediction> results) const;
};

/// Turns predictions into scores for one request.
class Judge {
 public:
  /// Refuses goals that the models cannot predict.
  Judge(Models models, Goals goals, Policy policy, const ElementSet& named);

  std::size_t merit_count() const;

  /// Alloys 0 ... count - 1, on the context's threads.
  std::vector<Score> score(std::size_t count, const std::function<Composition(std::size_t)>& alloy,
                           const Context& context) const;
  Score score(const Composition& alloy, const Prediction& prediction) const;

  /// That it forms a glass, in bulk if a goal is about that, and meets every bound on a quantity.
  double p_success(const Prediction& prediction) const;

  /// Why an alloy is in doubt, in words; empty if it is not.
  std::vector<std::string> doubts(const Composition& alloy, const Prediction& prediction) const;
  /// The bounds and targets that it misses, in words.
  std::vector<std::string> misses(const Prediction& prediction) const;

 private:
  struct Doubts {
    double novelty;
    double crystal;
    double guessed;
    double melting;
  };

  Doubts weigh_doubts(const Composition& alloy, const Prediction& prediction) const;
  double miss(const Bound& bound, const Prediction& prediction, double success) const;
  double sole_merit(const Prediction& prediction, double success) const;
  double merit(const Objective& objective, const Prediction& prediction, double success) const;
  int costly_elements(const Composition& alloy) const;

  Models models_;
  Goals goals_;
  Policy policy_;
  ElementSet named_;
  Request request_;
  std::vector<Quantity> quantities_;
  bool needs_bulk_;
  /// The goals' bounds, and beside objectives a narrow one about each target.
  std::vector<Bound> limits_;
  std::vector<Bound> quantity_bounds_;
  std::vector<double> correlations_;
};

}  // namespace glassforge::alloy::design
