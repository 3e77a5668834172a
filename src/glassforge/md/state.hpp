#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "glassforge/atoms/frame.hpp"

namespace glassforge::md {

/// xx, yy, zz, xy, xz, yz.
using Tensor = std::array<double, 6>;

/// Of a whole sample. Stress includes the kinetic part, and tension is positive.
struct Thermo {
  double temperature_K = 0;
  double potential_energy_eV = 0;
  double kinetic_energy_eV = 0;
  Tensor stress_GPa{};
  std::array<double, 3> lengths_A{};
  double volume_A3 = 0;

  bool operator==(const Thermo&) const = default;
};

/// Sums over the steps since the last Sample.
struct ThermoSums {
  Thermo sum;
  std::int64_t steps = 0;
  /// Those at which the potential energy was evaluated.
  std::int64_t energy_steps = 0;

  bool operator==(const ThermoSums&) const = default;
};

/// Where the atoms were when the neighbour lists were last built. Lists set the order in which
/// forces are summed, so resuming bit for bit means building the same ones again. A back end may
/// ignore this, and an empty one only costs that exactness.
struct ListAnchor {
  /// Each atom's place along the three edges, in units of 2^-32 of an edge.
  std::vector<std::array<std::uint32_t, 3>> fractions;
  atoms::Box box;
  double skin_A = 0;

  bool operator==(const ListAnchor&) const = default;
};

/// All that a run needs to go on. A checkpoint stores every field exactly.
struct State {
  /// Positions are never wrapped, so their differences over time measure diffusion.
  atoms::Frame frame;
  std::uint64_t seed = 0;
  /// Steps of the schedule that are done.
  std::int64_t step = 0;
  /// The barostat's d ln L / dt.
  std::array<double, 3> piston_rates_per_fs{};
  std::array<double, 3> segment_start_lengths_A{};
  ThermoSums sums;
  ListAnchor anchor;
  /// Which fit of the potential last passed its check (see kFitLevels); -1 before the first.
  int fit_level = -1;
};

/// The state at the start of a schedule. Atoms without velocities are at rest.
State start_state(atoms::Frame frame, std::uint64_t seed);

/// Gives the atoms Maxwell velocities at exactly this temperature, without net momentum.
void draw_velocities(atoms::Frame& frame, double temperature_K, std::uint64_t seed);

/// From the velocities, with 3N - 3 degrees of freedom.
double temperature_K(const atoms::Frame& frame);

}  // namespace glassforge::md
