#pragma once

#include <cstddef>
#include <cstdint>

#include "glassforge/atoms/neighbours.hpp"

namespace glassforge::analysis {

/// Adds `weight` to counts[site_rows[site] + bin] for each hit. It overwrites the hits' distances.
void count_in_bins(atoms::SiteHits& hits, const std::uint32_t* site_rows, double bins_per_A,
                   std::uint64_t weight, std::uint64_t* counts);

}  // namespace glassforge::analysis
