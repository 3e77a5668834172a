#include "glassforge/learn/sigmoid_network.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace glassforge::learn {
namespace {

constexpr int kCyclesPerLossPoint = 10;

double mean_squared_miss(const SigmoidNetwork& network, const SigmoidExamples& examples,
                         std::vector<FloatMatrix>& neurons) {
  const FloatMatrix& outputs = network.forward(examples.inputs.block(), neurons);
  double sum = 0;
  for (std::size_t row = 0; row < outputs.rows(); ++row) {
    const double miss = outputs(row, 0) - examples.targets[row];
    sum += miss * miss;
  }
  return sum / static_cast<double>(outputs.rows());
}

/// Trailing zeros change nothing, and skipping them saves a third of the work on padded inputs.
Block<const float> without_trailing_zeros(const FloatMatrix& inputs, std::size_t row) {
  std::size_t width = inputs.columns();
  while (width > 1 && inputs(row, width - 1) == 0) --width;
  return inputs.block().part(row, 0, 1, width);
}

/// Separate sums let the compiler use vectors. The padding of `changes` is zero.
float weighted_changes(const float* weights, const FloatMatrix& changes) {
  std::array<float, 4> sums{};
  const float* change = changes.row(0).data();
  for (std::size_t at = 0; at < changes.columns(); at += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane) {
      sums[lane] += weights[at + lane] * change[at + lane];
    }
  }
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

}  // namespace

SigmoidNetwork SigmoidNetwork::random(std::size_t inputs, std::span<const std::size_t> hidden,
                                      Random& stream) {
  SigmoidNetwork network;
  for (std::size_t depth = 0; depth <= hidden.size(); ++depth) {
    const std::size_t neurons = depth < hidden.size() ? hidden[depth] : 1;
    SigmoidLayer layer{FloatMatrix(inputs, neurons), FloatMatrix(1, neurons)};
    const double bound = std::sqrt(6.0 / static_cast<double>(inputs + neurons));
    for (std::size_t input = 0; input < inputs; ++input) {
      for (float& weight : layer.weights.row(input)) weight = stream.uniform(-bound, bound);
    }
    network.layers.push_back(std::move(layer));
    inputs = neurons;
  }
  return network;
}

SigmoidNetwork SigmoidNetwork::read(ArchiveReader& archive, std::size_t inputs) {
  SigmoidNetwork network;
  for (std::size_t left = archive.count(); left > 0; --left) {
    SigmoidLayer layer{archive.matrix(), archive.matrix()};
    archive.expect(layer.weights.rows() == inputs && layer.bias.rows() == 1 &&
                   layer.bias.columns() == layer.weights.columns());
    inputs = layer.weights.columns();
    network.layers.push_back(std::move(layer));
  }
  archive.expect(!network.layers.empty() && inputs == 1);
  return network;
}

void SigmoidNetwork::write(ArchiveWriter& archive) const {
  archive.count(layers.size());
  for (const SigmoidLayer& layer : layers) {
    archive.matrix(layer.weights);
    archive.matrix(layer.bias);
  }
}

const FloatMatrix& SigmoidNetwork::forward(Block<const float> inputs,
                                           std::vector<FloatMatrix>& neurons) const {
  neurons.resize(layers.size());
  for (std::size_t depth = 0; depth < layers.size(); ++depth) {
    affine(inputs, layers[depth].weights, layers[depth].bias, neurons[depth]);
    apply_sigmoid(neurons[depth]);
    inputs = neurons[depth].block();
  }
  return neurons.back();
}

void Backpropagation::step(SigmoidNetwork& network, Block<const float> row, float target,
                           float rate) {
  if (changes_.empty()) {
    for (const SigmoidLayer& layer : network.layers) changes_.emplace_back(1, layer.bias.columns());
  }
  const float output = network.forward(row, neurons_)(0, 0);
  changes_.back()(0, 0) = rate * 2 * (output - target) * output * (1 - output);
  for (std::size_t depth = network.layers.size(); depth-- > 0;) {
    SigmoidLayer& layer = network.layers[depth];
    const FloatMatrix& change = changes_[depth];
    const Block<const float> below = depth == 0 ? row : std::as_const(neurons_[depth - 1]).block();
    for (std::size_t neuron = 0; depth > 0 && neuron < below.columns; ++neuron) {
      const float value = below(0, neuron);
      changes_[depth - 1](0, neuron) =
          value * (1 - value) * weighted_changes(layer.weights.row(neuron).data(), change);
    }
    multiply(below.transposed(), change.block(),
             layer.weights.block().part(0, 0, below.columns, change.columns()), Update::subtract);
    constexpr float kBiasInput = 1;
    multiply({&kBiasInput, 1, 1, 1}, change.block(), layer.bias.block(), Update::subtract);
  }
}

TrainingHistory train_until_validation_stalls(SigmoidNetwork& network,
                                              const SigmoidExamples& training,
                                              const SigmoidExamples& validation,
                                              const BackpropagationOptions& options, Random& stream,
                                              const std::function<void(double)>& progress) {
  std::vector<Block<const float>> rows;
  for (std::size_t row = 0; row < training.targets.size(); ++row) {
    rows.push_back(without_trailing_zeros(training.inputs, row));
  }
  std::vector<std::size_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  Backpropagation backpropagation;
  std::vector<FloatMatrix> neurons;
  TrainingHistory history;
  SigmoidNetwork best = network;
  double least = mean_squared_miss(network, validation, neurons);
  for (int cycle = 1; cycle <= options.most_cycles; ++cycle) {
    stream.shuffle(order);
    for (const std::size_t row : order) {
      backpropagation.step(network, rows[row], training.targets[row], options.rate);
    }
    const double error = mean_squared_miss(network, validation, neurons);
    if (error < least) {
      least = error;
      best = network;
      history.best_cycle = cycle;
    }
    if (cycle == 1 || cycle % kCyclesPerLossPoint == 0) {
      history.losses.push_back({cycle, mean_squared_miss(network, training, neurons), error});
      progress(static_cast<double>(cycle) / options.most_cycles);
    }
    if (cycle - history.best_cycle >= options.patience) break;
  }
  network = std::move(best);
  return history;
}

}  // namespace glassforge::learn
