#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "glassforge/alloy/design/goals.hpp"
#include "glassforge/alloy/design/judge.hpp"
#include "glassforge/alloy/design/space.hpp"

namespace glassforge::alloy::design {

inline constexpr std::size_t kDefaultEvaluations = 100000;

struct Options {
  Goals goals;
  Limits limits;
  Policy policy;
  std::size_t top = 20;
  /// Between listed alloys. If unset, it suits the search and yields as far as need be.
  std::optional<double> least_distance_at_percent;
  std::size_t evaluations = kDefaultEvaluations;
};

struct Proposal {
  Composition alloy;
  /// Of all that the models can predict.
  Prediction prediction;
  double p_success = 0;
  /// In words; both are empty if it meets the request.
  std::vector<std::string> doubts;
  std::vector<std::string> misses;
};

using Proposals = std::vector<Proposal>;

struct Design {
  /// Those that meet the request, the best first.
  Proposals alloys;
  /// With several objectives, the whole Pareto front, of which `alloys` is a spread.
  Proposals front;
  /// If none meets the request, those that come closest. From rank(), the likeliest of the rest
  /// fill up the list.
  Proposals closest;
  /// Then also the nearest that does, if there is one beyond the limits on elements and shares.
  std::optional<Proposal> alternative;
  /// The alloy that the search was to stay near.
  std::optional<Proposal> origin;
  /// The origin meets the request, and nothing near it is better.
  bool origin_is_best = false;
  /// As they were applied, with the defaults that they imply.
  Goals goals;
  std::size_t evaluated = 0;
  bool exhaustive = false;
};

/// Searches the compositions within the limits.
Design design(Models models, const Options& options, const Context& context = {});

/// Ranks the given alloys instead, with no regard to the limits.
Design rank(Models models, std::span<const Composition> candidates, const Options& options,
            const Context& context = {});

}  // namespace glassforge::alloy::design
