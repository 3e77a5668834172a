#pragma once

// The bookkeeping of one step. GPU kernels include this, and nvcc does not compile fmt.

#include "glassforge/md/dynamics.hpp"
#include "glassforge/md/state.hpp"

namespace glassforge::md {

/// Stretches origin and tilts as begin_step() did the lengths.
GLASSFORGE_HOST_DEVICE inline void follow_stretch(const StepMotion& motion, const Bulk& bulk,
                                                  atoms::Box& box) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.lengths[axis] = bulk.lengths[axis];
    box.origin[axis] *= motion.axes[axis].stretch;
  }
  box.xy *= motion.axes[0].stretch;
  box.xz *= motion.axes[0].stretch;
  box.yz *= motion.axes[1].stretch;
}

GLASSFORGE_HOST_DEVICE inline Thermo thermo_of(const Bulk& bulk, double potential_energy_eV) {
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

/// Calls work(a's number, b's number) for all but the potential energy.
template <typename Work>
GLASSFORGE_HOST_DEVICE void for_each_stepwise_quantity(Thermo& a, const Thermo& b,
                                                       const Work& work) {
  work(a.temperature_K, b.temperature_K);
  work(a.kinetic_energy_eV, b.kinetic_energy_eV);
  work(a.volume_A3, b.volume_A3);
  for (std::size_t part = 0; part < 6; ++part) work(a.stress_GPa[part], b.stress_GPa[part]);
  for (std::size_t axis = 0; axis < 3; ++axis) work(a.lengths_A[axis], b.lengths_A[axis]);
}

GLASSFORGE_HOST_DEVICE inline void add_step(ThermoSums& sums, const Thermo& now, bool has_energy) {
  for_each_stepwise_quantity(sums.sum, now, [](double& sum, double value) { sum += value; });
  ++sums.steps;
  if (!has_energy) return;
  sums.sum.potential_energy_eV += now.potential_energy_eV;
  ++sums.energy_steps;
}

/// Whether a Sample is due when so many of the segment's steps are done.
GLASSFORGE_HOST_DEVICE inline bool ends_sample(const Segment& segment, std::int64_t steps_done) {
  return steps_done % segment.sample_every == 0 || steps_done == segment.steps;
}

/// Whether that step's potential energy counts toward a Sample's mean.
GLASSFORGE_HOST_DEVICE inline bool counts_energy(const Segment& segment, std::int64_t steps_done) {
  return ends_sample(segment, steps_done) || steps_done % kEnergyEvery == 0;
}

}  // namespace glassforge::md
