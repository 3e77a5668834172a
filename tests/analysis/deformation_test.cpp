#include <gtest/gtest.h>

#include <algorithm>

#include "glassforge/analysis/structure/atomic_strain.hpp"
#include "glassforge/analysis/structure/self_motion.hpp"
#include "support/files.hpp"
#include "support/samples.hpp"

namespace glassforge::analysis {
namespace {

atoms::Frame carried_into(atoms::Frame frame, const atoms::Box& box) {
  for (atoms::Vec3& position : frame.positions) {
    position = box.cartesian(frame.box.fractional(position));
  }
  frame.box = box;
  return frame;
}

// Simple shear, with the box flipped as LAMMPS would.
atoms::Frame sheared_by(const atoms::Frame& start, double shear) {
  atoms::Box box = start.box;
  box.xy = shear * box.lengths.y;
  atoms::Frame frame = carried_into(start, box);
  frame.box.xy -= std::rint(box.xy / box.lengths.x) * box.lengths.x;
  wrap(frame);
  return frame;
}

TEST(AtomicStrain, AStretchOfAThinBoxIsAffine) {
  const atoms::Frame start = test::rattled(test::fcc_crystal(3.6, 1), 0.1);
  const AtomicStrain strain =
      atomic_strain(start, carried_into(start, {{7, 0, 0}, {3.6 * 1.2, 3.6, 3.6}}), 5);
  EXPECT_NEAR(strain.mean_shear_strain, (1.2 * 1.2 - 1) / 2 / std::sqrt(3), 1e-12);
  EXPECT_NEAR(strain.mean_d2min_A2, 0, 1e-20);
  EXPECT_NEAR(strain.localisation, 0, 1e-12);
}

TEST(AtomicStrain, SimpleShearIsFollowedThroughFlipsOfTheBox) {
  const atoms::Frame start = test::rattled(test::fcc_crystal(3.6, 4), 0.1);
  for (const double shear : {0.1, 0.7, -1.2}) {
    EXPECT_NEAR(atomic_strain(start, sheared_by(start, shear), 3.1).mean_shear_strain,
                std::sqrt(shear * shear / 4 + std::pow(shear, 4) / 12), 1e-12);
  }
}

TEST(AtomicStrain, OneDisplacedAtomIsNonAffine) {
  const atoms::Frame start = test::fcc_crystal(3.6, 3);
  atoms::Frame moved = start;
  moved.positions[0].x -= 0.2;
  wrap(moved);
  const AtomicStrain strain = atomic_strain(start, moved, 3);
  EXPECT_NEAR(strain.d2min_A2[0], 12 * 0.2 * 0.2, 1e-12);
  EXPECT_EQ(std::count_if(strain.shear_strain.begin(), strain.shear_strain.end(),
                          [](double value) { return value > 1e-9; }),
            12);
  EXPECT_GT(strain.localisation, strain.mean_shear_strain);
  EXPECT_TRUE(std::isnan(atomic_strain(start, moved, 1).shear_strain[0]));
}

TEST(AtomicStrain, OtherAtomsAreRefused) {
  const atoms::Frame start = test::b2_crystal(3.2, 2);
  atoms::Frame other = start;
  other.types[2] = 1;
  EXPECT_REFUSED(atomic_strain(start, other, 3),
                 "atom 3 is Zr in the frame but Cu in the reference");
  other.ids[0] = 0;
  EXPECT_REFUSED(atomic_strain(start, other, 3), "atom 0 is in only one");
  EXPECT_REFUSED(atomic_strain(start, test::b2_crystal(3.2, 1), 3), "has 2 atoms");
}

void add_copy(SelfMotion& motion, const atoms::Frame& frame) {
  motion.add(std::make_shared<const atoms::Frame>(frame));
}

TEST(SelfMotion, ARandomWalkDiffuses) {
  atoms::Frame frame = test::ideal_gas({.lengths = {6, 6, 6}, .xy = 1}, 1500);
  SelfMotion motion(2);
  for (int step = 0; step <= 70; ++step) {
    add_copy(motion, frame);
    frame = test::rattled(frame, 0.2, step);
    for (atoms::Vec3& position : frame.positions) position.x += 0.5;
    wrap(frame);
  }
  std::vector<double> frames;
  for (const MotionOverLag& lag : motion.lags()) {
    frames.push_back(lag.frames);
    const double variance = 0.04 * lag.frames;
    EXPECT_NEAR(lag.msd_A2.back(), 3 * variance, 0.2 * variance);
    EXPECT_NEAR(lag.self_scattering.back(), std::exp(-4 * variance / 2), 0.03);
    EXPECT_NEAR(std::sqrt(lag.drift_A2), 0.5 * lag.frames, 0.02 * lag.frames);
  }
  EXPECT_THAT(frames,
              ::testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 16, 24, 32, 40, 48, 56, 64, 70));
  EXPECT_NEAR(relaxation_interval(motion.lags(), frames).value_or(0), 12.5, 1.2);
}

TEST(SelfMotion, TheBoxsOwnDeformationIsNoMotion) {
  const atoms::Frame start = test::ideal_gas({.lengths = {15, 15, 15}}, 200);
  SelfMotion motion(2);
  for (int step = 0; step < 9; ++step) add_copy(motion, sheared_by(start, 0.2 * step));
  EXPECT_NEAR(motion.lags().back().msd_A2.back(), 0, 1e-20);
}

TEST(SelfMotion, UnequalIntervalsAreNotAveragedTogether) {
  atoms::Frame frame = test::b2_crystal(3, 1);
  frame.images.resize(2);
  SelfMotion motion(2);
  for (int number = 0; number < 14; ++number) {
    frame.step = number * number;
    frame.images[0][0] = number * number;
    frame.species[0].mass_amu = frame.species[1].mass_amu;
    add_copy(motion, frame);
  }
  EXPECT_EQ(motion.lags().size(), 14);
  for (const MotionOverLag& lag : motion.lags()) {
    EXPECT_NEAR(std::sqrt(lag.msd_A2.back()), 1.5 * lag.steps.value_or(-1), 1e-9);
  }
}

TEST(SelfMotion, WrappedAtomsThatJumpTooFarAreRefused) {
  SelfMotion motion(2);
  add_copy(motion, test::ideal_gas({.lengths = {15, 15, 15}}, 200, 1));
  EXPECT_REFUSED(add_copy(motion, test::ideal_gas({.lengths = {15, 15, 15}}, 200, 2)), "xu yu zu");
}

}  // namespace
}  // namespace glassforge::analysis
