#include "glassforge/learn/network.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/core/error.hpp"

namespace glassforge::learn {
namespace {

FloatMatrix normal_matrix(std::size_t rows, std::size_t columns, double spread, Random& random) {
  FloatMatrix result(rows, columns);
  for (std::size_t i = 0; i < rows; ++i) {
    for (float& value : result.row(i)) value = static_cast<float>(spread * random.normal());
  }
  return result;
}

void multiply_in_place(FloatMatrix& left, const FloatMatrix& right, FloatMatrix& scratch) {
  scratch.reshape(left.rows(), right.columns());
  multiply(left.block(), right.block(), scratch.block());
  std::swap(left, scratch);
}

}  // namespace

struct AdamState {
  explicit AdamState(const FloatMatrix& like)
      : gradient(like.rows(), like.columns()), mean(gradient), square(gradient) {}

  // The gradient is inputs' * errors.
  void descend(FloatMatrix& weights, const FloatMatrix& inputs, const FloatMatrix& errors,
               AdamStep step) {
    multiply(inputs.block().transposed(), errors.block(), gradient.block());
    adam_update(weights, gradient, mean, square, step);
  }

  FloatMatrix gradient;
  FloatMatrix mean;
  FloatMatrix square;
};

class Network::Trainer {
 public:
  Trainer(Network& network, const NetworkOptions& options, Random& random)
      : network_(network),
        options_(options),
        random_(random),
        shortcut_state_(network.shortcut_),
        activity_(network.layers_.size()),
        slopes_(network.layers_.size()),
        ones_(options.batch, 1),
        noise_(normal_matrix(1, kNoisePool + network.inputs(), options.input_noise, random)) {
    for (const Layer& layer : network.layers_) {
      weight_states_.emplace_back(layer.weights);
      bias_states_.emplace_back(layer.bias);
    }
    for (std::size_t i = 0; i < options.batch; ++i) ones_(i, 0) = 1;
    activity_[0].reshape(options.batch, network.inputs());
    transpose(network.coupling_.block(), coupling_back_);
  }

  void step(const Examples& examples, std::span<const std::size_t> batch, std::size_t number) {
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const std::span<float> input = activity_[0].row(i);
      std::copy_n(examples.inputs.row(batch[i]).data(), input.size(), input.data());
      add_scaled(input, noise_.row(0).subspan(random_.below(kNoisePool)), 1);
    }
    forward();
    if (network_.coupling_.rows() > 0) multiply_in_place(errors_, network_.coupling_, scratch_);
    differentiate_loss(examples, batch);
    if (network_.coupling_.rows() > 0) multiply_in_place(errors_, coupling_back_, scratch_);
    backward(static_cast<float>(number));
  }

 private:
  // Noise is read from a random place in a pool: drawing it afresh would take longer than the step.
  static constexpr std::size_t kNoisePool = 8192;

  void forward() {
    const std::vector<Layer>& layers = network_.layers_;
    for (std::size_t i = 0; i + 1 < layers.size(); ++i) {
      affine(activity_[i].block(), layers[i].weights, layers[i].bias, activity_[i + 1]);
      apply_soft_rectifier(activity_[i + 1], &slopes_[i + 1]);
    }
    affine(activity_.back().block(), layers.back().weights, layers.back().bias, errors_);
    multiply(activity_[0].block(), network_.shortcut_.block(), errors_.block(), Update::add);
  }

  void differentiate_loss(const Examples& examples, std::span<const std::size_t> batch) {
    constexpr float kRounding = 0.025F;
    const bool logistic = options_.loss == NetworkOptions::Loss::logistic;
    if (logistic) apply_sigmoid(errors_);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      for (std::size_t j = 0; j < errors_.columns(); ++j) {
        float error = errors_(i, j) - examples.targets(batch[i], j);
        if (!logistic) error /= std::sqrt(error * error + kRounding * kRounding);
        errors_(i, j) = error * examples.weights(batch[i], j) / static_cast<float>(batch.size());
      }
      std::fill(&errors_(i, 0) + errors_.columns(), &errors_(i, 0) + errors_.stride(), 0.0F);
    }
  }

  void backward(float number) {
    // The rate rises over the first twentieth of the steps, then falls to nothing.
    const float done = number / static_cast<float>(options_.steps);
    const float rate = options_.rate * std::min(20 * done, (1 - done) / 0.95F);
    const float corrected = rate * std::sqrt(1 - std::pow(AdamStep::kSmoothing, number)) /
                            (1 - std::pow(AdamStep::kMomentum, number));
    const float decay = rate * options_.weight_decay;
    shortcut_state_.descend(network_.shortcut_, activity_[0], errors_,
                            {corrected / 5, 1 - decay / 5});
    for (std::size_t i = network_.layers_.size(); i-- > 0;) {
      Layer& layer = network_.layers_[i];
      if (i > 0) transpose(layer.weights.block(), weights_back_);
      weight_states_[i].descend(layer.weights, activity_[i], errors_, {corrected, 1 - decay});
      bias_states_[i].descend(layer.bias, ones_, errors_, {corrected, 1});
      if (i == 0) break;
      multiply_in_place(errors_, weights_back_, scratch_);
      multiply_each(errors_, slopes_[i]);
    }
  }

  Network& network_;
  const NetworkOptions& options_;
  Random& random_;
  AdamState shortcut_state_;
  std::vector<AdamState> weight_states_;
  std::vector<AdamState> bias_states_;
  std::vector<FloatMatrix> activity_;  // What enters each layer.
  std::vector<FloatMatrix> slopes_;
  FloatMatrix ones_;
  FloatMatrix noise_;
  FloatMatrix errors_;
  FloatMatrix scratch_;
  FloatMatrix weights_back_;
  FloatMatrix coupling_back_;
};

Network::Network(const Examples& examples, const NetworkOptions& options, Random random)
    : shortcut_(examples.inputs.columns(), examples.targets.columns()),
      coupling_(options.coupling) {
  for (std::size_t i = 0; i <= options.hidden_layers; ++i) {
    const bool last = i == options.hidden_layers;
    const std::size_t from = i == 0 ? inputs() : options.width;
    const std::size_t to = last ? outputs() : options.width;
    const double spread = (last ? 0.1 : 1) / std::sqrt(from);
    layers_.push_back({normal_matrix(from, to, spread, random), FloatMatrix(1, to)});
  }
}

void Network::train(const Examples& examples, std::span<const std::size_t> rows,
                    const NetworkOptions& options, Random random, Monitor& monitor) {
  Trainer trainer(*this, options, random);
  std::vector<std::size_t> waiting;
  std::vector<std::size_t> batch(options.batch);
  for (std::size_t step = 1; step <= options.steps && !rows.empty(); ++step) {
    if (monitor.stop_requested()) throw Interrupted();
    for (std::size_t& row : batch) {
      if (waiting.empty()) {
        waiting.assign(rows.begin(), rows.end());
        random.shuffle(waiting);
      }
      row = waiting.back();
      waiting.pop_back();
    }
    trainer.step(examples, batch, step);
  }
}

Network::Network(ArchiveReader& archive)
    : shortcut_(archive.matrix()), coupling_(archive.matrix()) {
  std::size_t width = inputs();
  for (std::size_t left = archive.count(); left > 0; --left) {
    Layer layer{archive.matrix(), archive.matrix()};
    archive.expect(layer.weights.rows() == width && layer.bias.rows() == 1 &&
                   layer.bias.columns() == layer.weights.columns());
    width = layer.weights.columns();
    layers_.push_back(std::move(layer));
  }
  archive.expect(!layers_.empty() && width == outputs());
  archive.expect(coupling_.rows() == 0 ||
                 (coupling_.rows() == width && coupling_.columns() == width));
}

void Network::write(ArchiveWriter& archive) const {
  archive.matrix(shortcut_);
  archive.matrix(coupling_);
  archive.count(layers_.size());
  for (const Layer& layer : layers_) {
    archive.matrix(layer.weights);
    archive.matrix(layer.bias);
  }
}

void Network::predict(const FloatMatrix& inputs, FloatMatrix& outputs) const {
  thread_local FloatMatrix hidden[2];
  const FloatMatrix* entering = &inputs;
  for (std::size_t i = 0; i + 1 < layers_.size(); ++i) {
    affine(entering->block(), layers_[i].weights, layers_[i].bias, hidden[i % 2]);
    apply_soft_rectifier(hidden[i % 2]);
    entering = &hidden[i % 2];
  }
  affine(entering->block(), layers_.back().weights, layers_.back().bias, outputs);
  multiply(inputs.block(), shortcut_.block(), outputs.block(), Update::add);
  if (coupling_.rows() > 0) multiply_in_place(outputs, coupling_, hidden[0]);
}

std::vector<Network> read_networks(ArchiveReader& archive, std::size_t inputs,
                                   std::size_t outputs) {
  std::vector<Network> networks;
  for (std::size_t left = archive.count(); left > 0; --left) {
    const Network& network = networks.emplace_back(archive);
    archive.expect(network.inputs() == inputs && network.outputs() == outputs);
  }
  archive.expect(!networks.empty());
  return networks;
}

void write_networks(ArchiveWriter& archive, std::span<const Network> networks) {
  archive.count(networks.size());
  for (const Network& network : networks) network.write(archive);
}

}  // namespace glassforge::learn
