#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "glassforge/lab/glass_transition.hpp"
#include "glassforge/lab/heat_treatment.hpp"
#include "glassforge/lab/melt.hpp"
#include "glassforge/md/potentials/zhou2004.hpp"
#include "support/files.hpp"
#include "support/samples.hpp"

namespace glassforge::lab {
namespace {

TEST(HeatTreatment, IsReadAsPeopleTypeIt) {
  const HeatTreatment expected = {{700, 1e12, {}}, {{}, {}, 2000}, {300, {}, 50}};
  for (const char* text : {"ramp to 700 K at 1e12 K/s, hold 2 ns, ramp to 300 K in 50 ps",
                           "RAMP 700k at 1E12; Hold for 2000ps\nramp 300 in 5e4 fs,",
                           "ramp to 700 at 1 K/ps\r\nhold 2 ns\r\nramp to 300 in 50 ps\r\n",
                           "ramp to 700 at 1000 K/ns,hold 2 ns,ramp to 300 in 50 ps"}) {
    EXPECT_TRUE(parse_heat_treatment(text) == expected) << text;
  }
  EXPECT_REFUSED(parse_heat_treatment("hold 5"), "a unit after the time");
  EXPECT_REFUSED(parse_heat_treatment("hold 1,5 ns"), "like 1.5");
  EXPECT_REFUSED(parse_heat_treatment("ramp to 1,000 K"), "like 1.5 and 1000");
  EXPECT_REFUSED(parse_heat_treatment("ramp to 400 C"), "expected a comma before");
  EXPECT_REFUSED(parse_heat_treatment("ramp to -5 K"), "above zero");
  EXPECT_REFUSED(parse_heat_treatment(" , "), "empty");
}

RC_GTEST_PROP(HeatTreatment, ItsDescriptionReadsBack, (std::uint64_t seed)) {
  Random random(seed, "treatment");
  const HeatTreatment treatment = {{random.uniform(1, 3000), random.uniform(1e8, 1e17), {}},
                                   {{}, {}, random.uniform(1e-6, 1e4)},
                                   {random.uniform(1, 3000), {}, random.uniform(1, 9)},
                                   {random.uniform(1, 3000), {}, {}}};
  RC_ASSERT(parse_heat_treatment(describe(treatment)) == treatment);
}

TEST(HeatTreatment, BecomesSegments) {
  Plan plan;
  const auto treatment = parse_heat_treatment("ramp 700, hold 1 ns, ramp 800 in 4 ps");
  add_heat_treatment(plan, treatment, md::nvt(0, 2, 2500), 1e12);
  EXPECT_THAT(plan.stages, testing::ElementsAre("cool", "hold", "heat"));
  EXPECT_EQ(plan.segments[0].steps, 900'000);
  EXPECT_EQ(plan.segments[1].start_temperature_K, 700);
  EXPECT_DOUBLE_EQ(plan.time_ps(), 2804);
  EXPECT_REFUSED(add_heat_treatment(plan, treatment, md::nvt(0, 2, 2500), {}), "needs a rate");
}

std::optional<GlassTransition> transition_of_cooling(double kink_K, double coldest_K,
                                                     std::uint64_t seed) {
  Random random(seed, "cooling");
  std::vector<double> temperatures;
  std::vector<double> energies;
  for (int i = 0; i < 200; ++i) {
    const double t = 2500 - (2500 - coldest_K) * i / 199;
    const double above = std::max(0.0, t - kink_K);
    temperatures.push_back(t);
    // A liquid's heat capacity falls as it gets hotter.
    energies.push_back(-5 + 1.4e-4 * t + 8e-5 * above - 5e-9 * above * above +
                       1e-6 * t * random.normal());
  }
  return find_glass_transition(temperatures, energies);
}

RC_GTEST_PROP(GlassTransition, IsFoundInNoise, (std::uint64_t seed)) {
  const double kink_K = Random(seed, "kink").uniform(450, 900);
  const auto found = transition_of_cooling(kink_K, 100, seed);
  RC_ASSERT(std::abs(found.value_or(GlassTransition()).temperature_K / kink_K - 1) < 0.06);
}

TEST(GlassTransition, IsNotInventedForARampThatEndsInTheLiquid) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    EXPECT_FALSE(transition_of_cooling(700, 800, seed)) << seed;
  }
  EXPECT_FALSE(find_glass_transition({}, {}));
}

TEST(DisorderedStart, HasTheNearestWholeNumbersAndNoOverlap) {
  const Composition alloy = parse_formula("Zr52.5Cu17.9Ni14.6Al10Ti5");
  const md::Potential potential = md::zhou2004(symbols_of(alloy));
  const atoms::Frame frame = disordered_start(alloy, potential, 333, {40, 20, 8}, 1);
  EXPECT_THAT(frame.type_counts(), testing::ElementsAre(33, 59, 49, 17, 175));
  EXPECT_FALSE(find_overlap(frame));
  EXPECT_REFUSED(disordered_start(parse_formula("Zr99.9Cu0.1"), potential, 100, {13, 13, 13}, 1),
                 "would hold no Cu; use at least 1000 atoms");
}

TEST(Displacement, IgnoresDriftAndStrain) {
  const atoms::Frame earlier = test::b2_crystal(3.2, 8);
  atoms::Frame later = earlier;
  later.box.lengths *= 1.1;
  for (atoms::Vec3& position : later.positions) position = position * 1.1 + atoms::Vec3{5, 0, 0};
  EXPECT_NEAR(mean_squared_displacement_A2(earlier, later), 0, 1e-20);
  EXPECT_NEAR(mean_squared_displacement_A2(earlier, test::rattled(later, 1)), 3, 0.4);
}

}  // namespace
}  // namespace glassforge::lab
