#include "glassforge/learn/sigmoid_network.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace glassforge::learn {
namespace {

/// The definition, in double precision and with no shared code.
double textbook_output(const SigmoidNetwork& network, std::vector<double> values) {
  for (const SigmoidLayer& layer : network.layers) {
    std::vector<double> next;
    for (std::size_t neuron = 0; neuron < layer.bias.columns(); ++neuron) {
      double sum = layer.bias(0, neuron);
      for (std::size_t i = 0; i < values.size(); ++i) sum += layer.weights(i, neuron) * values[i];
      next.push_back(1 / (1 + std::exp(-sum)));
    }
    values = next;
  }
  return values[0];
}

TEST(SigmoidNetwork, AStepIsTheRateTimesTheGradientOfTheSquaredError) {
  Random stream(3, "test");
  const std::vector<double> inputs = {0.9, 0.2, 0.6};
  const std::vector<float> row(inputs.begin(), inputs.end());
  SigmoidNetwork network = SigmoidNetwork::random(3, std::vector<std::size_t>{18, 5}, stream);
  SigmoidNetwork stepped = network;
  Backpropagation().step(stepped, {row.data(), 1, 3, 3}, 0.95F, 0.3F);

  const auto expect_step = [&](float& weight, float after) {
    const float before = weight;
    const auto error_at = [&](float value) {
      weight = value;
      return std::pow(textbook_output(network, inputs) - 0.95, 2);
    };
    const double slope = (error_at(before + 0.01F) - error_at(before - 0.01F)) / 0.02;
    weight = before;
    EXPECT_NEAR(after - before, -0.3 * slope, 3e-4 * std::abs(slope) + 2e-7);
  };
  for (std::size_t depth = 0; depth < network.layers.size(); ++depth) {
    SigmoidLayer& layer = network.layers[depth];
    for (std::size_t neuron = 0; neuron < layer.bias.columns(); ++neuron) {
      expect_step(layer.bias(0, neuron), stepped.layers[depth].bias(0, neuron));
      for (std::size_t i = 0; i < layer.weights.rows(); ++i) {
        expect_step(layer.weights(i, neuron), stepped.layers[depth].weights(i, neuron));
      }
    }
  }
}

SigmoidExamples exclusive_or(float low, float high) {
  SigmoidExamples examples{FloatMatrix(4, 2), {low, high, high, low}};
  examples.inputs(1, 0) = examples.inputs(2, 1) = examples.inputs(3, 0) = examples.inputs(3, 1) = 1;
  return examples;
}

TEST(SigmoidNetwork, KeepsTheWeightsWithTheLeastValidationError) {
  // Training passes through the validation targets on its way to the more extreme ones.
  Random stream(1, "test");
  SigmoidNetwork network = SigmoidNetwork::random(2, std::vector<std::size_t>{8}, stream);
  const TrainingHistory history = train_until_validation_stalls(
      network, exclusive_or(0, 1), exclusive_or(0.25, 0.75),
      {.rate = 1, .most_cycles = 20000, .patience = 2000}, stream, [](double) {});
  EXPECT_NEAR(textbook_output(network, {1, 0}), 0.75, 0.08);
  EXPECT_NEAR(textbook_output(network, {1, 1}), 0.25, 0.08);
  EXPECT_LT(history.losses.back().training, 0.002);
  EXPECT_NEAR(history.losses.back().cycle, history.best_cycle + 2000, 10);
}

}  // namespace
}  // namespace glassforge::learn
