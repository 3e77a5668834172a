#pragma once

#include <vector>

#include "glassforge/md/cpu/neighbour_lists.hpp"

namespace glassforge::md::cpu {

/// Pairs in single precision, sums over atoms in double. At the start, and then every
/// kFitCheckEvery steps, it holds the fitted forms to the finest table on the atoms as they are,
/// and goes on with the cheapest level that passes.
class MixedForces final : public ForceField {
 public:
  static constexpr std::int64_t kFitCheckEvery = 1000;

  MixedForces(const FitLibrary& library, Particles& particles, const ListAnchor& anchor,
              int fit_level, Team& team);

  ForceSummary compute(const Moment& moment) override;
  double energy_eV() override;
  void save(State& state) const override;

 private:
  /// One for each block, so that sums do not depend on which thread took it.
  struct BlockSums {
    std::array<float, 6> virial{};
    bool overlap = false;
  };

  /// One for each thread.
  struct alignas(64) TileSites {
    const Tile* tile = nullptr;
    Buffer<float> quads;
  };

  template <typename Work>
  void for_each_block(const float* slopes, const Work& work);
  ForceSummary run_passes();
  ForceSummary choose_level();

  const FitLibrary& library_;
  Particles& particles_;
  NeighbourLists lists_;
  int level_;
  Team& team_;
  atoms::Box box_;

  /// Of the embedding energy, for each slot.
  Buffer<float> slopes_;
  std::vector<BlockSums> block_sums_;
  std::vector<LaneFloats> densities_;
  std::vector<std::uint8_t> too_near_;
  std::vector<TileSites> sites_;
};

}  // namespace glassforge::md::cpu
