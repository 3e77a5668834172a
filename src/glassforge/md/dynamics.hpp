#pragma once

// The arithmetic of one time step, for any back end. A step is
//
//     begin_step();  for each atom: kick_before(), drift();
//     forces;        for each atom: kick_after();            end_step();
//
// The thermostat is stochastic velocity rescaling (Bussi, Donadio and Parrinello, J. Chem. Phys.
// 126, 014101). The barostat is that of Martyna, Tobias and Klein (J. Chem. Phys. 101, 4177) with a
// Langevin piston (Feller, Zhang, Pastor and Brooks, J. Chem. Phys. 103, 4613).
// Masses are in eV fs²/Å².

#include <cmath>
#include <cstdint>

#include "glassforge/core/constants.hpp"
#include "glassforge/core/random.hpp"
#include "glassforge/md/schedule.hpp"

namespace glassforge::md {

/// An atom that goes further in one step has blown up. At 3,000 K and 2 fs, the fastest of a
/// million copper atoms goes 0.08 Å.
inline constexpr double kLongestStep_A = 0.5;
/// Likewise a box edge that the barostat stretches by more in one step.
inline constexpr double kLargestStepStrain = 0.05;
/// Nearer atoms overlap. Even the hydrogen molecule is 0.74 Å long.
inline constexpr double kClosestApproach_A = 0.5;

/// What a step needs to know of the whole sample. Plain arrays serve device code too.
struct Bulk {
  double atoms = 0;
  double lengths[3] = {};
  double segment_start_lengths[3] = {};
  double piston_rates[3] = {};
  /// Sums of m v v and of r f, in the order of a Tensor.
  double kinetic[6] = {};
  double virial[6] = {};

  GLASSFORGE_HOST_DEVICE double freedoms() const { return atoms > 1 ? 3 * atoms - 3 : 3; }
  GLASSFORGE_HOST_DEVICE double volume() const { return lengths[0] * lengths[1] * lengths[2]; }
  GLASSFORGE_HOST_DEVICE double twice_kinetic() const {
    return kinetic[0] + kinetic[1] + kinetic[2];
  }
};

/// How one step moves every atom along one axis.
struct AxisMotion {
  double scale_before = 1;
  double scale_after = 1;
  /// Of the box and all positions, about the coordinates' zero.
  double stretch = 1;
  double drift_time = 0;
};

struct StepMotion {
  AxisMotion axes[3];
  double half_step = 0;
};

/// `impulse_per_force` is half the time step over the mass.
GLASSFORGE_HOST_DEVICE inline double kick_before(const AxisMotion& motion, double velocity,
                                                 double force, double impulse_per_force) {
  return velocity * motion.scale_before + force * impulse_per_force;
}

GLASSFORGE_HOST_DEVICE inline double drift(const AxisMotion& motion, double position,
                                           double velocity) {
  return position * motion.stretch + velocity * motion.drift_time;
}

GLASSFORGE_HOST_DEVICE inline double kick_after(const AxisMotion& motion, double velocity,
                                                double force, double impulse_per_force) {
  return (velocity + force * impulse_per_force) * motion.scale_after;
}

/// When so many of the segment's steps are done.
GLASSFORGE_HOST_DEVICE inline double target_temperature_K(const Segment& segment,
                                                          std::int64_t steps_done) {
  if (!segment.thermostat) return 0;
  const double share = static_cast<double>(steps_done) / static_cast<double>(segment.steps);
  return segment.start_temperature_K * (1 - share) + segment.end_temperature_K * share;
}

/// The sum of so many squared normal numbers, 2 or more (Marsaglia and Tsang,
/// doi:10.1145/358407.358414).
GLASSFORGE_HOST_DEVICE inline double chi_squared(Random& random, double freedoms) {
  const double d = freedoms / 2 - 1.0 / 3;
  while (true) {
    const double x = random.normal();
    const double root = 1 + x / std::sqrt(9 * d);
    const double v = root * root * root;
    if (v > 0 && std::log(1 - random.uniform()) < x * x / 2 + d * (1 - v + std::log(v))) {
      return 2 * d * v;
    }
  }
}

/// The factor on all velocities over one step. Atoms at rest stay so.
GLASSFORGE_HOST_DEVICE inline double thermostat_scale(const Segment& segment, double kT,
                                                      const Bulk& bulk, Random& random) {
  if (!(bulk.twice_kinetic() > 0)) return 1;
  const double memory = std::exp(-segment.timestep_fs / segment.thermostat_time_fs);
  const double noise = (1 - memory) * kT / bulk.twice_kinetic();
  const double along = std::sqrt(memory) + std::sqrt(noise) * random.normal();
  return std::sqrt(along * along + noise * chi_squared(random, bulk.freedoms() - 1));
}

/// Of one axis, in eV fs². It does not scale with temperature, so the box is as quick in a melt as
/// at 0 K.
GLASSFORGE_HOST_DEVICE inline double piston_mass(const Segment& segment, double atoms) {
  constexpr double kStiffnessPerAtom_eV = 10;  // 100 GPa times 16 Å³.
  const double inverse_frequency = segment.barostat_time_fs / 6.283185307179586;
  return atoms * kStiffnessPerAtom_eV * inverse_frequency * inverse_frequency;
}

/// Coupled axes share one piston.
GLASSFORGE_HOST_DEVICE inline void couple_pistons(const Segment& segment, double (&rates)[3]) {
  if (!segment.coupled) return;
  int count = 0;
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (segment.axes[axis].mode != AxisMode::free) continue;
    ++count;
    sum += rates[axis];
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (segment.axes[axis].mode == AxisMode::free) rates[axis] = sum / count;
  }
}

/// Half a step of the pistons' acceleration by the difference in stress.
GLASSFORGE_HOST_DEVICE inline void push_pistons(const Segment& segment, Bulk& bulk) {
  const double gain = segment.timestep_fs / 2 / piston_mass(segment, bulk.atoms);
  for (int axis = 0; axis < 3; ++axis) {
    if (segment.axes[axis].mode != AxisMode::free) continue;
    const double load = segment.axes[axis].stress_GPa / kGPa_per_eV_A3 * bulk.volume();
    bulk.piston_rates[axis] += gain * (bulk.kinetic[axis] + bulk.virial[axis] + load +
                                       bulk.twice_kinetic() / bulk.freedoms());
  }
  couple_pistons(segment, bulk.piston_rates);
}

/// A step of the pistons' friction and noise. The mean of coupled axes' separate noises has just
/// the variance that their joint mass asks for.
GLASSFORGE_HOST_DEVICE inline void shake_pistons(const Segment& segment, double kT, Bulk& bulk,
                                                 Random& random) {
  const double memory = std::exp(-segment.timestep_fs / segment.barostat_time_fs);
  const double noise = std::sqrt((1 - memory * memory) * kT / piston_mass(segment, bulk.atoms));
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_free = segment.axes[axis].mode == AxisMode::free;
    double& rate = bulk.piston_rates[axis];
    rate = is_free ? rate * memory + noise * random.normal() : 0;
  }
  couple_pistons(segment, bulk.piston_rates);
}

/// Advances thermostat, pistons and box lengths, and says how the atoms follow. `segment_step` and
/// `schedule_step` count the steps done before this one.
GLASSFORGE_HOST_DEVICE inline StepMotion begin_step(const Segment& segment,
                                                    std::int64_t segment_step, std::uint64_t seed,
                                                    std::int64_t schedule_step, Bulk& bulk) {
  if (segment_step == 0) {
    for (int axis = 0; axis < 3; ++axis) bulk.segment_start_lengths[axis] = bulk.lengths[axis];
  }
  Random random(seed, "heat bath", static_cast<std::uint64_t>(schedule_step));
  const double kT = kBoltzmann_eV_per_K * target_temperature_K(segment, segment_step + 1);
  const double heating = segment.thermostat ? thermostat_scale(segment, kT, bulk, random) : 1;
  for (double& part : bulk.kinetic) part *= heating * heating;
  shake_pistons(segment, kT, bulk, random);
  push_pistons(segment, bulk);

  const double dt = segment.timestep_fs;
  const double* rates = bulk.piston_rates;
  const double common_drag = (rates[0] + rates[1] + rates[2]) / bulk.freedoms();
  StepMotion motion;
  motion.half_step = dt / 2;
  for (int axis = 0; axis < 3; ++axis) {
    double length = bulk.lengths[axis] * std::exp(rates[axis] * dt);
    if (segment.axes[axis].mode == AxisMode::driven) {
      const double seconds = static_cast<double>(segment_step + 1) * dt * kSeconds_per_fs;
      length =
          bulk.segment_start_lengths[axis] * (1 + segment.axes[axis].strain_rate_per_s * seconds);
    }
    AxisMotion& along = motion.axes[axis];
    along.scale_after = std::exp(-(rates[axis] + common_drag) * dt / 2);
    along.scale_before = along.scale_after * heating;
    along.stretch = length / bulk.lengths[axis];
    along.drift_time = dt * std::sqrt(along.stretch);
    bulk.lengths[axis] = length;
  }
  return motion;
}

/// Once `bulk` has the new kinetic and virial sums.
GLASSFORGE_HOST_DEVICE inline void end_step(const Segment& segment, Bulk& bulk) {
  push_pistons(segment, bulk);
}

}  // namespace glassforge::md
