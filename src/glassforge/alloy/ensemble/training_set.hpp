#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "glassforge/alloy/data/measurements.hpp"
#include "glassforge/alloy/ensemble/descriptors.hpp"
#include "glassforge/core/context.hpp"
#include "glassforge/learn/folds.hpp"
#include "glassforge/learn/network.hpp"

namespace glassforge::alloy {

/// A property, or a glass class, with fewer values is not learnt.
inline constexpr std::size_t kFewestRows = 5;

/// What the parts of the default model are fitted to.
struct TrainingSet {
  std::span<const Measurement> rows;
  /// The first rows, which are the user's own among public ones, count several times.
  std::size_t own_rows;
  const Descriptors& descriptors;
  const Descriptions& described;
  Context context;
  /// Takes the part of this stage that is done.
  std::function<void(double)> progress;

  /// Folds for calibration. Most element systems are held out whole and the others row by
  /// row, so that the errors are those of both new systems and near neighbours.
  std::vector<int> folds(int count) const;

  struct FoldNetworks {
    std::vector<learn::Network> networks;
    /// Each row's outputs from the network of its fold, before that network saw it.
    learn::FloatMatrix held_out;
  };

  /// A network for each fold. It learns the other folds first, which gives held-out errors at
  /// little cost, and then all rows. Examples may go on past the table's rows.
  FoldNetworks train_networks(const learn::Examples& examples, std::span<const int> folds,
                              const learn::NetworkOptions& options, double from, double to) const;

  /// Runs the jobs on the context's threads, while the progress goes from `from` to `to`.
  void run(std::size_t jobs, double from, double to,
           const std::function<void(std::size_t)>& job) const;
};

}  // namespace glassforge::alloy
