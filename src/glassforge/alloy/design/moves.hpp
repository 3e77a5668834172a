#pragma once

#include <optional>
#include <vector>

#include "glassforge/alloy/design/space.hpp"
#include "glassforge/core/random.hpp"

namespace glassforge::alloy::design {

/// A place to start from. Most have few elements and one major one, as most glasses do. Nothing if
/// the draw broke a limit.
std::optional<Mix> random_mix(const Space& space, Random& random);

/// The parent changed at random, sometimes towards its mate. Nothing if the change broke a limit.
std::optional<Mix> vary(const Space& space, const Mix& parent, const Mix& mate, Random& random);

/// Appends what one small move reaches: a shift of shares, or one element swapped, added or
/// dropped.
void add_neighbours(const Space& space, const Mix& mix, std::vector<Mix>& neighbours);

}  // namespace glassforge::alloy::design
