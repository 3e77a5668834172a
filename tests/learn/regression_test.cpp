#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "glassforge/core/random.hpp"
#include "glassforge/learn/folds.hpp"
#include "glassforge/learn/metrics.hpp"
#include "glassforge/learn/regression/linear.hpp"
#include "glassforge/learn/regression/regression_model.hpp"
#include "glassforge/learn/statistics.hpp"
#include "support/files.hpp"

namespace glassforge::learn {
namespace {

TEST(Statistics, TiedValuesShareTheirRank) {
  EXPECT_THAT(ranks(std::vector{5.0, 1.0, 5.0, 9.0}), ::testing::ElementsAre(2.5, 1, 2.5, 4));
  // The example in the manual of scipy.stats.spearmanr.
  EXPECT_NEAR(spearman(std::vector{1.0, 2.0, 3.0, 4.0, 5.0}, std::vector{5.0, 6.0, 7.0, 8.0, 7.0}),
              0.8207826816681233, 1e-12);
  EXPECT_TRUE(std::isnan(pearson(std::vector{1.0, 2.0}, std::vector{0.1, 0.1})));
}

TEST(Statistics, StudentsIntervalsMatchTheTables) {
  EXPECT_NEAR(student_interval(0.9, 1), 6.314, 1e-3);
  EXPECT_NEAR(student_interval(0.9, 2), 2.920, 1e-3);
  EXPECT_NEAR(student_interval(0.95, 9), 2.262, 1e-3);
  EXPECT_NEAR(student_interval(0.9, 1000000), 1.645, 1e-3);
}

TEST(Metrics, MatchTheExamplesOfScikitLearn) {
  const std::vector truth = {3.0, -0.5, 2.0, 7.0};
  const std::vector predicted = {2.5, 0.0, 2.0, 8.0};
  EXPECT_NEAR(r_squared(truth, predicted), 0.9486, 1e-4);
  EXPECT_NEAR(root_mean_square_error(truth, predicted), std::sqrt(0.375), 1e-12);
  EXPECT_NEAR(mean_absolute_error(truth, predicted), 0.5, 1e-12);
  EXPECT_NEAR(mean_relative_error(truth, predicted), 0.3274, 1e-4);
}

RC_GTEST_PROP(Folds, KeepAGroupTogether, (const std::vector<std::uint8_t>& labels)) {
  std::vector<std::string> groups(labels.size());
  std::transform(labels.begin(), labels.end(), groups.begin(),
                 [](int label) { return std::to_string(label % 16); });
  const std::vector<int> folds = group_folds(groups, 4, 1);
  std::map<std::string, int> fold_of_group;
  for (std::size_t row = 0; row < groups.size(); ++row)
    RC_ASSERT(fold_of_group.emplace(groups[row], folds[row]).first->second == folds[row]);
}

// At the minimum, a predictor's covariance with the residuals is the penalty if it is in use, and
// no more than that if it is not.
RC_GTEST_PROP(Lasso, MeetsItsOptimalityConditions, (std::uint32_t seed)) {
  constexpr std::size_t kRows = 25;
  Random random(seed, "lasso test");
  Columns x(1 + random.below(30));
  std::vector<double> y;
  for (std::size_t row = 0; row < kRows; ++row) {
    const double common = random.normal();
    for (auto& column : x) column.push_back(100 + common + 0.05 * random.normal());
    y.push_back(x.front().back() - 3 * x.back().back() + 0.1 * random.normal());
  }
  const double penalty = std::pow(10.0, random.uniform(-3, 0));
  LinearSolver solver(x, kRows);
  const Plane plane = solver.lasso(y, std::vector{penalty}).front();
  const std::vector<double> predicted = plane.predict(x, kRows);
  for (std::size_t j = 0; j < x.size(); ++j) {
    double covariance = 0;
    for (std::size_t row = 0; row < kRows; ++row)
      covariance +=
          (x[j][row] - solver.means()[j]) / solver.scales()[j] * (y[row] - predicted[row]) / kRows;
    const double slope = plane.coefficients[j];
    RC_ASSERT((slope == 0 ? std::abs(covariance) - penalty
                          : std::abs(covariance - std::copysign(penalty, slope))) < 1e-8);
  }
}

// Saved from y = 1 + 2x ± 1 at x = 0 ... 19.
TEST(RegressionModel, OpensVersionOne) {
  const std::string json = read_file(test::source_path("tests/data/regression-1.json"));
  const RegressionModel model = parse_regression_model(json, "m");
  const LinearModel* line = model.find("y");
  ASSERT_NE(line, nullptr);
  const Interval centre = line->predict(std::vector{9.5});
  const Interval far = line->predict(std::vector{109.5});
  EXPECT_NEAR(centre.value, 20, 1e-9);
  // The textbook's leverage, 1/n + (x - mean)² / Sxx.
  EXPECT_NEAR((far.high - far.low) / (centre.high - centre.low),
              std::sqrt((1.05 + 1e4 / 665) / 1.05), 1e-6);
  EXPECT_THAT(line->outside_range(std::vector{19.5}), ::testing::ElementsAre(0));
  EXPECT_EQ(model.constant_texts.at("source"), "simulation");
  EXPECT_EQ(to_json(model), json);
  EXPECT_REFUSED(parse_regression_model(json.substr(0, 200), "m"), "damaged");
  EXPECT_REFUSED(
      parse_regression_model(R"({"format": "glassforge regression", "version": 2})", "m"),
      "version 2");
}

}  // namespace
}  // namespace glassforge::learn
