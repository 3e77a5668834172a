#include "glassforge/md/thermo.hpp"

namespace glassforge::md {
namespace {

/// Calls work(a's number, b's number) for all but the potential energy.
template <typename Work>
void for_each_stepwise_quantity(Thermo& a, const Thermo& b, const Work& work) {
  work(a.temperature_K, b.temperature_K);
  work(a.kinetic_energy_eV, b.kinetic_energy_eV);
  work(a.volume_A3, b.volume_A3);
  for (std::size_t part = 0; part < 6; ++part) work(a.stress_GPa[part], b.stress_GPa[part]);
  for (std::size_t axis = 0; axis < 3; ++axis) work(a.lengths_A[axis], b.lengths_A[axis]);
}

}  // namespace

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

void follow_stretch(const StepMotion& motion, const Bulk& bulk, atoms::Box& box) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.lengths[axis] = bulk.lengths[axis];
    box.origin[axis] *= motion.axes[axis].stretch;
  }
  box.xy *= motion.axes[0].stretch;
  box.xz *= motion.axes[0].stretch;
  box.yz *= motion.axes[1].stretch;
}

Thermo thermo_of(const Bulk& bulk, double potential_energy_eV) {
  Thermo thermo{.temperature_K = bulk.twice_kinetic() / bulk.freedoms() / kBoltzmann_eV_per_K,
                .potential_energy_eV = potential_energy_eV,
                .kinetic_energy_eV = bulk.twice_kinetic() / 2,
                .lengths_A = {bulk.lengths[0], bulk.lengths[1], bulk.lengths[2]},
                .volume_A3 = bulk.volume()};
  const double to_GPa = -kGPa_per_eV_A3 / bulk.volume();
  for (std::size_t part = 0; part < 6; ++part) {
    thermo.stress_GPa[part] = (bulk.kinetic[part] + bulk.virial[part]) * to_GPa;
  }
  return thermo;
}

void add_step(ThermoSums& sums, const Thermo& now, bool has_energy) {
  for_each_stepwise_quantity(sums.sum, now, [](double& sum, double value) { sum += value; });
  ++sums.steps;
  if (!has_energy) return;
  sums.sum.potential_energy_eV += now.potential_energy_eV;
  ++sums.energy_steps;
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
