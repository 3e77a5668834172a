#include <gtest/gtest.h>

#include <numbers>

#include "glassforge/analysis/structure/coordination.hpp"
#include "glassforge/analysis/structure/crystallinity.hpp"
#include "glassforge/analysis/structure/rdf.hpp"
#include "glassforge/analysis/structure/structure_factor.hpp"
#include "support/files.hpp"
#include "support/samples.hpp"

namespace glassforge::analysis {
namespace {

// Steinhardt, Nelson and Ronchetti, Phys. Rev. B 28, 784.
TEST(Crystallinity, PerfectCrystalsHaveThePublishedQ6) {
  EXPECT_NEAR(crystallinity(test::fcc_crystal(3.6, 1)).q6[0], 0.57452, 1e-5);
  EXPECT_NEAR(crystallinity(test::hcp_crystal(3.2, 2)).q6[0], 0.48476, 1e-5);
  EXPECT_NEAR(crystallinity(test::b2_crystal(3.2, 2)).q6[0], 0.51069, 1e-5);
}

TEST(Crystallinity, CrystalsCountUpToLindemannsLimit) {
  // The root-mean-square displacement is 0.13 of the distance between neighbours.
  for (const atoms::Frame& frame :
       {test::fcc_crystal(2.8 * std::sqrt(2), 5), test::hcp_crystal(2.8, 5),
        test::b2_crystal(2.8 * 2 / std::sqrt(3), 6)}) {
    EXPECT_GT(crystallinity(test::rattled(frame, 0.13 * 2.8 / std::sqrt(3))).fraction, 0.97);
  }
  EXPECT_EQ(crystallinity(test::ideal_gas({.lengths = {25, 25, 25}}, 900)).fraction, 0);
}

TEST(Crystallinity, ALavesPhaseCounts) {
  std::vector<atoms::Vec3> basis;
  for (const atoms::Vec3& face : {atoms::Vec3{0, 0, 0}, {0, 4, 4}, {4, 0, 4}, {4, 4, 0}}) {
    for (const atoms::Vec3& site :
         {atoms::Vec3{0, 0, 0}, {2, 2, 2}, {5, 5, 5}, {5, 7, 7}, {7, 5, 7}, {7, 7, 5}}) {
      basis.push_back((face + site) * 0.125);
    }
  }
  EXPECT_EQ(crystallinity(test::crystal({7, 7, 7}, basis, 1)).fraction, 1);
  EXPECT_GT(crystallinity(test::rattled(test::crystal({7, 7, 7}, basis, 3), 0.1)).fraction, 0.97);
}

TEST(Crystallinity, AHalfMoltenSampleIsHalfCrystalline) {
  atoms::Frame frame = replicate(test::fcc_crystal(3.6, 4), {4, 1, 1});
  const atoms::Frame gas = test::ideal_gas({.lengths = {28.8, 14.4, 14.4}}, frame.size() / 2);
  std::copy(gas.positions.begin(), gas.positions.end(), frame.positions.begin());
  EXPECT_NEAR(crystallinity(frame).fraction, 0.5, 0.07);
}

TEST(Coordination, TheFirstShellIsFoundInCrystalsColdOrWarm) {
  for (const double noise : {0.0, 0.1}) {
    const auto neighbours = [&](const atoms::Frame& perfect) {
      const atoms::Frame frame = test::rattled(perfect, noise);
      return coordination(frame, first_shell_cutoff(frame).value_or(1)).mean;
    };
    EXPECT_NEAR(neighbours(test::fcc_crystal(3.6, 4)), 12, noise / 4);
    EXPECT_NEAR(neighbours(test::hcp_crystal(3.2, 4)), 12, noise / 4);
    EXPECT_NEAR(neighbours(test::b2_crystal(3.2, 5)), 14, noise / 4);
    EXPECT_NEAR(neighbours(test::crystal({3, 3, 3}, {{0, 0, 0}}, 6)), 6, noise / 4);
  }
  EXPECT_FALSE(first_shell_cutoff(test::ideal_gas({.lengths = {40, 40, 40}}, 4000)));
}

TEST(Coordination, VacuumDoesNotHideTheFirstShell) {
  atoms::Frame cluster = test::fcc_crystal(3.6, 5);
  cluster.box.lengths = {400, 400, 400};
  EXPECT_NEAR(first_shell_cutoff(cluster).value_or(0), 3.07, 0.2);
  EXPECT_GT(crystallinity(cluster).fraction, 0.8);
}

TEST(Coordination, B2IsFullyOrdered) {
  const Coordination shell = coordination(test::b2_crystal(3.2, 1), 3);
  EXPECT_EQ(shell.by_types, (std::vector<std::vector<double>>{{0, 8}, {8, 0}}));
  EXPECT_EQ(shell.warren_cowley, (std::vector<std::vector<double>>{{1, -1}, {-1, 1}}));
}

TEST(RadialDistribution, AnIdealGasIsFlatInAThinTiltedBox) {
  RadialDistribution rdf(8, 2);
  for (int seed = 0; seed < 4; ++seed) {
    rdf.add(test::ideal_gas({.lengths = {40, 3, 40.0 + 5 * seed}, .xy = 1, .xz = -9, .yz = 1}, 3000,
                            seed));
  }
  for (const auto& g : {rdf.total(), rdf.partial(0, 0), rdf.partial(0, 1), rdf.partial(1, 1)}) {
    // An atom's own images, 3 and 6 Å away, add up to 3%.
    for (const double value : g) EXPECT_NEAR(value, 1, 0.05);
  }
  EXPECT_REFUSED(RadialDistribution(100, 1e-4), "bins");
}

TEST(StructureFactor, BraggPeaksOfB2LieWhereTheyShould) {
  const atoms::Frame frame = test::rattled(test::b2_crystal(3.2, 4), 0.05);
  RadialDistribution rdf(20, 0.02);
  rdf.add(frame);
  const StructureFactor factor = structure_factor(rdf, frame.species);
  const double q100 = 2 * std::numbers::pi / 3.2;
  EXPECT_NEAR(factor.main_peak_per_A(), q100 * std::sqrt(2), 0.02);
  // At the superlattice peak the two elements scatter in antiphase, and X-rays tell them apart.
  const std::size_t at = std::lround((q100 - 0.5) / 0.02);
  EXPECT_GT(factor.partials[type_pair_index(0, 0)][at], 4);
  EXPECT_LT(factor.partials[type_pair_index(0, 1)][at], -2);
  EXPECT_GT(factor.xray[at], factor.total[at] + 0.05);
}

TEST(StructureFactor, FormFactorsMatchTheInternationalTables) {
  for (int number = 1; number <= kElementCount; ++number) {
    EXPECT_NEAR(xray_form_factor(Element(number), 0), number, 0.06);
  }
  EXPECT_NEAR(xray_form_factor(Element(29), 4 * std::numbers::pi * 0.5), 13.707, 0.02);
}

}  // namespace
}  // namespace glassforge::analysis
