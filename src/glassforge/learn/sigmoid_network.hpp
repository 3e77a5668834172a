#pragma once

// The textbook network: sigmoids in every layer, one output, and a step of plain backpropagation
// after each row.

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "glassforge/core/random.hpp"
#include "glassforge/learn/algebra/dense.hpp"
#include "glassforge/learn/archive.hpp"

namespace glassforge::learn {

struct SigmoidLayer {
  FloatMatrix weights;  ///< A row an input, a column a neuron.
  FloatMatrix bias;     ///< One row.
};

struct SigmoidNetwork {
  std::vector<SigmoidLayer> layers;

  /// With Glorot's uniform weights and no bias.
  static SigmoidNetwork random(std::size_t inputs, std::span<const std::size_t> hidden,
                               Random& stream);
  static SigmoidNetwork read(ArchiveReader& archive, std::size_t inputs);
  void write(ArchiveWriter& archive) const;

  /// Fills one matrix a layer and returns the last. Inputs beyond the block's columns are zero.
  const FloatMatrix& forward(Block<const float> inputs, std::vector<FloatMatrix>& neurons) const;
};

/// Targets lie in [0, 1].
struct SigmoidExamples {
  FloatMatrix inputs;
  std::vector<float> targets;
};

/// Steps down the gradient of (output - target)², reusing its scratch space.
class Backpropagation {
 public:
  void step(SigmoidNetwork& network, Block<const float> row, float target, float rate);

 private:
  std::vector<FloatMatrix> neurons_;
  /// For each layer, the rate times the error's slope in each neuron's sum.
  std::vector<FloatMatrix> changes_;
};

struct BackpropagationOptions {
  double rate = 0.3;
  /// A cycle shows every training row once, in a new order.
  int most_cycles = 5000;
  /// Cycles without a lower validation error, after which training ends.
  int patience = 1000;
};

/// Mean squared errors.
struct LossPoint {
  int cycle = 0;
  double training = 0;
  double validation = 0;
};

struct TrainingHistory {
  int best_cycle = 0;
  std::vector<LossPoint> losses;  ///< Every few cycles.
};

/// Leaves the network as it was at the cycle with the least validation error. `progress` gets the
/// share of the most cycles that is done.
TrainingHistory train_until_validation_stalls(SigmoidNetwork& network,
                                              const SigmoidExamples& training,
                                              const SigmoidExamples& validation,
                                              const BackpropagationOptions& options, Random& stream,
                                              const std::function<void(double)>& progress);

}  // namespace glassforge::learn
