#include "glassforge/alloy/alloy_sample.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <set>

#include "glassforge/alloy/screen.hpp"
#include "support/files.hpp"

namespace glassforge::alloy {
namespace {

SampleSpace first_elements(int count, std::size_t most_components, double step) {
  SampleSpace space{.most_components = most_components, .step_percent = step};
  for (int number = 1; number <= count; ++number) space.elements.emplace_back(number);
  return space;
}

RC_GTEST_PROP(AlloySample, AlloysDifferAndLieOnTheGrid, ()) {
  const double step = *rc::gen::element(0.5, 2.5, 10.0, 25.0, 50.0);
  const AlloySample sample(first_elements(*rc::gen::inRange(2, 97), *rc::gen::inRange(2, 11), step),
                           *rc::gen::inRange(1, 200), *rc::gen::arbitrary<std::uint64_t>());
  std::set<std::string> formulas;
  bool on_grid = true;
  for (std::uint64_t i = 0; i < sample.size(); ++i) {
    formulas.insert(sample[i].formula());
    for (const Component& part : sample[i]) {
      on_grid = on_grid && std::abs(std::remainder(100 * part.fraction, step)) < 1e-6;
    }
  }
  RC_ASSERT(on_grid);
  RC_ASSERT(formulas.size() == sample.size());
}

TEST(AlloySample, ASmallSpaceIsDrawnWhole) {
  // Ten steps go to five elements in 14 choose 4 ways, five of which are pure.
  const AlloySample sample(first_elements(5, 7, 10), 5000, 1);
  std::set<std::string> formulas;
  for (std::uint64_t i = 0; i < sample.size(); ++i) formulas.insert(sample[i].formula());
  EXPECT_EQ(formulas.size(), 1001 - 5);
}

TEST(AlloySample, FavoursNoElementAndNoNumberOfComponents) {
  const AlloySample sample({paper_elements()}, 50000, 1);
  std::map<Element, double> shares;
  std::map<std::size_t, int> counts;
  for (std::uint64_t i = 0; i < sample.size(); ++i) {
    const Composition alloy = sample[i];
    ++counts[alloy.size()];
    for (const auto& [element, fraction] : alloy) shares[element] += fraction / 50000;
  }
  ASSERT_EQ(shares.size(), 32);
  for (const auto& [element, share] : shares) EXPECT_NEAR(share, 1.0 / 32, 0.0015);
  EXPECT_EQ(counts[2], 32 * 31 / 2 * 9);
  for (std::size_t size = 3; size <= 7; ++size) EXPECT_NEAR(counts[size], (50000 - 4464) / 5.0, 1);
}

TEST(AlloySample, RefusesAnImpossibleSpace) {
  EXPECT_REFUSED(AlloySample(first_elements(5, 3, 7), 10, 1), "does not divide 100");
  EXPECT_REFUSED(AlloySample(first_elements(1, 3, 10), 10, 1), "no alloy of 2 components");
  EXPECT_REFUSED(AlloySample(first_elements(50, 10, 0.1), 10, 1), "too fine");
  EXPECT_REFUSED(AlloySample(first_elements(50, 20, 1), 10, 1), "up to 10");
}

}  // namespace
}  // namespace glassforge::alloy
