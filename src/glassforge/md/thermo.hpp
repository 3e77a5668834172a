#pragma once

// From the sums of a step to what a run reports, for any back end.

#include "glassforge/md/dynamics.hpp"
#include "glassforge/md/engine.hpp"

namespace glassforge::md {

/// Without the kinetic and virial sums.
Bulk bulk_of(const State& state);

/// Stretches origin and tilts as begin_step() did the lengths.
void follow_stretch(const StepMotion& motion, const Bulk& bulk, atoms::Box& box);

Thermo thermo_of(const Bulk& bulk, double potential_energy_eV);

void add_step(ThermoSums& sums, const Thermo& now, bool has_energy);

/// Whether a Sample is due when so many of the segment's steps are done.
GLASSFORGE_HOST_DEVICE inline bool ends_sample(const Segment& segment, std::int64_t steps_done) {
  return steps_done % segment.sample_every == 0 || steps_done == segment.steps;
}

/// After `steps_done` of the schedule. Clears the sums.
Sample take_sample(Schedule schedule, std::int64_t steps_done, const Thermo& now, ThermoSums& sums);

}  // namespace glassforge::md
