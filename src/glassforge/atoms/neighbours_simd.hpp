#pragma once

#include "glassforge/atoms/neighbours.hpp"

namespace glassforge::atoms {

/// Doubles in the widest vector that select_sites() loads or stores.
inline constexpr std::size_t kSitePadding = 8;

/// Fills the hits, which must have room, with the sites of the runs that lie within the radius.
void select_sites(const Sites& sites, std::span<const SiteHits::Run> runs, const Vec3& centre,
                  double radius, SiteHits& hits);

}  // namespace glassforge::atoms
