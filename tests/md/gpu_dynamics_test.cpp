#include <set>

#include "glassforge/md/checkpoint.hpp"
#include "gpu_fixture.hpp"

namespace glassforge::test {
namespace {

using GpuDynamics = GpuTest;
RUN_ON_HOST_AND_CARD(GpuDynamics);

void expect_near_thermo(const md::Thermo& a, const md::Thermo& b, double atom_count) {
  EXPECT_NEAR(a.temperature_K, b.temperature_K, 0.5);
  EXPECT_NEAR(a.potential_energy_eV, b.potential_energy_eV, 1e-4 * atom_count);
  EXPECT_NEAR(a.volume_A3, b.volume_A3, 2e-5 * b.volume_A3);
  for (std::size_t part = 0; part < 6; ++part)
    EXPECT_NEAR(a.stress_GPa[part], b.stress_GPa[part], 0.005);
}

void expect_near_states(const md::State& a, const md::State& b) {
  double farthest = 0;
  for (std::size_t atom = 0; atom < a.frame.size(); ++atom) {
    farthest = std::max(farthest, norm(a.frame.positions[atom] - b.frame.positions[atom]));
  }
  EXPECT_EQ(a.step, b.step);
  EXPECT_LT(farthest, 2e-3);
  EXPECT_NEAR(a.frame.box.xy, b.frame.box.xy, 1e-4);
  EXPECT_LT(norm(a.frame.box.lengths - b.frame.box.lengths), 2e-4);
  EXPECT_LT(norm(a.frame.box.origin - b.frame.box.origin), 2e-4);
}

atoms::Frame thin_tilted_crystal() {
  atoms::Frame frame = rattled(replicate(b2_crystal(3.3, 1), {1, 3, 9}), 0.05);
  frame.box.xy = 3.3;
  frame.box.origin = {-3, 2, 1};
  return frame;
}

TEST_P(GpuDynamics, FollowsTheDoublePrecisionPathThroughEveryKindOfSegment) {
  const auto schedule = varied_schedule(20);
  const auto exact_engine =
      md::make_engine(copper_zirconium(), {.precision = md::Precision::double_});
  for (const atoms::Frame& frame : {small_melt(), thin_tilted_crystal()}) {
    md::State state = state_at(frame, 2500), exact = state;
    const auto samples = gpu()->advance(state, schedule, 1000);
    const auto expected = exact_engine->advance(exact, schedule, 1000);
    expect_near_states(state, exact);
    ASSERT_EQ(samples.size(), expected.size());
    for (std::size_t row = 0; row < samples.size(); ++row) {
      EXPECT_EQ(samples[row].step, expected[row].step);
      EXPECT_EQ(samples[row].time_fs, expected[row].time_fs);
      EXPECT_EQ(samples[row].segment, expected[row].segment);
      expect_near_thermo(samples[row].now, expected[row].now, frame.size());
      expect_near_thermo(samples[row].mean, expected[row].mean, frame.size());
    }
  }
}

TEST_P(GpuDynamics, ConservesEnergyAndMomentumInAMelt) {
  md::State state = md::start_state(small_melt(), 1);
  md::Segment segment = md::nve(1000, 2);
  segment.sample_every = 100;
  const auto samples = run_segment(*gpu(), state, segment);
  const auto energy = [](const md::Thermo& t) {
    return (t.potential_energy_eV + t.kinetic_energy_eV) / 432;
  };
  EXPECT_NEAR(energy(samples.back().now), energy(samples.front().now), 5e-5);
  atoms::Vec3 momentum;
  for (std::size_t atom = 0; atom < state.frame.size(); ++atom) {
    momentum +=
        state.frame.species[state.frame.types[atom]].mass_amu * state.frame.velocities[atom];
  }
  EXPECT_LT(norm(momentum), 1e-3);  // One atom has about 0.7.
}

TEST_P(GpuDynamics, ReachesTheTemperatureAndStressAsked) {
  md::State state = md::start_state(small_glass(), 1);
  md::Segment segment = md::npt(1500, 4, 500, false);
  segment.axes[2].stress_GPa = -0.5;
  segment.sample_every = 750;
  const md::Thermo mean = run_segment(*gpu(), state, segment).back().mean;
  EXPECT_NEAR(mean.temperature_K, 500, 15);
  EXPECT_NEAR(mean.stress_GPa[0], 0, 0.08);
  EXPECT_NEAR(mean.stress_GPa[2], -0.5, 0.08);
}

TEST_P(GpuDynamics, GivesTheSameBitsHoweverStepsAreDivided) {
  const auto schedule = varied_schedule(20);
  md::State whole = md::start_state(small_melt(), 3), divided = whole;
  const auto expected = gpu()->advance(whole, schedule, 59);
  const auto engine = gpu();
  std::vector<md::Sample> samples;
  for (const std::int64_t steps : {1, 6, 13, 1, 0, 22, 16}) {
    for (const md::Sample& sample : engine->advance(divided, schedule, steps))
      samples.push_back(sample);
  }
  expect_same_bits(divided, whole);
  ASSERT_EQ(samples.size(), expected.size());
  for (std::size_t row = 0; row < samples.size(); ++row)
    EXPECT_TRUE(samples[row].mean == expected[row].mean);
}

/// Samples that differ in size, box, masses, schedule and steps. One outgrows its lists at once,
/// and one as it is squeezed.
struct MixedBatch {
  std::vector<md::State> states;
  std::vector<std::vector<md::Segment>> schedules = {varied_schedule(10),
                                                     {md::nvt(25, 2, 300)},
                                                     varied_schedule(4),
                                                     {md::nve(12, 1)},
                                                     {md::nvt(40, 0.5, 300)}};

  MixedBatch() {
    atoms::Frame heavy = replicate(small_glass(), {1, 2, 1}), cluster = small_glass();
    heavy.species[0].mass_amu = 200;
    wrap(cluster);
    cluster.box.lengths = {100, 100, 100};
    for (const atoms::Frame& frame :
         {small_melt(), heavy, thin_tilted_crystal(), cluster, small_glass()}) {
      states.push_back(state_at(frame, 600, states.size() + 1));
    }
    schedules[4][0].axes.fill({.mode = md::AxisMode::driven, .strain_rate_per_s = -1.3e13});
  }

  std::vector<md::Outcome> advance(md::Engine& engine) {
    std::vector<md::Job> jobs;
    for (std::size_t index = 0; index < states.size(); ++index)
      jobs.push_back({&states[index], schedules[index], 100});
    return engine.advance_all(jobs);
  }

  void expect_same(const MixedBatch& other) const {
    for (std::size_t index = 0; index < states.size(); ++index) {
      EXPECT_EQ(states[index].step, total_steps(schedules[index]));
      expect_same_bits(states[index], other.states[index]);
    }
  }
};

TEST_P(GpuDynamics, GivesASampleInABatchTheBitsThatItGetsAlone) {
  MixedBatch together, alone;
  const auto outcomes = together.advance(*gpu());
  for (std::size_t index = 0; index < outcomes.size(); ++index) {
    const auto samples = gpu()->advance(alone.states[index], alone.schedules[index], 100);
    ASSERT_EQ(outcomes[index].samples.size(), samples.size());
    EXPECT_TRUE(outcomes[index].samples.back().mean == samples.back().mean);
  }
  together.expect_same(alone);
}

TEST_P(GpuDynamics, StopsOnlyTheSamplesThatFail) {
  const std::vector calm = {md::nvt(20, 2, 300)}, rash = {md::nve(20, 40)};
  std::vector pressed = {md::npt(20, 2, 300, true)};
  pressed[0].axes[0].stress_GPa = -1e7;
  std::vector flattened = {md::nvt(20, 2, 300)};
  flattened[0].axes[0] = {.mode = md::AxisMode::driven, .strain_rate_per_s = -2.4e13};
  std::vector states(6, md::start_state(small_glass(), 1));
  states[1].frame.positions[1] = states[1].frame.positions[0];
  states[3].frame.box.periodic[2] = false;
  states[4] = md::start_state(crystal({20, 20, 20}, {{0, 0, 0}}, 1), 1);
  const std::vector<md::State> before = states;
  const auto outcomes = gpu()->advance_all(std::vector<md::Job>{{&states[0], rash, 20},
                                                                {&states[1], calm, 20},
                                                                {&states[2], pressed, 20},
                                                                {&states[3], calm, 20},
                                                                {&states[4], flattened, 20},
                                                                {&states[5], calm, 20}});

  const std::vector causes = {"the run blew up", "step 0: atoms 1 (Cu) and 2 (Zr)",
                              "step 1: the box blew up", "periodic", "beyond --device cuda"};
  for (std::size_t index = 0; index < causes.size(); ++index) {
    ASSERT_TRUE(outcomes[index].failure) << causes[index];
    EXPECT_REFUSED(std::rethrow_exception(outcomes[index].failure), causes[index]);
    expect_same_bits(states[index], before[index]);
  }
  md::State alone = before.back();
  gpu()->advance(alone, calm, 20);
  expect_same_bits(states.back(), alone);
}

TEST_P(GpuDynamics, ResumesACheckpointOfTheCpuAndTheOtherWayRound) {
  const auto schedule = varied_schedule(20);
  const Scratch scratch;
  const auto cpu = md::make_engine(copper_zirconium());
  const auto card = gpu();
  md::State state = md::start_state(small_melt(), 1), exact = state;
  md::Sample last;
  for (md::Engine* engine : {cpu.get(), card.get(), cpu.get(), card.get()}) {
    last = engine->advance(state, schedule, 15).back();
    md::write_checkpoint({.state = state}, scratch.path() / "checkpoint");
    state = md::read_checkpoint(scratch.path() / "checkpoint").state;
  }
  const auto expected = md::make_engine(copper_zirconium(), {.precision = md::Precision::double_})
                            ->advance(exact, schedule, 60);
  expect_near_states(state, exact);
  expect_near_thermo(last.mean, expected.back().mean, 432);
}

TEST_P(GpuDynamics, NoticesAtomsThatWereMovedBetweenCalls) {
  const std::vector schedule = {md::nve(1, 1), md::nve(1, 1)};
  const auto engine = gpu();
  md::State state = md::start_state(small_glass(), 1);
  engine->advance(state, schedule, 1);
  state.frame = small_melt();
  const double energy = engine->advance(state, schedule, 1).back().now.potential_energy_eV;
  EXPECT_NEAR(energy, md::evaluate_reference(copper_zirconium(), state.frame).energy_eV, 3e-3);
}

TEST(GpuBatch, DoesNotDependOnTheOrderOfThreadsOrOnMemory) {
  MixedBatch forwards, backwards, in_turns;
  forwards.advance(*stand_in_engine());
  backwards.advance(*stand_in_engine({.backwards = true}));
  backwards.expect_same(forwards);
  in_turns.advance(*stand_in_engine({.memory_bytes = 2'000'000}));  // All five need 2.5 MB.
  in_turns.expect_same(forwards);
}

TEST(GpuBatch, RefusesASampleThatDoesNotFit) {
  const auto engine = stand_in_engine({.memory_bytes = 2'000'000});
  md::State state = md::start_state(replicate(small_glass(), {2, 2, 2}), 1);
  EXPECT_REFUSED(run_segment(*engine, state, md::nve(1, 1)), "3456 atoms need 4 MB on the card");
  EXPECT_REFUSED(engine->evaluate(state.frame), "the stand-in card has 1 MB free");
  expect_mixed_kernels_accurate(*engine, small_glass());
}

TEST(GpuBatch, WaitsForTheCardOnlyAtTheEndOfACall) {
  int launches = 0, builds = 0;
  std::set<int> waits;
  const auto engine = stand_in_engine({.after_launch =
                                           [&](auto kernel, const md::cuda::Arrays& arrays) {
                                             ++launches;
                                             if (kernel == md::cuda::Kernel::build_lists)
                                               builds += arrays.courses[0].alarms.stale_lists;
                                           },
                                       .on_download = [&] { waits.insert(launches); }});
  const auto schedule = varied_schedule(40);
  md::State state = md::start_state(small_melt(), 1);
  engine->advance(state, schedule, 1);
  waits.clear();
  engine->advance(state, schedule, 100);
  EXPECT_THAT(waits, testing::ElementsAre(launches));
  EXPECT_THAT(builds, testing::AllOf(testing::Gt(5), testing::Lt(30)));
}

TEST(GpuBatch, LeavesStatesAsTheyWereWhenTheCardFails) {
  int downloads = 0, failing = 0;
  const auto engine = stand_in_engine({.on_download = [&] {
    if (++downloads == failing) fail("the card fell off the bus");
  }});
  const std::vector schedule = {md::nve(1, 1)};
  for (failing = 1; downloads >= failing - 1; ++failing) {
    downloads = 0;
    const md::State before = md::start_state(small_glass(), failing);
    std::vector states(2, before);
    std::vector<md::Outcome> outcomes(2);
    try {
      outcomes = engine->advance_all(
          std::vector<md::Job>{{&states[0], schedule, 1}, {&states[1], schedule, 1}});
    } catch (const Error&) {
      outcomes[0].failure = outcomes[1].failure = std::current_exception();
    }
    for (std::size_t index = 0; index < 2; ++index) {
      if (outcomes[index].failure) expect_same_bits(states[index], before);
      EXPECT_EQ(outcomes[index].samples.size(), outcomes[index].failure ? 0 : 1);
    }
  }
  EXPECT_GT(failing, 10);
}

}  // namespace
}  // namespace glassforge::test
