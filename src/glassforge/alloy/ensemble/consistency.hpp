#pragma once

// The laws that tie the properties together.

#include <array>

#include "glassforge/alloy/prediction.hpp"

namespace glassforge::alloy {

/// Of the logarithm of a property.
struct LogEstimate {
  double mean = kMissing;
  double half_width = 0;
  /// The part of half_width² that is the model's doubt, and not the scatter of measurements.
  double doubt = 0;
};

using LogEstimates = std::array<LogEstimate, kPropertyCount>;

/// The request, and the properties that share a law with one in it.
Request with_partners(Request request);

/// Moves the means, the more doubtful ones the most, so that E, G and K are those of one isotropic
/// solid and Tg < Tx < Tl. The result is a continuous function of the estimates.
void make_consistent(LogEstimates& estimates);

}  // namespace glassforge::alloy
