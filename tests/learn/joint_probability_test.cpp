#include "glassforge/learn/joint_probability.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>
#include <numbers>
#include <vector>

namespace glassforge::learn {
namespace {

double chance_of_pair(QuantileInterval first, QuantileInterval second, double correlation) {
  return joint_probability(std::vector{first, second},
                           std::vector{1.0, correlation, correlation, 1.0});
}

TEST(JointProbability, MatchesSheppardsOrthantFormula) {
  for (const double correlation : {-0.9, -0.5, 0.2, 0.5, 0.75, 0.9}) {
    const double exact = 0.25 + std::asin(correlation) / (2 * std::numbers::pi);
    EXPECT_NEAR(chance_of_pair({0.5, 1}, {0.5, 1}, correlation), exact, 0.01) << correlation;
    EXPECT_NEAR(chance_of_pair({0, 0.5}, {0.5, 1}, correlation), 0.5 - exact, 0.01) << correlation;
  }
}

TEST(JointProbability, GivesOneInNPlusOneForHalfCorrelatedOrthants) {
  for (std::size_t count = 1; count <= 6; ++count) {
    std::vector<double> correlations(count * count, 0.5);
    for (std::size_t i = 0; i < count; ++i) correlations[i * count + i] = 1;
    EXPECT_NEAR(joint_probability(std::vector(count, QuantileInterval{0.5, 1}), correlations),
                1.0 / static_cast<double>(count + 1), 0.003);
  }
}

TEST(JointProbability, MultipliesIndependentEventsAndNeverExceedsTheRarest) {
  EXPECT_TRUE(rc::check([] {
    const auto interval = [] {
      const int from = *rc::gen::inRange(0, 101);
      return QuantileInterval{from / 100.0, *rc::gen::inRange(from, 101) / 100.0};
    };
    const QuantileInterval a = interval();
    const QuantileInterval b = interval();
    RC_ASSERT(std::abs(chance_of_pair(a, b, 0) - (a.to - a.from) * (b.to - b.from)) < 1e-7);
    const double tied = chance_of_pair(a, b, *rc::gen::inRange(-100, 101) / 100.0);
    RC_ASSERT(tied >= 0 && tied <= std::min(a.to - a.from, b.to - b.from) + 1e-7);
  }));
}

}  // namespace
}  // namespace glassforge::learn
