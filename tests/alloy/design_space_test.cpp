#include <rapidcheck.h>

#include <set>

#include "glassforge/alloy/design/goals.hpp"
#include "glassforge/alloy/design/moves.hpp"
#include "glassforge/alloy/design/practice.hpp"
#include "glassforge/alloy/design/space.hpp"
#include "support/files.hpp"

namespace glassforge::alloy::design {
namespace {

std::vector<Element> quaternary() {
  return {parse_element("Al"), parse_element("Ni"), parse_element("Cu"), parse_element("Zr")};
}

std::set<std::string> formulas_in(const Space& space) {
  std::set<std::string> formulas;
  for (const Mix& mix : space.enumerate(1000000).value_or(std::vector<Mix>())) {
    EXPECT_TRUE(formulas.insert(mix.composition().formula()).second);
  }
  return formulas;
}

TEST(DesignSpace, HasAsManyAlloysAsStarsAndBarsSay) {
  // C(4, k) systems, each with C(19, k - 1) ways to share 20 steps.
  const Space space({.step_at_percent = 5}, quaternary());
  EXPECT_EQ(formulas_in(space).size(), 6 * 19 + 4 * 171 + 969);
  EXPECT_FALSE(space.enumerate(1000));
}

TEST(DesignSpace, EnumeratesWhatPlainLoopsFindUnderAnyLimits) {
  const std::vector<Element> elements = quaternary();
  EXPECT_TRUE(rc::check([&] {
    Limits limits{.most_components = *rc::gen::inRange(3, 5), .step_at_percent = 10};
    const int lowest = *rc::gen::inRange(0, 25);
    limits.ranges = {{elements[0], 1.0 * lowest, 1.0 * *rc::gen::inRange(lowest + 10, 101)}};
    limits.bases.assign(elements.begin() + *rc::gen::inRange(2, 5), elements.end());
    if (*rc::gen::arbitrary<bool>()) limits.near = parse_formula("Zr47Cu38Al15");
    limits.most_change_at_percent = 25;

    std::set<std::string> expected;
    for (int code = 0; code < 11 * 11 * 11; ++code) {
      const int a = code % 11;
      const int b = code / 11 % 11;
      const int c = code / 121;
      if (a + b + c > 10) continue;
      const Composition alloy{{elements[0], 1.0 * a},
                              {elements[1], 1.0 * b},
                              {elements[2], 1.0 * c},
                              {elements[3], 10.0 - a - b - c}};
      bool led = limits.bases.empty();
      for (const Element base : limits.bases) led |= alloy.base() == base;
      const int size = static_cast<int>(alloy.size());
      if (led && size >= 2 && size <= limits.most_components && 10 * a >= lowest &&
          10 * a <= limits.ranges[0].highest_at_percent &&
          (!limits.near || distance(alloy, *limits.near) < 0.25 + 1e-9)) {
        expected.insert(alloy.formula());
      }
    }
    RC_ASSERT(formulas_in(Space(limits, elements)) == expected);
  }));
}

TEST(DesignSpace, MovesStayWithinTheLimits) {
  const Element nickel = parse_element("Ni");
  const Space space(
      {.bases = {parse_element("Zr")}, .ranges = {{nickel, 5, 9}}, .most_components = 3},
      quaternary());
  Random random(1, "test");
  std::vector<Mix> mixes;
  while (mixes.size() < 2000) {
    const auto mix = mixes.size() < 10
                         ? random_mix(space, random)
                         : vary(space, mixes.back(), mixes[random.below(mixes.size())], random);
    if (mix) mixes.push_back(*mix);
  }
  add_neighbours(space, Mix(mixes.back()), mixes);
  for (const Mix& mix : mixes) {
    const Composition alloy = mix.composition();
    EXPECT_LE(alloy.size(), 3);
    EXPECT_NEAR(alloy.fraction(nickel), 0.07, 0.02 + 1e-9);
    EXPECT_EQ(alloy.base().symbol(), "Zr");
  }
}

TEST(DesignSpace, RefusesLimitsThatContradictEachOther) {
  const std::vector<Element> all = quaternary();
  const Element al = all[0];
  EXPECT_REFUSED(Space({.step_at_percent = 3}, all), "divides 100");
  EXPECT_REFUSED(Space({.excluded = {al}, .required = {al}}, all), "Al is both excluded");
  EXPECT_REFUSED(Space({.ranges = {{al, 60, 70}, {all[1], 50, 60}}}, all), "total 110");
  EXPECT_REFUSED(Space({.ranges = {{al, 10.2, 10.8}}}, all), "finer --step");
  EXPECT_REFUSED(Space({.fewest_components = 5}, all), "from 4 elements");
  EXPECT_REFUSED(Space({.excluded = {al}, .near = parse_formula("Zr80Al20")}, all), "--max-change");
}

TEST(DesignSpace, LeavesOutHazardsUnlessTheyAreNamed) {
  std::vector<Element> known = quaternary();
  for (const char* symbol : {"U", "Pb", "Cd", "N", "Tc"}) known.push_back(parse_element(symbol));
  EXPECT_EQ(Space({}, known).elements(), quaternary());
  EXPECT_EQ(Space({.ranges = {{parse_element("Pb"), 0, 5}}}, known).elements().size(), 5);
}

TEST(DesignPractice, PassesFamousGlassesAndStopsWhatCannotBeMelted) {
  for (const char* glass :
       {"Zr41.2Ti13.8Cu12.5Ni10Be22.5", "Pd40Cu30Ni10P20", "Mg65Cu25Gd10", "Ca65Mg15Zn20",
        "Fe48Cr15Mo14C15B6Er2", "Co43Fe20Ta5.5B31.5", "Ce68Cu20Al10Nb2"}) {
    EXPECT_EQ(melting_trouble(parse_formula(glass)), 0) << glass;
  }
  for (const char* mixture :
       {"Zr60Cu30Zn10", "Mg70Cu28W2", "Fe50Ag30B20", "Nb60Ni35Mg5", "Fe60C40", "B60Co40"}) {
    EXPECT_GT(melting_trouble(parse_formula(mixture)), 0) << mixture;
  }
}

std::string bound_as_read(std::string_view text) {
  Goals goals;
  goals.add_want(text);
  return goals.bounds.empty() ? spell(goals.targets.at(0)) : spell(goals.bounds.at(0));
}

TEST(DesignGoals, ReadsWishesAsPeopleTypeThem) {
  for (const char* text : {"E>=180", " e > 180 ", "E≥180GPa", "180<=E", "youngs_modulus_GPa=>1.8e2",
                           "E>=180000 MPa"}) {
    EXPECT_EQ(bound_as_read(text), "E>=180 GPa") << text;
  }
  for (const char* text : {"E=80:100", "80<=E<=100", "100 > E > 80", "E=80000:100000MPa"}) {
    EXPECT_EQ(bound_as_read(text), "E=80:100 GPa") << text;
  }
  EXPECT_EQ(bound_as_read("Tg<=400°C"), "Tg<=673.15 K");
  EXPECT_EQ(bound_as_read("supercooled_range>=60 C"), "supercooled_range>=60 K");
  EXPECT_EQ(bound_as_read("p_bulk>=80%"), "p_bulk>=0.8");
  EXPECT_EQ(bound_as_read("yield==4"), "yield=4 GPa");
}

TEST(DesignGoals, RefusesWhatItCannotRead) {
  EXPECT_REFUSED(bound_as_read("E"), "in quotes");
  EXPECT_REFUSED(bound_as_read("strong>=3"), "is not a property");
  EXPECT_REFUSED(bound_as_read("yield>=3,5"), "decimal point");
  EXPECT_REFUSED(bound_as_read("E>=180 K"), "is not a unit of E");
  EXPECT_REFUSED(bound_as_read("E=80-100"), "colon");
  EXPECT_REFUSED(bound_as_read("p_glass>=80"), "from 0 to 1");
  Goals goals;
  goals.add_want("E>=200");
  EXPECT_REFUSED(goals.add_want("E<=100"), "above 200 and below 100");
}

TEST(DesignGoals, RefusesABareNumberThatIsPlainlyInAnotherUnit) {
  EXPECT_REFUSED(bound_as_read("hardness>=6"), "'6 GPa', which is 611.8 HV");
  EXPECT_REFUSED(bound_as_read("yield=1500:2000"), "'1500 MPa'");
  EXPECT_REFUSED(bound_as_read("Tg>=200"), "473.1 K");
  EXPECT_REFUSED(bound_as_read("density<=7000"), "'7000 kg/m3'");
  EXPECT_REFUSED(bound_as_read("elastic_limit>=0.02"), "'0.02 fraction', which is 2 %");
  EXPECT_EQ(bound_as_read("elastic_limit>=0.02 fraction"), "elastic_limit>=2 %");
  EXPECT_EQ(bound_as_read("Tg=200:700K"), "Tg=200:700 K");
  EXPECT_EQ(bound_as_read("Tg=0:700"), "Tg<=700 K");
  EXPECT_EQ(bound_as_read("yield>=20"), "yield>=20 GPa");
}

TEST(DesignGoals, ReadsOrRefusesAnyText) {
  EXPECT_TRUE(rc::check([] {
    const auto pieces = *rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
        "E", "Tg", "p_bulk", ">", "<=", "=", ":", "1", "0.5", "-", "e9", " ", "C", "%", "\xE2"));
    std::string text;
    for (std::size_t i = 0; i < std::min<std::size_t>(pieces.size(), 6); ++i) text += pieces[i];
    Goals goals;
    try {
      goals.add_want(text);
    } catch (const InputError&) {
      return;
    }
    RC_ASSERT(goals.measures().size() == 1U);
  }));
}

}  // namespace
}  // namespace glassforge::alloy::design
