// The search on a model written out by hand, whose optima are known.

#include "glassforge/alloy/design/design.hpp"

#include "support/files.hpp"

namespace glassforge::alloy::design {
namespace {

double share_of(const Composition& alloy, const char* symbol) {
  return alloy.fraction(parse_element(symbol));
}

/// Strength has a broad hill at Fe80B20 and a higher, narrower one at Co55B30Ta15. Iron raises the
/// modulus. Without boron or zirconium nothing forms a glass, and tungsten is unknown ground.
class HillModel : public Model {
 public:
  std::string_view method() const override { return "hills"; }
  void write(learn::ArchiveWriter& /*archive*/) const override {}
  std::vector<Element> elements() const override {
    std::vector<Element> all;
    for (const char* symbol :
         {"B", "Al", "Si", "Ti", "V", "Cr", "Fe", "Co", "Ni", "Cu", "Zr", "Nb", "Mo", "Ta", "W"}) {
      all.push_back(parse_element(symbol));
    }
    return all;
  }

 protected:
  Request trained_on() const override {
    return {{Quantity::E, Quantity::yield, Quantity::Dmax}, true};
  }

  void predict_batch(std::span<const Composition> alloys, const Request& /*request*/,
                     std::span<Prediction> results) const override {
    for (std::size_t i = 0; i < alloys.size(); ++i) {
      const Composition& alloy = alloys[i];
      Prediction& result = results[i];
      const double strength =
          std::max({0.5, 4 - 3 * distance(alloy, broad_), 5 - 9 * distance(alloy, narrow_)});
      const double width = 0.1 + share_of(alloy, "Nb");
      result[Quantity::yield] =
          Estimate::from_log(std::log(strength + 9 * share_of(alloy, "W")), width);
      result[Quantity::E] = Estimate::from_log(std::log(100 + 100 * share_of(alloy, "Fe")), width);
      result[Quantity::Dmax] = Estimate::from_log(std::log(10 - 9 * share_of(alloy, "Zr")), 0.5);
      result.p_glass = std::min(0.95, 5 * (share_of(alloy, "B") + share_of(alloy, "Zr")));
      result.p_bulk = result.p_glass * share_of(alloy, "Zr");
      result.novelty = 200 * share_of(alloy, "W") + 3 * share_of(alloy, "Nb");
    }
  }

 private:
  Composition broad_ = parse_formula("Fe80B20");
  Composition narrow_ = parse_formula("Co55B30Ta15");
};

const HillModel& hills() {
  static const HillModel model;
  return model;
}

Options hill_options(std::initializer_list<const char*> wants,
                     std::vector<Objective> objectives = {},
                     std::initializer_list<const char*> symbols = {}) {
  Options options{.goals = {.objectives = std::move(objectives)}, .evaluations = 20000};
  for (const char* want : wants) options.goals.add_want(want);
  for (const char* symbol : symbols) options.limits.elements.push_back(parse_element(symbol));
  return options;
}

Design design_on_hills(const Options& options, const Context& context = {}) {
  return design({hills(), hills()}, options, context);
}

std::vector<std::string> proposed(const Proposals& proposals) {
  std::vector<std::string> formulas;
  for (const Proposal& proposal : proposals) formulas.push_back(proposal.alloy.formula());
  return formulas;
}

TEST(Design, FindsBothHillsAndKeepsOffUnknownGround) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    const Design found = design_on_hills(hill_options({}, {{Quantity::yield}}), {.seed = seed});
    ASSERT_EQ(found.alloys.size(), 20);
    EXPECT_FALSE(found.exhaustive);
    EXPECT_EQ(found.alloys[0].alloy.formula(), "Co55B30Ta15");
    EXPECT_EQ(found.alloys[1].alloy.formula(), "Fe80B20");
    for (const Proposal& one : found.alloys) {
      EXPECT_EQ(share_of(one.alloy, "W"), 0);
      EXPECT_GE(one.prediction.p_glass, 0.7);
      for (const Proposal& other : found.alloys) {
        EXPECT_TRUE(&one == &other || distance(one.alloy, other.alloy) > 0.199);
      }
    }
  }
}

TEST(Design, DoesNotDependOnThreads) {
  const Options options = hill_options({"E>=120"}, {{Quantity::yield}, {Quantity::price, false}});
  const Design alone = design_on_hills(options);
  ASSERT_FALSE(alone.front.empty());
  EXPECT_EQ(proposed(alone.front), proposed(design_on_hills(options, {.threads = 3}).front));
}

TEST(Design, GivesTheExactFrontOfASmallSpace) {
  // Iron raises E and, past the hill, lowers the strength, until too little boron is left.
  const Design found =
      design_on_hills(hill_options({}, {{Quantity::yield}, {Quantity::E}}, {"Fe", "B"}));
  EXPECT_TRUE(found.exhaustive);
  EXPECT_EQ(found.evaluated, 99);
  const std::vector<std::string> front = proposed(found.front);
  ASSERT_GE(front.size(), 6);
  EXPECT_EQ(
      std::vector(front.begin(), front.begin() + 6),
      (std::vector<std::string>{"Fe80B20", "Fe81B19", "Fe82B18", "Fe83B17", "Fe84B16", "Fe85B15"}));
  EXPECT_GE(share_of(found.front.back().alloy, "B"), 0.14);
}

TEST(Design, PrefersTheSurerOfTwoAlloysThatMeetABound) {
  const std::vector<Composition> alloys = {parse_formula("Fe55Nb25B20"),
                                           parse_formula("Fe50Ni30B20"), parse_formula("Fe70Ni30")};
  for (const Options& options : {hill_options({"E>=135"}), hill_options({}, {{Quantity::E}})}) {
    EXPECT_THAT(proposed(rank({hills(), hills()}, alloys, options).alloys),
                ::testing::ElementsAre("Fe50Ni30B20", "Fe55Nb25B20"));
  }
  Options exploring = hill_options({"E>=135"});
  exploring.policy.explore = true;
  EXPECT_EQ(proposed(rank({hills(), hills()}, alloys, exploring).alloys).at(0), "Fe55Nb25B20");
}

TEST(Design, MindsThatErrorsAreCorrelated) {
  const std::vector<Composition> alloy = {parse_formula("Fe80B20")};
  const Design found =
      rank({hills(), hills()}, alloy, hill_options({"E>=179.99", "yield>=3.9999"}));
  const double correlation = error_correlation(Quantity::E, Quantity::yield);
  ASSERT_GT(correlation, 0.1);
  EXPECT_NEAR(found.alloys.at(0).p_success, 0.95 * (0.25 + std::asin(correlation) / 6.28319),
              0.005);
}

TEST(Design, WeighsADiameterByTheChanceOfABulkGlass) {
  // The diameter alone is largest where hardly anything casts in bulk.
  const Design found = design_on_hills(hill_options({"Dmax>=2"}, {}, {"Zr", "B"}));
  for (const Proposal& one : found.alloys) {
    EXPECT_GT(share_of(one.alloy, "Zr"), 0.5);
    EXPECT_LE(one.p_success, one.prediction.p_bulk);
  }
  // (10 - 9x) x peaks at x = 5/9.
  EXPECT_EQ(
      proposed(design_on_hills(hill_options({}, {{Quantity::Dmax}}, {"Zr", "B"})).alloys).at(0),
      "Zr56B44");
}

TEST(Design, ComesClosestToATarget) {
  EXPECT_EQ(proposed(design_on_hills(hill_options({"E=163.2"}, {}, {"Fe", "B"})).alloys).at(0),
            "Fe63B37");
}

TEST(Design, GivesTheNearestWhenNothingMeetsTheRequest) {
  const Design too_strong = design_on_hills(hill_options({"yield>=6"}));
  EXPECT_TRUE(too_strong.alloys.empty());
  EXPECT_EQ(proposed(too_strong.closest).at(0), "Co55B30Ta15");
  EXPECT_THAT(too_strong.closest[0].misses, ::testing::ElementsAre("yield>=6 GPa"));

  const Design crystals = design_on_hills(hill_options({"E>=150"}, {}, {"Fe", "Ni"}));
  EXPECT_TRUE(crystals.alloys.empty());
  EXPECT_THAT(crystals.closest.at(0).doubts, ::testing::ElementsAre("glass unlikely"));
  const Proposal alternative = crystals.alternative.value_or(crystals.closest[0]);
  EXPECT_GE(alternative.prediction.p_glass, 0.7);
  EXPECT_LT(distance(alternative.alloy, crystals.closest[0].alloy), 0.16);
}

TEST(Design, LowersItsOwnOddsForANarrowBound) {
  const Design found =
      design_on_hills(hill_options({"E=149.5:151.5"}, {{Quantity::yield}}, {"Fe", "B"}));
  EXPECT_THAT(proposed(found.alloys), ::testing::ElementsAre("Fe51B49", "B50Fe50"));
}

TEST(Design, ImprovesAnAlloyBySmallChanges) {
  Options options = hill_options({}, {{Quantity::yield}});
  options.limits.near = parse_formula("Fe65Ni15B20");
  const Design found = design_on_hills(options);
  EXPECT_EQ(proposed(found.alloys).at(0), "Fe75B20Ni5");
  for (const Proposal& one : found.alloys) EXPECT_GT(one.prediction[Quantity::yield].value, 3.55);

  options.limits.near = parse_formula("Fe80B20");
  EXPECT_TRUE(design_on_hills(options).origin_is_best);
}

}  // namespace
}  // namespace glassforge::alloy::design
