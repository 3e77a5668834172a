#pragma once

#include <array>
#include <mutex>
#include <vector>

#include "glassforge/md/cpu/eam_kernels.hpp"
#include "glassforge/md/cpu/list_builder.hpp"
#include "glassforge/md/cpu/sweeps.hpp"

namespace glassforge::md::cpu {

/// A potential, its fits and this processor's code for them. Threads may share it.
class FitLibrary {
 public:
  explicit FitLibrary(Potential potential);

  const Potential& potential() const { return potential_; }
  const EamKernels& kernels() const { return kernels_; }
  const Sweeps& sweeps() const { return sweeps_; }
  ListBuilder list_builder() const { return list_builder_; }

  EmbeddingView embedding(std::size_t type) const;

  /// A level is fitted when it is first asked for.
  const PotentialFit& fit(int level) const { return fitted(level).fit; }
  /// At [type * species + neighbour type].
  const PairView* views(int level) const { return fitted(level).views.data(); }

 private:
  struct Level {
    std::once_flag once;
    PotentialFit fit;
    std::vector<PairView> views;
  };

  const Level& fitted(int level) const;

  Potential potential_;
  EamKernels kernels_ = best_eam_kernels();
  Sweeps sweeps_ = best_sweeps();
  ListBuilder list_builder_ = best_list_builder();
  std::vector<std::vector<float>> embedding_slopes_;
  mutable std::array<Level, kFitLevels> levels_;
};

}  // namespace glassforge::md::cpu
