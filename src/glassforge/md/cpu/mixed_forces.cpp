#include "glassforge/md/cpu/mixed_forces.hpp"

#include <cmath>
#include <numeric>

namespace glassforge::md::cpu {
namespace {

constexpr std::size_t kBlocksPerBatch = 12;

// A good margin inside what mixed precision promises: 1e-3, 1e-4 eV and 0.005 GPa.
constexpr double kAllowedForceError = 6e-4;
constexpr double kAllowedEnergyError_eV_per_atom = 3e-5;
constexpr double kAllowedStressError_GPa = 0.002;

/// One level's results, to be compared with another's.
struct LevelResult {
  std::vector<std::array<float, 3>> forces;
  Tensor virial;
  double energy_eV;
};

LevelResult level_result(const Particles& particles, const Tensor& virial, double energy_eV) {
  LevelResult result{std::vector<std::array<float, 3>>(particles.size()), virial, energy_eV};
  for (std::size_t slot = 0; slot < particles.size(); ++slot) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      result.forces[slot][axis] = static_cast<float>(particles.forces[axis][slot]);
    }
  }
  return result;
}

/// The largest of the errors in force, energy and stress, each as a share of what is allowed.
double share_of_allowed_error(const LevelResult& fitted, const LevelResult& exact, double volume) {
  double squared_error = 0, squared_force = 1e-30;
  for (std::size_t slot = 0; slot < exact.forces.size(); ++slot) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double force = exact.forces[slot][axis];
      const double error = fitted.forces[slot][axis] - force;
      squared_error += error * error;
      squared_force += force * force;
    }
  }
  double share =
      std::max(std::sqrt(squared_error / squared_force) / kAllowedForceError,
               std::abs(fitted.energy_eV - exact.energy_eV) /
                   static_cast<double>(exact.forces.size()) / kAllowedEnergyError_eV_per_atom);
  for (std::size_t part = 0; part < exact.virial.size(); ++part) {
    const double error_GPa = (fitted.virial[part] - exact.virial[part]) / volume * kGPa_per_eV_A3;
    share = std::max(share, std::abs(error_GPa) / kAllowedStressError_GPa);
  }
  return share;
}

}  // namespace

MixedForces::MixedForces(const FitLibrary& library, Particles& particles, const ListAnchor& anchor,
                         int fit_level, Team& team)
    : library_(library),
      particles_(particles),
      lists_(library, particles, anchor, team),
      level_(std::min(fit_level, kFinestFit)),
      team_(team),
      sites_(team.size()) {
  slopes_.reset(particles.size());
}

void MixedForces::save(State& state) const {
  lists_.save(state.anchor);
  state.fit_level = level_;
}

/// Calls work(task, block number) for all blocks, with their tile's sites loaded.
template <typename Work>
void MixedForces::for_each_block(const float* slopes, const Work& work) {
  const std::size_t types = library_.potential().species();
  const PairView* fitted = library_.views(level_);
  const PairView* finest = library_.views(kFinestFit);
  const std::vector<std::size_t>& firsts = lists_.first_blocks();
  for (TileSites& sites : sites_) sites.tile = nullptr;
  team_.for_each(
      firsts.back(), kBlocksPerBatch, [&](std::size_t member, std::size_t next, std::size_t end) {
        TileSites& sites = sites_[member];
        while (next < end) {
          const std::size_t index =
              std::upper_bound(firsts.begin(), firsts.end(), next) - firsts.begin() - 1;
          const Tile& tile = lists_.tiles()[index];
          if (sites.tile != &tile) {
            sites.tile = &tile;
            sites.quads.grow_to(4 * tile.sites);
            library_.kernels().load_sites(tile, box_, lists_.points(), slopes, sites.quads.data());
          }
          for (const std::size_t stop = std::min(end, firsts[index + 1]); next < stop; ++next) {
            const std::size_t in_tile = next - firsts[index];
            const AtomBlock& block = tile.blocks[in_tile];
            work(BlockTask{.block = &block,
                           .sites = sites.quads.data(),
                           .rows = tile.rows.data(),
                           .spans = {&tile.spans[in_tile * types], types},
                           .fitted = fitted + block.type * types,
                           .finest = finest + block.type * types,
                           .too_near = &too_near_[next * types]},
                 next);
          }
        }
      });
}

ForceSummary MixedForces::run_passes() {
  const EamKernels& kernels = library_.kernels();
  for_each_block(nullptr, [&](const BlockTask& task, std::size_t index) {
    const AtomBlock& block = *task.block;
    block_sums_[index].overlap = kernels.sum_densities(task, densities_[index]);
    LaneFloats slopes;
    kernels.embed(library_.embedding(block.type), densities_[index], slopes);
    for (std::size_t lane = 0; lane < block.count; ++lane)
      slopes_[block.slots[lane]] = slopes[lane];
  });

  for_each_block(slopes_.data(), [&](const BlockTask& task, std::size_t index) {
    const AtomBlock& block = *task.block;
    BlockForces result;
    kernels.sum_forces(task, result);
    for (std::size_t lane = 0; lane < block.count; ++lane) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        particles_.forces[axis][block.slots[lane]] = result.forces[axis][lane];
      }
    }
    block_sums_[index].virial = result.virial;
  });

  ForceSummary summary{.may_overlap = false};
  for (const BlockSums& sums : block_sums_) {
    summary.may_overlap |= sums.overlap;
    for (std::size_t part = 0; part < 6; ++part) summary.virial[part] += 0.5 * sums.virial[part];
  }
  return summary;
}

double MixedForces::energy_eV() {
  std::vector<double> energies(block_sums_.size());
  for_each_block(nullptr, [&](const BlockTask& task, std::size_t index) {
    LaneFloats pair_energies;
    library_.kernels().sum_pair_energies(task, pair_energies);
    for (std::size_t lane = 0; lane < task.block->count; ++lane) {
      energies[index] +=
          0.5 * pair_energies[lane] +
          library_.potential().embedding(task.block->type, densities_[index][lane]).value;
    }
  });
  return std::accumulate(energies.begin(), energies.end(), 0.0);
}

ForceSummary MixedForces::choose_level() {
  const int former = level_;
  level_ = kFinestFit;
  const Tensor exact_virial = run_passes().virial;
  const LevelResult exact = level_result(particles_, exact_virial, energy_eV());
  for (level_ = 0; level_ < kFinestFit; ++level_) {
    const ForceSummary summary = run_passes();
    const LevelResult fitted = level_result(particles_, summary.virial, energy_eV());
    // Going back to a coarser level takes a clear pass, or a run might flicker between two.
    const double limit = level_ < former ? 0.7 : 1;
    if (share_of_allowed_error(fitted, exact, box_.volume()) <= limit) return summary;
  }
  return run_passes();
}

ForceSummary MixedForces::compute(const Moment& moment) {
  box_ = moment.box;
  lists_.update(moment);
  block_sums_.resize(lists_.first_blocks().back());
  densities_.resize(block_sums_.size());
  too_near_.resize(block_sums_.size() * library_.potential().species());
  const bool check_is_due = moment.is_new && moment.step % kFitCheckEvery == 0;
  return level_ < 0 || check_is_due ? choose_level() : run_passes();
}

}  // namespace glassforge::md::cpu
