#include "glassforge/analysis/curve/curve.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "glassforge/core/random.hpp"
#include "glassforge/learn/statistics.hpp"
#include "support/files.hpp"

namespace glassforge::analysis {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

// Where 1.6 + 8 (e - 0.02) meets 80 (e - 0.002).
constexpr double kTwoSlopesYield = 1.6 + 8 * 0.16 / 72;

double two_slopes(double strain) { return std::min(80 * strain, 1.6 + 8 * (strain - 0.02)); }

Curve sampled_curve(const std::function<double(double)>& stress, double last_strain = 0.2,
                    double noise = 0, std::uint64_t seed = 1) {
  Random random(seed, "curve test");
  Curve curve;
  for (int row = 0; row * 0.0005 < last_strain + 1e-9; ++row) {
    curve.strain.push_back(row * 0.0005);
    curve.stress_GPa.push_back(stress(row * 0.0005) + noise * random.normal());
  }
  return curve;
}

TEST(Curve, MeasuresTwoSlopesExactly) {
  const CurveResult result = analyse_curve(sampled_curve(two_slopes));
  EXPECT_NEAR(result.youngs_modulus_GPa.value, 80, 0.01);
  EXPECT_NEAR(result.yield_strength_GPa.value, 1.618, 0.001);
  EXPECT_NEAR(result.uts_GPa.value, 3.04, 1e-6);
  EXPECT_NEAR(result.flow_stress_GPa.value, 2.84, 1e-4);
  EXPECT_NEAR(result.drop_stress_GPa.value, 0.2, 1e-4);
  EXPECT_NEAR(result.resilience_GJ_m3.value, kTwoSlopesYield * kTwoSlopesYield / 160, 1e-5);
  EXPECT_NEAR(result.toughness_GJ_m3.value, 0.016 + 0.18 * 2.32, 1e-4);
  EXPECT_NEAR(result.fit_window.to, 0.02, 0.001);
  EXPECT_FALSE(result.fracture_strength_GPa.known());
}

TEST(Curve, OffsetAndWindowsCanBeSet) {
  const CurveResult result =
      analyse_curve(sampled_curve(two_slopes), {.offset = 0.01,
                                                .fit_window = StrainRange{0.005, 0.01},
                                                .flow_window = {0.05, 0.07},
                                                .toughness_strain = 0.02});
  EXPECT_NEAR(result.yield_strength_GPa.value, 1.6 + 8 * 0.8 / 72, 1e-3);
  EXPECT_NEAR(result.flow_stress_GPa.value, 1.92, 1e-4);
  EXPECT_NEAR(result.toughness_GJ_m3.value, 0.016, 1e-5);
  EXPECT_REFUSED(analyse_curve(sampled_curve(two_slopes), {.flow_window = {0.2, 0.1}}),
                 "--flow-window");
}

TEST(Curve, UnderNoiseHalvesThePlainRulesErrorAndCoversTheTruth) {
  constexpr int kCurves = 100;
  double ours = 0;
  double plain = 0;
  int covered = 0;
  for (int seed = 0; seed < kCurves; ++seed) {
    const Curve curve = sampled_curve(two_slopes, 0.2, 0.08, seed);
    const Measured yield = analyse_curve(curve).yield_strength_GPa;
    ours += std::abs(yield.value - kTwoSlopesYield) / kCurves;
    covered +=
        std::abs(yield.value - kTwoSlopesYield) < learn::kNormalQuantile95 * yield.error ? 1 : 0;
    const learn::Line line =
        learn::fit_line(std::span(curve.strain).first(30), std::span(curve.stress_GPa).first(30));
    std::size_t row = 30;
    while (curve.stress_GPa[row] > line.at(curve.strain[row] - 0.002)) ++row;
    plain += std::abs(curve.stress_GPa[row] - kTwoSlopesYield) / kCurves;
  }
  EXPECT_LT(ours, 0.04);
  EXPECT_LT(ours, plain / 2);
  EXPECT_GE(covered, 80);
}

TEST(Curve, TellsNoYieldBeforeTheOffset) {
  for (int seed = 0; seed < 30; ++seed) {
    const CurveResult result =
        analyse_curve(sampled_curve(two_slopes, 0.015, seed == 0 ? 0 : 0.08, seed));
    EXPECT_FALSE(result.yield_strength_GPa.known()) << seed;
    EXPECT_FALSE(result.uts_GPa.known() || result.flow_stress_GPa.known() ||
                 result.toughness_GJ_m3.known())
        << seed;
    EXPECT_NEAR(result.youngs_modulus_GPa.value, 80, 25) << seed;
    EXPECT_THAT(result.notes, Contains(HasSubstr("no yield strength")));
  }
}

TEST(Curve, SlackStartsAndOffsetZerosMoveNothing) {
  const std::vector<std::function<double(double)>> starts = {
      [](double strain) {
        return strain < 0.008 ? 5000 * strain * strain : two_slopes(strain - 0.004);
      },
      [](double strain) { return std::max(two_slopes(strain - 0.01), 0.0); },
      [](double strain) { return std::max(two_slopes(strain - 0.01), 0.0) + 0.1; },
      [](double strain) { return two_slopes(strain + 0.003); }};
  for (std::size_t start = 0; start < starts.size(); ++start) {
    for (int seed = 0; seed < 10; ++seed) {
      Curve curve = sampled_curve(starts[start], 0.22, 0.002 * seed, seed);
      for (double& strain : curve.strain) strain += 0.05;
      const CurveResult result = analyse_curve(curve);
      EXPECT_NEAR(result.youngs_modulus_GPa.value, 80, 2.5) << start << " " << seed;
      EXPECT_NEAR(result.yield_strength_GPa.value, kTwoSlopesYield, 0.04) << start << " " << seed;
      EXPECT_NEAR(result.toughness_GJ_m3.value, 0.4336, 0.004) << start << " " << seed;
    }
  }
}

TEST(Curve, ABrittleGlassBreaksWithoutYield) {
  for (int seed = 0; seed < 20; ++seed) {
    const double noise = 0.002 * seed;
    const CurveResult result = analyse_curve(sampled_curve(
        [](double strain) { return strain < 0.0201 ? 90 * strain : 0; }, 0.2, noise, seed));
    EXPECT_FALSE(result.yield_strength_GPa.known() || result.flow_stress_GPa.known()) << seed;
    EXPECT_NEAR(result.fracture_strength_GPa.value, 1.8, 1e-6 + 2 * noise) << seed;
    EXPECT_NEAR(result.uts_GPa.value, 1.8, 1e-6 + 2 * noise) << seed;
    EXPECT_NEAR(result.plastic_strain.value, 0, 1e-6 + 3 * noise / 90) << seed;
    EXPECT_NEAR(result.toughness_GJ_m3.value, 0.018, 5e-4) << seed;
    EXPECT_THAT(result.notes, Contains(HasSubstr("it broke at strain")));
  }
  const Curve without_fall = sampled_curve(two_slopes, 0.015);
  EXPECT_NEAR(analyse_curve(without_fall, {.ends_at_fracture = true}).fracture_strength_GPa.value,
              1.2, 1e-9);
}

TEST(Curve, AFractureTailIsCutOffAndUnloadingIsNoFracture) {
  const CurveResult broken = analyse_curve(sampled_curve(
      [](double strain) {
        return std::clamp(1.92 - 600 * (strain - 0.06), 0.0, two_slopes(strain));
      },
      0.2, 0.01));
  EXPECT_NEAR(broken.fracture_strength_GPa.value, 1.92, 0.02);
  EXPECT_NEAR(broken.plastic_strain.value, 0.06 - 1.92 / 80, 5e-4);
  EXPECT_NEAR(broken.toughness_GJ_m3.value, 0.016 + 0.04 * 1.76, 1e-3);

  Curve unloaded = sampled_curve(two_slopes, 0.06);
  for (int row = 1; row <= 48; ++row) {
    unloaded.strain.push_back(0.06 - 0.0005 * row);
    unloaded.stress_GPa.push_back(1.92 - 0.04 * row);
  }
  const CurveResult result = analyse_curve(unloaded);
  EXPECT_NEAR(result.yield_strength_GPa.value, kTwoSlopesYield, 1e-3);
  EXPECT_FALSE(result.fracture_strength_GPa.known());
}

TEST(Curve, ATinySamplesSwingsNeitherMoveItsZeroNorBreakIt) {
  for (int phase = 0; phase < 12; ++phase) {
    const auto swinging = [&](double strain) {
      return std::min(40 * strain, 2.0) + 0.6 * std::sin(400 * strain + 0.5 * phase);
    };
    const CurveResult result =
        analyse_curve(sampled_curve(swinging), {.fit_window = StrainRange{0, 0.02}});
    EXPECT_NEAR(result.flow_stress_GPa.value, 2, 0.15) << phase;
    EXPECT_TRUE(result.uts_GPa.known()) << phase;
    EXPECT_FALSE(result.fracture_strength_GPa.known()) << phase;
  }
}

RC_GTEST_PROP(Curve, ScalesWithTheStressAndIgnoresSigns, ()) {
  const Curve curve = sampled_curve(two_slopes, 0.05, 0.03, *rc::gen::arbitrary<std::uint32_t>());
  const double factor = *rc::gen::element(-2.0, -1.0, 0.5);
  Curve scaled = curve;
  for (double& stress : scaled.stress_GPa) stress *= factor;
  for (double& strain : scaled.strain) strain = factor < 0 ? -strain : strain;
  const double expected = std::abs(factor) * analyse_curve(curve).yield_strength_GPa.value;
  RC_ASSERT(std::abs(analyse_curve(scaled).yield_strength_GPa.value - expected) < 1e-6);
}

RC_GTEST_PROP(Curve, AnyNumbersGiveAValueOrAReason,
              (const std::vector<std::pair<std::int8_t, std::int8_t>>& rows, bool sorted)) {
  Curve curve;
  for (const auto& [strain, stress] : rows) {
    curve.strain.push_back(strain == 7 ? kMissing
                           : sorted    ? 0.003 * curve.strain.size()
                                       : 0.002 * strain);
    curve.stress_GPa.push_back(sorted ? 0.1 * curve.strain.size() + 0.004 * stress : 0.01 * stress);
  }
  const CurveResult result = analyse_curve(curve);
  for (const auto& property : kCurveProperties)
    RC_ASSERT(!std::isinf((result.*property.member).value));
  RC_ASSERT(!result.notes.empty());
}

}  // namespace
}  // namespace glassforge::analysis
