#pragma once

#include <vector>

#include "glassforge/alloy/design/judge.hpp"
#include "glassforge/alloy/design/ranking.hpp"
#include "glassforge/alloy/design/space.hpp"

namespace glassforge::alloy::design {

/// Every alloy that was scored, each once.
struct Searched {
  std::vector<Mix> mixes;
  std::vector<Score> scores;
  /// The whole space was scored.
  bool exhaustive = false;
};

struct Effort {
  /// A space with no more alloys than this is enumerated.
  std::size_t evaluations = 0;
  /// How many alloys are wanted in the end, and how far apart: each of them is refined.
  std::size_t picks = 1;
  Spacing spacing;
};

/// The result depends on the context's seed, and not on its threads.
Searched search(const Space& space, const Judge& judge, const Effort& effort,
                const Context& context);

}  // namespace glassforge::alloy::design
