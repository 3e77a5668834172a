#pragma once

#include <span>
#include <string>
#include <vector>

#include "glassforge/md/potentials/potential.hpp"

namespace glassforge::md {

/// The 16 elements of Zhou, Johnson and Wadley, Phys. Rev. B 69, 144113 (2004).
std::vector<std::string> zhou2004_symbols();

/// Their potential for these elements, in this order. As in the authors' own files, the cutoff
/// and the grids follow from the largest element present.
Potential zhou2004(std::span<const std::string> symbols);

}  // namespace glassforge::md
