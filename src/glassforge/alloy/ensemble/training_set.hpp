#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "glassforge/alloy/ensemble/descriptors.hpp"
#include "glassforge/alloy/measurements.hpp"
#include "glassforge/core/context.hpp"
#include "glassforge/learn/folds.hpp"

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

  /// Folds for calibration. Half of the element systems are held out whole and the others row by
  /// row, so that the errors are those of both new systems and near neighbours.
  std::vector<int> folds(int count) const;

  /// Of `candidates`, those that the network of `fold` learns from; own rows come several times.
  learn::Rows network_rows(std::span<const std::size_t> candidates, std::span<const int> folds,
                           int fold) const;

  /// Runs the jobs on the context's threads, while the progress goes from `from` to `to`.
  void run(std::size_t jobs, double from, double to,
           const std::function<void(std::size_t)>& job) const;
};

}  // namespace glassforge::alloy
