#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "glassforge/learn/calibration.hpp"
#include "glassforge/learn/kernel_regression.hpp"
#include "glassforge/learn/network.hpp"
#include "glassforge/learn/soft_forest.hpp"

namespace glassforge::learn {
namespace {

KernelInputs points_on_a_line(std::size_t count, double from, double to) {
  KernelInputs inputs{FloatMatrix(count, 1), FloatMatrix(count, 1), FloatMatrix(count, 1)};
  for (std::size_t i = 0; i < count; ++i) {
    inputs.smooth(i, 0) = static_cast<float>(from + (to - from) * i / (count - 1));
    inputs.rough(i, 0) = inputs.smooth(i, 0) / 20;
  }
  return inputs;
}

TEST(KernelRegression, MatchesTheClosedFormForOneObservation) {
  const KernelInputs inputs = points_on_a_line(2, 0, 3);
  const KernelSettings settings{2, 1, 0.5F, 400, 0, 0, 0.25F};
  const std::vector<float> targets = {1.5F, 0};
  std::vector<float> noise(2, settings.noise_variance);
  const Clusters clusters = kernel_clusters(inputs, settings, 2);
  const KernelRegression fitted({inputs, targets, clusters, settings}, all_rows(1), noise);
  const auto kernel = [](double r) {
    return 1 + 2 * (1 + r) * std::exp(-r) + 0.5 * std::exp(-std::sqrt(r * r + 1e-3));
  };
  const auto estimates = fitted.predict(KernelQuery(inputs));
  EXPECT_NEAR(estimates[0].mean, 1.5 * kernel(0) / (kernel(0) + 0.25), 1e-3);
  EXPECT_NEAR(estimates[1].mean, 1.5 * kernel(3) / (kernel(0) + 0.25), 1e-3);
  EXPECT_LT(estimates[0].smooth_variance, 1e-3);
  EXPECT_NEAR(estimates[1].smooth_variance, 2 * (1 - std::pow(4 * std::exp(-3), 2)), 1e-3);
}

TEST(KernelRegression, FindsTheNoiseAndIgnoresOutliers) {
  const KernelInputs inputs = points_on_a_line(200, -15, 15);
  Random random(1, "noise");
  std::vector<float> targets(inputs.rows());
  for (std::size_t i = 0; i < targets.size(); ++i) {
    targets[i] = std::sin(inputs.smooth(i, 0) / 4) + 0.05 * random.normal();
  }
  EXPECT_NEAR(std::sqrt(tune_kernel(inputs, targets, random).noise_variance), 0.05, 0.015);
  for (std::size_t i = 9; i < targets.size(); i += 40) targets[i] += 3;
  const KernelSettings settings = tune_kernel(inputs, targets, random);
  const Clusters clusters = kernel_clusters(inputs, settings, 60);
  const auto worst_error = [&](int robust_passes) {
    std::vector<float> noise(targets.size(), settings.noise_variance);
    const auto estimates = KernelRegression({inputs, targets, clusters, settings},
                                            all_rows(targets.size()), noise, robust_passes)
                               .predict(KernelQuery(inputs));
    double worst = 0;
    for (std::size_t i = 0; i < targets.size(); ++i) {
      worst =
          std::max<double>(worst, std::abs(estimates[i].mean - std::sin(inputs.smooth(i, 0) / 4)));
    }
    return worst;
  };
  EXPECT_LT(worst_error(4), 0.1);
  EXPECT_GT(worst_error(0), 0.25);
}

TEST(Landmarks, ALonePointGetsItsOwn) {
  FloatMatrix points = points_on_a_line(101, 0, 1).smooth;
  points(50, 0) = 9;
  const Landmarks landmarks(Clusters(points, 2).centres(points, all_rows(points.rows())));
  const std::vector<float> distances = landmarks.nearest_distances({with_lengths(points)});
  EXPECT_NEAR(distances[50], 0, 1e-2);
  EXPECT_NEAR(distances[0], 0.5, 1e-4);
}

TEST(Network, LearnsAProductAndSkipsUnknownTargets) {
  Random random(1, "examples");
  Examples examples{FloatMatrix(400, 2), FloatMatrix(400, 2), FloatMatrix(400, 2)};
  for (std::size_t i = 0; i < 400; ++i) {
    for (float& input : examples.inputs.row(i)) input = static_cast<float>(random.uniform(-1, 1));
    examples.targets(i, 0) = examples.inputs(i, 0) * examples.inputs(i, 1);
    examples.weights(i, 0) = 1;
    const bool known = i % 4 == 0;
    examples.targets(i, 1) = known ? examples.inputs(i, 0) : 50;
    examples.weights(i, 1) = known ? 1 : 0;
  }
  const NetworkOptions options{.width = 32, .steps = 1500, .input_noise = 0};
  Network network(examples, options, random);
  network.train(examples, all_rows(300), options, random, silent_monitor());
  FloatMatrix outputs;
  network.predict(examples.inputs, outputs);
  for (std::size_t i = 300; i < 400; ++i) {
    EXPECT_NEAR(outputs(i, 0), examples.targets(i, 0), 0.08);
    EXPECT_NEAR(outputs(i, 1), examples.inputs(i, 0), 0.08);
  }
}

TEST(SoftForest, LearnsAStepWithoutAJump) {
  FloatMatrix inputs;
  transpose(points_on_a_line(12, -3, 3).smooth.block(), inputs);
  const std::vector<float> targets = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1};
  const std::vector<float> weights(12, 1);
  const std::vector forest = {
      SoftTree({inputs, targets, weights}, all_rows(12), Random(1, "tree"))};
  const std::vector<float> curve = predict_forest(forest, points_on_a_line(6001, -3, 3).smooth);
  EXPECT_NEAR(curve.front(), 0, 1e-4);
  EXPECT_NEAR(curve.back(), 1, 1e-4);
  for (std::size_t i = 1; i < curve.size(); ++i) ASSERT_NEAR(curve[i], curve[i - 1], 0.05);
}

double walk_down(std::span<const SoftTree::Node> nodes, std::size_t at,
                 std::span<const float> point) {
  const SoftTree::Node& node = nodes[at];
  if (node.lower == 0) return node.value;
  const double upper =
      std::clamp(0.5 + (point[node.input] - node.value) * node.steepness, 0.0, 1.0);
  return (upper < 1 ? (1 - upper) * walk_down(nodes, node.lower, point) : 0) +
         (upper > 0 ? upper * walk_down(nodes, node.lower + 1, point) : 0);
}

TEST(SoftForest, GivesWhatAPlainWalkDownEachTreeGives) {
  Random random(1, "points");
  FloatMatrix points(2101, 5);
  std::vector<float> targets;
  for (std::size_t i = 0; i < points.rows(); ++i) {
    for (float& value : points.row(i)) value = static_cast<float>(random.normal());
    targets.push_back(static_cast<float>(points(i, 0) * points(i, 1) + random.normal()));
  }
  FloatMatrix inputs;
  transpose(points.block(), inputs);
  const std::vector<float> weights(points.rows(), 1);
  const std::vector forest = {SoftTree({inputs, targets, weights}, all_rows(600), Random(1, "a")),
                              SoftTree({inputs, targets, weights}, all_rows(1), Random(1, "b"))};
  const std::vector<float> predicted = predict_forest(forest, points);
  for (std::size_t i = 0; i < points.rows(); ++i) {
    const double sum = walk_down(forest[0].nodes(), 0, points.row(i)) + targets[0];
    ASSERT_NEAR(predicted[i], sum / 2, 1e-5);
  }
}

TEST(Calibration, IntervalsFollowTheTermThatSetsTheErrors) {
  Random random(1, "errors");
  std::vector<HeldOutError> errors(4000);
  for (HeldOutError& row : errors) {
    row.terms = {1, std::exp(random.uniform(-2, 5)), std::exp(random.uniform(-2, 5)), 0, 0};
    row.error = std::sqrt(1 + row.terms[1]) * random.normal();
  }
  const IntervalRule rule = fit_interval_rule(errors, {{1, 1, 1, 1, 1}});
  // 92% of a normal distribution lies within 1.75 standard deviations.
  EXPECT_NEAR(rule.half_width({1, 99, 0, 0, 0}), 17.5, 1.5);
  EXPECT_NEAR(rule.half_width({1, 3, 20, 0, 0}), 3.5, 0.5);
}

TEST(Calibration, TheLogisticRuleRecoversItsLaw) {
  Random random(1, "outcomes");
  const LogisticRule law{{-0.5, 1.5}};
  std::vector<HeldOutOutcome> outcomes(5000);
  for (HeldOutOutcome& row : outcomes) {
    row.terms = {1, random.normal(), random.normal()};
    row.outcome = random.uniform() < 1 / (1 + std::exp(0.5 - 1.5 * row.terms[1]));
  }
  const LogisticRule rule = fit_logistic_rule(outcomes, {});
  for (std::size_t i = 0; i < 3; ++i) EXPECT_NEAR(rule.weights[i], law.weights[i], 0.12);
}

}  // namespace
}  // namespace glassforge::learn
