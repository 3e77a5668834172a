#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "engine_samples.hpp"
#include "glassforge/md/potentials/pair_fit.hpp"
#include "support/files.hpp"

namespace glassforge::test {
namespace {

TEST(MixedPrecision, HoldsInGlassAndMeltOnEveryInstructionSet) {
  for (const char* instruction_set : {"avx512", "avx2", "sse4", "scalar"}) {
    SCOPED_TRACE(instruction_set);
    const auto engine = engine_held_to(instruction_set, copper_zirconium());
    expect_mixed_kernels_accurate(*engine, small_glass());
    expect_mixed_kernels_accurate(*engine, small_melt());
  }
  EXPECT_THAT(engine_held_to("avx2", copper_zirconium())->kernel_name(0),
              testing::Not(testing::HasSubstr("512")));
  EXPECT_REFUSED(engine_held_to("mmx", copper_zirconium()), "use avx512, avx2");
  unsetenv("GLASSFORGE_SIMD");
}

TEST(MixedPrecision, HoldsInAVeryLongBoxFarFromTheOrigin) {
  atoms::Frame frame = replicate(small_glass(), {1, 1, 250});
  ASSERT_GT(frame.box.lengths.z, 4096);  // Where the kernels' whole numbers wrap around.
  frame.box.origin += {1e4, -1e4, 3e3};
  expect_mixed_kernels_accurate(*md::make_engine(copper_zirconium()), frame);
}

TEST(MixedPrecision, HoldsForSixteenElementsOfWhichOneIsAbsent) {
  const md::Potential potential = md::zhou2004(md::zhou2004_symbols());
  atoms::Frame frame = small_glass();
  frame.species.resize(16);
  for (std::size_t atom = 0; atom < frame.size(); ++atom) frame.types[atom] = atom % 15;
  expect_mixed_kernels_accurate(*md::make_engine(potential), frame);
}

TEST(MixedPrecision, HoldsForAClusterInVacuum) {
  atoms::Frame frame = replicate(small_glass(), {5, 5, 5});
  frame.box.lengths = {700, 700, 700};
  expect_mixed_kernels_accurate(*md::make_engine(copper_zirconium()), frame);
}

RC_GTEST_PROP(MixedPrecision, HoldsInThinAndTiltedBoxes, (std::uint64_t seed)) {
  static const auto engine = md::make_engine(copper_zirconium());
  Random random(seed, "box");
  const auto copies = [&] { return 1 + static_cast<int>(random.below(6)); };
  atoms::Frame frame =
      rattled(replicate(b2_crystal(3.3, 1), {copies(), copies(), copies()}), 0.15, seed);
  const atoms::Box upright = frame.box;
  if (random.below(2) == 0) {
    frame.box.xy = random.uniform(-0.3, 0.3) * upright.lengths.y;
    frame.box.xz = random.uniform(-0.3, 0.3) * upright.lengths.z;
    frame.box.yz = random.uniform(-0.3, 0.3) * upright.lengths.z;
  }
  for (atoms::Vec3& position : frame.positions) {
    position = frame.box.cartesian(upright.fractional(position)) +
               frame.box.translation({copies() - 3, copies() - 3, copies() - 3});
  }
  expect_mixed_accuracy(*engine, frame);
}

TEST(MixedPrecision, HoldsForPairsInsideTheWall) {
  const auto engine = md::make_engine(copper_zirconium());
  for (const double distance : {1.9, 1.5, 0.8, 0.3}) {
    atoms::Frame frame = small_glass();
    frame.positions[1] = frame.positions[0] + atoms::Vec3{distance, 0, 0};
    expect_mixed_accuracy(*engine, frame);
  }
}

TEST(MixedPrecision, HoldsBeyondTheEmbeddingTable) {
  md::Potential potential = copper_zirconium();
  for (md::Spline& table : potential.embedding_tables) {
    const std::vector<double> values = {0, -1, -1.6, -2, -2.2, -2.3};
    table = md::Spline(values, 1);
  }
  expect_mixed_kernels_accurate(*md::make_engine(potential), small_glass());
}

TEST(MixedPrecision, TakesATableForARipplingPotential) {
  const md::Potential potential =
      with_pair_term(copper_zirconium(), [](double r) { return 2e-4 * std::sin(60 * r); });
  for (const md::PairFit& fit : md::fit_potential(potential, 0, 3)) {
    EXPECT_EQ(fit.form, md::FitForm::table);
  }
  expect_mixed_kernels_accurate(*md::make_engine(potential), small_glass());
}

TEST(MixedPrecision, HoldsWhenTheCutoffCutsThroughAForce) {
  md::Potential potential = copper_zirconium();
  potential.cutoff_A = 3.3333;
  for (const char* instruction_set : {"avx512", "sse4"}) {
    expect_mixed_kernels_accurate(*engine_held_to(instruction_set, potential), small_glass());
  }
}

TEST(MixedPrecision, TakesAFinerFitWhenForcesAreWeak) {
  const auto engine = md::make_engine(copper_zirconium());
  md::State state = md::start_state(small_glass(), 1);
  run_segment(*engine, state, md::nvt(1, 2, 300));
  EXPECT_EQ(state.fit_level, 0);
  md::Segment freeze = md::nvt(2000, 4, 0);
  freeze.thermostat_time_fs = 50;
  run_segment(*engine, state, freeze);
  EXPECT_GT(state.fit_level, 0);
  expect_mixed_accuracy(*engine, state.frame);
}

TEST(MixedPrecision, HoldsForThePublicPotentials) {
  SKIP_WITHOUT_SHARED_DATA();
  expect_potential_files_accurate(shared_path("data/potentials"));
}

TEST(MixedPrecision, HoldsForLammpsPotentials) {
  const std::filesystem::path folder = "/usr/share/lammps/potentials";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "lammps-data is not installed";
  expect_potential_files_accurate(folder);
}

TEST(MixedPrecision, FindsTheKnotsOfShengsSplines) {
  SKIP_WITHOUT_SHARED_DATA();
  const md::Potential potential = md::read_setfl(shared_path("data/potentials/ZrCu.lammps.eam"));
  for (const md::PairFit& fit : md::fit_potential(potential, 0, 3)) {
    EXPECT_EQ(fit.form, md::FitForm::cubic16);
  }
}

TEST(NeighbourLists, MissNoPairInAMeltThatIsSqueezed) { expect_no_pair_missed_when_squeezed(); }

}  // namespace
}  // namespace glassforge::test
