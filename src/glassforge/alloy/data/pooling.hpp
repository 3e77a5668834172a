#pragma once

// A user's measurements beside the public ones.

#include <cstddef>
#include <span>
#include <vector>

#include "glassforge/alloy/data/measurements.hpp"

namespace glassforge::alloy {

bool is_simulated(const Measurement& row);

/// Refuses simulated rows beside measured ones, which `with_public` would add. A glass quenched in
/// nanoseconds and pulled in less is another material than a cast one.
void require_one_kind(std::span<const Measurement> rows, bool with_public);

/// The own rows, then the other public ones; both must be merged. Where both have a value for one
/// alloy, the own one stands.
Measurements pool(std::span<const Measurement> own, std::span<const Measurement> published);

/// The indices of up to `count` rows, the nearest to the alloy first.
std::vector<std::size_t> nearest_measured(std::span<const Measurement> rows,
                                          const Composition& alloy, std::size_t count);

}  // namespace glassforge::alloy
