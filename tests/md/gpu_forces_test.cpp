#include "glassforge/md/cuda/tables.hpp"
#include "glassforge/md/potentials/pair_fit.hpp"
#include "gpu_fixture.hpp"

namespace glassforge::test {
namespace {

using GpuForces = GpuTest;
RUN_ON_HOST_AND_CARD(GpuForces);

TEST_P(GpuForces, HoldInGlassAndMelt) {
  const auto engine = gpu();
  expect_mixed_kernels_accurate(*engine, small_glass());
  expect_mixed_kernels_accurate(*engine, small_melt());
}

TEST_P(GpuForces, HoldWithMoreCellsAndBlocksThanABlockHasThreads) {
  atoms::Frame frame = rattled(replicate(small_glass(), {3, 3, 18}), 0.02);
  frame.box.origin += {1e4, -1e4, 3e3};
  expect_mixed_kernels_accurate(*gpu(), frame);
}

TEST_P(GpuForces, HoldInThinTiltedAndOpenBoxes) {
  const auto engine = gpu();
  for (std::uint64_t seed = 1; seed <= 100; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed, "box");
    const auto copies = [&] { return 1 + static_cast<int>(random.below(7)); };
    atoms::Frame frame =
        rattled(replicate(b2_crystal(3.3, 1), {copies(), copies(), copies()}), 0.15, seed);
    const atoms::Box upright = frame.box;
    for (double* tilt : {&frame.box.xy, &frame.box.xz, &frame.box.yz}) {
      if (seed % 2 == 0)
        *tilt = random.uniform(-0.3, 0.3) *
                (tilt == &frame.box.xy ? upright.lengths.y : upright.lengths.z);
    }
    for (bool& periodic : frame.box.periodic) periodic = random.below(6) > 0;
    for (atoms::Vec3& position : frame.positions) {
      position = frame.box.cartesian(upright.fractional(position));
      if (frame.box.periodic[1]) position += frame.box.translation({0, copies() - 4, 0});
    }
    expect_mixed_kernels_accurate(*engine, frame);
  }
}

TEST_P(GpuForces, HoldWhenTheTablesOutgrowSharedMemory) {
  atoms::Frame frame = small_glass();
  frame.species.resize(16);
  for (std::size_t atom = 0; atom < frame.size(); ++atom) frame.types[atom] = atom % 16;
  expect_mixed_kernels_accurate(*gpu(md::zhou2004(md::zhou2004_symbols())), frame);
}

TEST_P(GpuForces, HoldForAClusterAndALoneAtomInVacuum) {
  // The mean density promises lists far shorter than the cluster's.
  atoms::Frame frame = small_glass();
  wrap(frame);
  frame.box.lengths = {400, 30, 900};
  frame.velocities.clear();
  frame.add(0, {200, 10, 500});
  expect_mixed_kernels_accurate(*gpu(), frame);
}

TEST_P(GpuForces, HoldForPairsInsideTheWall) {
  const auto engine = gpu();
  for (const double distance : {1.9, 1.5, 0.8, 0.3}) {
    atoms::Frame frame = small_glass();
    frame.positions[1] = frame.positions[0] + atoms::Vec3{distance, 0, 0};
    expect_mixed_accuracy(*engine, frame);
  }
}

TEST_P(GpuForces, HoldWhenTheCutoffCutsThroughARipplingForce) {
  md::Potential potential =
      with_pair_term(copper_zirconium(), [](double r) { return 2e-4 * std::sin(200 * r); });
  potential.cutoff_A = 3.3333;
  expect_mixed_kernels_accurate(*gpu(potential), small_glass());
}

TEST_P(GpuForces, HoldInAPerfectCrystal) { expect_mixed_accuracy(*gpu(), b2_crystal(3.2, 3)); }

TEST_P(GpuForces, ComeFromTheExactTablesWhileTheyAreWeak) {
  const auto engine = gpu();
  const atoms::Frame cold = rattled(b2_crystal(3.2, 6), 0.007);
  EXPECT_THAT(expect_mixed_accuracy(*engine, cold),
              testing::AllOf(testing::Gt(0), testing::Lt(1e-4)));

  const std::vector schedule = {md::nvt(10, 2, 1), md::nvt(30, 2, 1000)};
  md::State whole = state_at(cold, 1), divided = whole;
  std::vector<bool> was_exact;
  while (divided.step < 40) {
    engine->advance(divided, schedule, 1);
    was_exact.push_back(divided.fit_level == md::kFinestFit);
  }
  EXPECT_TRUE(was_exact.front());
  EXPECT_FALSE(was_exact.back());
  engine->advance(whole, schedule, 40);
  expect_same_bits(divided, whole);
}

TEST(GpuTables, OfShengsPotentialFitInSharedMemory) {
  SKIP_WITHOUT_SHARED_DATA();
  const auto card = make_host_card();
  md::cuda::CardMemory memory(*card);
  const md::Potential sheng = md::read_setfl(shared_path("data/potentials/ZrCu.lammps.eam"));
  EXPECT_LT(upload_tables(sheng, memory).small.all_cubics, md::cuda::kMostStagedCubics / 2);
}

TEST_P(GpuForces, HoldForThePublicPotentials) {
  SKIP_WITHOUT_SHARED_DATA();
  expect_potential_files_accurate(shared_path("data/potentials"), gpu);
}

TEST_P(GpuForces, HoldForLammpsPotentials) {
  const std::filesystem::path folder = "/usr/share/lammps/potentials";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "lammps-data is not installed";
  expect_potential_files_accurate(folder, gpu);
}

TEST_P(GpuForces, MissNoPairInAMeltThatIsSqueezed) { expect_no_pair_missed_when_squeezed(gpu); }

TEST_P(GpuForces, RefuseABoxTooLongForTheirPrecision) {
  atoms::Frame frame = small_glass();
  frame.box.lengths.z = 1e5;
  EXPECT_REFUSED(gpu()->evaluate(frame), "boxes of 1 to 10000 Å");
}

TEST(GpuForceCheck, StopsARunAndAnEvaluationOnAFaultyCard) {
  using md::cuda::Arrays;
  const std::vector<std::pair<std::string, void (*)(const Arrays&)>> faults = {
      {"forces differ", [](const Arrays& arrays) { arrays.forces[7].x += 0.1F; }},
      {"forces differ", [](const Arrays& arrays) { arrays.forces[7].x = NAN; }},
      {"energy differs",
       [](const Arrays& arrays) { arrays.block_sums[0][md::cuda::kEnergySum] += 0.1; }},
      {"stress differs", [](const Arrays& arrays) { arrays.block_sums[0][10] += 1; }}};
  for (const auto& fault : faults) {
    const auto engine = stand_in_engine({.after_launch = [&](auto kernel, const Arrays& arrays) {
      if (kernel == md::cuda::Kernel::force) fault.second(arrays);
    }});
    const auto throws = testing::ThrowsMessage<Error>(testing::HasSubstr(fault.first));
    md::State state = md::start_state(small_glass(), 1);
    const md::Segment segment = md::nve(5, 1);
    const md::Job job{&state, {&segment, 1}, 5};
    EXPECT_THAT([&] { engine->advance_all({&job, 1}); }, throws);
    EXPECT_EQ(state.step, 0);
    EXPECT_THAT([&] { engine->evaluate(state.frame); }, throws);
  }
}

TEST(GpuForceCheck, CoversARunThatIsResumedLater) {
  bool is_faulty = false;
  const auto engine = stand_in_engine({.after_launch = [&](auto kernel, const auto& arrays) {
    if (is_faulty && kernel == md::cuda::Kernel::force) arrays.forces[7].x += 0.1F;
  }});
  const md::Segment segment = md::nve(5, 1);
  md::State first = md::start_state(small_glass(), 1);
  engine->advance(first, {&segment, 1}, 2);
  md::State resumed = first;
  is_faulty = true;
  EXPECT_THROW(engine->advance(resumed, {&segment, 1}, 2), Error);
}

}  // namespace
}  // namespace glassforge::test
