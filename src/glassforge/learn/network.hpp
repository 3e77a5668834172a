#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "glassforge/core/context.hpp"
#include "glassforge/core/random.hpp"
#include "glassforge/learn/algebra/dense.hpp"
#include "glassforge/learn/archive.hpp"

namespace glassforge::learn {

struct NetworkOptions {
  enum class Loss {
    absolute,  ///< Rounded off near zero. It aims at the median, so outliers pull little.
    logistic,  ///< Targets are probabilities, and outputs their logits.
  };

  Loss loss = Loss::absolute;
  std::size_t width = 96;
  std::size_t hidden_layers = 3;
  std::size_t batch = 64;
  std::size_t steps = 6000;
  float rate = 0.01F;
  float weight_decay = 0.05F;
  float input_noise = 0.1F;
  /// If not empty, outputs are the last layer's times this square matrix. An output that starts
  /// from a related one borrows its data.
  FloatMatrix coupling;
};

/// A row an example. A weight of zero marks a target that is unknown.
struct Examples {
  FloatMatrix inputs;
  FloatMatrix targets;
  FloatMatrix weights;
};

/// A smooth multilayer perceptron beside a linear map, with several outputs.
class Network {
 public:
  /// With random weights, in the shape of the examples.
  Network(const Examples& examples, const NetworkOptions& options, Random random);
  explicit Network(ArchiveReader& archive);
  void write(ArchiveWriter& archive) const;

  std::size_t inputs() const { return shortcut_.rows(); }
  std::size_t outputs() const { return shortcut_.columns(); }

  /// Goes on from the present weights by AdamW; a row listed twice is drawn twice as often.
  void train(const Examples& examples, std::span<const std::size_t> rows,
             const NetworkOptions& options, Random random, Monitor& monitor);

  void predict(const FloatMatrix& inputs, FloatMatrix& outputs) const;

 private:
  class Trainer;

  struct Layer {
    FloatMatrix weights;
    FloatMatrix bias;
  };

  std::vector<Layer> layers_;
  FloatMatrix shortcut_;
  FloatMatrix coupling_;
};

/// One network or more, all with the given numbers of inputs and outputs.
std::vector<Network> read_networks(ArchiveReader& archive, std::size_t inputs, std::size_t outputs);
void write_networks(ArchiveWriter& archive, std::span<const Network> networks);

}  // namespace glassforge::learn
