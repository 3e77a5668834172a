#include "glassforge/md/thermo.hpp"

namespace glassforge::md {
Bulk bulk_of(const State& state) {
  Bulk bulk;
  bulk.atoms = static_cast<double>(state.frame.size());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    bulk.lengths[axis] = state.frame.box.lengths[axis];
    bulk.segment_start_lengths[axis] = state.segment_start_lengths_A[axis];
    bulk.piston_rates[axis] = state.piston_rates_per_fs[axis];
  }
  return bulk;
}

Sample take_sample(Schedule schedule, std::int64_t steps_done, const Thermo& now,
                   ThermoSums& sums) {
  const SchedulePosition position = locate(schedule, steps_done - 1);
  const Segment& segment = schedule[position.segment];
  Sample sample{.step = steps_done,
                .time_fs = position.segment_start_fs +
                           static_cast<double>(position.step + 1) * segment.timestep_fs,
                .segment = position.segment,
                .target_temperature_K = target_temperature_K(segment, position.step + 1),
                .now = now};
  const auto steps = static_cast<double>(sums.steps);
  for_each_stepwise_quantity(sample.mean, sums.sum,
                             [&](double& mean, double sum) { mean = sum / steps; });
  sample.mean.potential_energy_eV =
      sums.sum.potential_energy_eV / static_cast<double>(sums.energy_steps);
  sums = {};
  return sample;
}

}  // namespace glassforge::md
