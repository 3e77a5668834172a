#pragma once

// From the sums of a step to what a run reports, for any back end.

#include "glassforge/md/engine.hpp"
#include "glassforge/md/step_thermo.hpp"

namespace glassforge::md {

/// Without the kinetic and virial sums.
Bulk bulk_of(const State& state);

/// After `steps_done` of the schedule. Clears the sums.
Sample take_sample(Schedule schedule, std::int64_t steps_done, const Thermo& now, ThermoSums& sums);

}  // namespace glassforge::md
