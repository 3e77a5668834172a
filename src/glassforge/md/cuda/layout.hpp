#pragma once

// What a batch of samples looks like in a card's memory.
//
// Each sample takes a whole number of blocks of kBlockThreads places in every per-atom array. An
// *atom* is an index in the frame's order. A *slot* is an index in the order of cells and then of
// atoms, which follows from the anchors alone, as does the order of every sum.

#include "glassforge/md/cuda/geometry.hpp"
#include "glassforge/md/potentials/spline.hpp"
#include "glassforge/md/step_thermo.hpp"

namespace glassforge::md::cuda {

inline constexpr std::uint32_t kBlockThreads = 256;

constexpr std::uint32_t blocks_for(std::uint32_t atom_count) {
  return (atom_count + kBlockThreads - 1) / kBlockThreads;
}

/// All that a pass needs of a neighbour, in one load.
template <typename Extra>
struct alignas(16) Site {
  Fractions at;
  Extra extra;
};
using TypedSite = Site<std::uint32_t>;
/// With the slope of the embedding energy.
using EmbeddedSite = Site<float>;

/// A list's entry is a neighbour's slot, with its type in the bits above. One entry stands for all
/// of a neighbour's images. An atom's own slot pads its last group.
inline constexpr std::uint32_t kSlotBits = 27;
inline constexpr std::uint32_t kSlotMask = (1U << kSlotBits) - 1;
inline constexpr std::uint32_t kMostSpecies = 1U << (32 - kSlotBits);
inline constexpr std::uint32_t kGroupEntries = 4;
struct alignas(16) ListGroup {
  std::uint32_t entries[kGroupEntries];
};

struct alignas(16) Force {
  float x, y, z, unused;
};

/// The slots of one cell.
struct alignas(8) Bin {
  std::uint32_t begin, end;
};

/// Ascending powers, as in a PairFit's table.
struct alignas(16) Cubic {
  float c0, c1, c2, c3;
};

/// A potential's radial functions on one grid: the densities, then the pair energies.
struct Curves {
  Cubic* cubics;
  std::uint32_t cubics_per_curve;
  std::uint32_t density_cubics;
  std::uint32_t all_cubics;
  /// t = offset - r * inverse_spacing.
  float offset, inverse_spacing;
};

struct Tables {
  /// Where the small curves no longer hold, deep in the wall, their pair energy is not a number.
  /// An atom that meets one turns to the exact curves, at no cost to the others.
  Curves small, exact;
  /// The small curves cannot give a weaker RMS force to three digits.
  double weakest_force_eV_per_A;
  /// The density's curve is source * curves_per_source + host * curves_per_host.
  std::uint32_t curves_per_source, curves_per_host;
  float cutoff_squared;
  double cutoff_A;
  SplineView* embeddings;
  std::uint32_t species;
};

/// Tables up to this size are copied to a block's shared memory. With a block's sums, that is
/// within the 48 KB that any card grants unasked.
inline constexpr std::uint32_t kMostStagedCubics = std::size_t{46} * 1024 / sizeof(Cubic);

/// The kinetic tensor, the virial, the potential energy and the squared force.
using AtomSums = std::array<double, 14>;
inline constexpr std::size_t kFirstVirialSum = 6;
inline constexpr std::size_t kEnergySum = 12;
inline constexpr std::size_t kSquaredForceSum = 13;

enum class Phase : std::uint8_t {
  /// Builds the lists that the last call ended with.
  restoring,
  /// Takes a step of no length, for the forces.
  starting,
  stepping,
  finished,
  box_ran_away,
  box_unworkable,
  /// See the alarms.
  failed,
};

/// Each is raised by one kernel and read only by later ones, so a block's threads always agree.
struct Alarms {
  std::uint32_t too_fast;
  std::uint32_t stale_lists;
  /// The longest list, if it did not fit.
  std::uint32_t overflow;
  std::uint32_t overlap;
};

/// Where one sample's run stands. Apart from the alarms, only the kernel `conclude` changes it.
struct Course {
  std::size_t first_place;
  std::uint32_t atom_count;
  Phase phase;
  Alarms alarms;

  std::uint64_t seed;
  std::int64_t step, last_step;
  /// Into Arrays::segments, and the steps of it that are done.
  std::size_t segment;
  std::int64_t segment_step;
  std::size_t next_record;

  atoms::Box box;
  Bulk bulk;
  double energy_eV;
  ThermoSums sums;
  double lightest_mass;

  /// Of the lists as they are. No skin means no lists.
  atoms::Box anchor_box;
  double skin_A;

  /// For the step under way. The plan is used only if the lists turn out to be stale.
  StepMotion motion;
  bool has_weak_forces;
  Metric metric;
  ListPlan plan;
  double most_speed_squared;
  /// From an atom's anchor; negative if even an atom at rest needs new lists.
  float most_move_squared;

  constexpr bool needs_general_passes() const { return has_weak_forces || metric.is_thin(); }
  constexpr bool is_running() const { return phase <= Phase::stepping; }
  constexpr std::uint32_t places() const { return blocks_for(atom_count) * kBlockThreads; }
};

/// What the host makes a Sample of.
struct Record {
  std::int64_t step;
  Thermo now;
  ThermoSums sums;
};

/// The argument of every kernel.
struct Arrays {
  Tables tables;
  Course* courses;
  Segment* segments;
  Record* records;
  /// At [sample * species + type], in eV fs²/Å².
  double* masses;

  // For each block.
  std::uint32_t* block_samples;
  AtomSums* block_sums;

  // For each atom.
  std::uint16_t* types;
  atoms::Vec3* positions;
  atoms::Vec3* velocities;
  Force* forces;
  Fractions* anchors;
  std::uint32_t* slots;

  // For each cell. The counts are zero between builds.
  std::uint32_t* cell_counts;
  Bin* bins;

  // For each slot.
  std::uint32_t* arrivals;
  std::uint32_t* slot_atoms;
  TypedSite* typed_sites;
  EmbeddedSite* embedded_sites;
  double* embedding_energies;
  std::uint32_t* list_lengths;  ///< In groups.
  /// At [block][group][thread], so that a warp reads its groups side by side.
  ListGroup* lists;
  std::uint32_t most_groups;
};

/// In the order of a step. `offset_cells` and `conclude` have one block for each sample.
enum class Kernel : std::uint8_t {
  move,
  count_cells,
  offset_cells,
  fill_cells,
  order_cells,
  build_lists,
  density,
  force,
  conclude,
};
inline constexpr std::size_t kKernelCount = 9;

/// For cudaLaunchKernel(). Defined only in a build with CUDA.
using KernelEntries = std::array<const void*, kKernelCount>;
KernelEntries kernel_entries();

}  // namespace glassforge::md::cuda
