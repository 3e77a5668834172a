#include "glassforge/core/random.hpp"

#include "support/files.hpp"

namespace glassforge {
namespace {

// The known answers that Philox's authors publish with Random123.
TEST(Random, PhiloxGivesThePublishedAnswers) {
  EXPECT_THAT(philox({{0, 0, 0, 0}}, 0).word,
              testing::ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  EXPECT_THAT(philox({{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}}, 0x299f31d0a4093822).word,
              testing::ElementsAre(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
}

TEST(Random, StreamsDependOnSeedPurposeAndIndex) {
  const auto first = Random(1, "a", 0).bits();
  EXPECT_EQ(first, Random(1, "a", 0).bits());
  EXPECT_NE(first, Random(2, "a", 0).bits());
  EXPECT_NE(first, Random(1, "b", 0).bits());
  EXPECT_NE(first, Random(1, "a", std::uint64_t{1} << 32).bits());
}

TEST(Random, NormalNumbersHaveGaussianMoments) {
  Random random(1, "test");
  constexpr int kCount = 100000;
  double mean = 0, second = 0, fourth = 0;
  for (int draw = 0; draw < kCount; ++draw) {
    const double x = random.normal();
    mean += x / kCount;
    second += x * x / kCount;
    fourth += x * x * x * x / kCount;
  }
  EXPECT_NEAR(mean, 0, 0.015);
  EXPECT_NEAR(second, 1, 0.02);
  EXPECT_NEAR(fourth, 3, 0.15);
}

}  // namespace
}  // namespace glassforge
