#pragma once

#include <array>
#include <span>

#include "glassforge/md/cpu/tile.hpp"
#include "glassforge/md/potentials/pair_fit.hpp"

namespace glassforge::md::cpu {

/// A PairFit as an atom of one species sees a neighbour of another. Lengths are in points.
struct PairView {
  FitForm form;
  /// t = offset - r * inverse_spacing.
  float offset, inverse_spacing;
  /// Where the fit begins and ends.
  float cutoff_t, inner_t;
  const float* pair;
  /// What the atom receives and what it gives: one pointer if they are the same.
  const float* density_here;
  const float* density_there;
};

/// The slope of an embedding Spline, extended as Potential::embedding() does.
struct EmbeddingView {
  /// For each piece, three ascending powers and a zero.
  const float* slopes;
  float inverse_step;
  std::int32_t last_piece;
};

/// One block and all that its kernels read.
struct BlockTask {
  const AtomBlock* block;
  /// x, y, z and the embedding slope of each site.
  const float* sites;
  const std::uint16_t* rows;
  /// These four are indexed by the neighbours' type.
  std::span<const RowSpan> spans;
  const PairView* fitted;
  const PairView* finest;
  /// Whether a pair is nearer than the fit holds, so that the whole span takes the finest table.
  /// The density pass sets it.
  std::uint8_t* too_near;
};

using LaneFloats = std::array<float, kLanes>;

struct BlockForces {
  std::array<LaneFloats, 3> forces;
  /// The sum of r f over the block's lists, in which each pair is one of two.
  std::array<float, 6> virial;
};

struct EamKernels {
  const char* instruction_set;
  /// How many of the first FitForms these kernels take, besides the table.
  int register_forms;
  /// Without `slopes`, the sites' are zero.
  void (*load_sites)(const Tile& tile, const atoms::Box& box, const Columns<std::int32_t>& points,
                     const float* slopes, float* sites);
  /// Returns whether two atoms overlap.
  bool (*sum_densities)(const BlockTask& task, LaneFloats& densities);
  void (*embed)(const EmbeddingView& table, const LaneFloats& densities, LaneFloats& slopes);
  void (*sum_pair_energies)(const BlockTask& task, LaneFloats& energies);
  void (*sum_forces)(const BlockTask& task, BlockForces& sums);
};

/// For this processor.
EamKernels best_eam_kernels();

}  // namespace glassforge::md::cpu
