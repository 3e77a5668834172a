#pragma once

#include "glassforge/analysis/structure/atomic_strain.hpp"
#include "glassforge/report/chart.hpp"

namespace glassforge::commands {

/// A slab through the middle, with `axis` across the page, seen along the thinner side.
report::Chart strain_slice(atoms::Frame frame, const analysis::AtomicStrain& strain,
                           std::size_t axis);

}  // namespace glassforge::commands
