#include "engine_samples.hpp"
#include "glassforge/md/cpu/team.hpp"
#include "support/files.hpp"

namespace glassforge::test {
namespace {

using testing::ContainsRegex;
using testing::ThrowsMessage;

/// Melting, then cooling under a pull.
std::vector<md::Segment> busy_schedule(std::int64_t steps) {
  std::vector<md::Segment> schedule = {md::npt(steps / 2, 2, 2500, true),
                                       md::npt(steps / 2, 1.5, 2500, false)};
  schedule[1].end_temperature_K = 300;
  schedule[1].axes[2] = {.mode = md::AxisMode::driven, .strain_rate_per_s = 1e11};
  schedule[0].sample_every = schedule[1].sample_every = 37;
  return schedule;
}

struct Record {
  md::State state;
  std::vector<md::Thermo> means;
};

Record run_in_pieces(const atoms::Frame& frame, md::Schedule schedule, std::int64_t piece,
                     const md::EngineOptions& options) {
  Record record{md::start_state(frame, 5)};
  const auto engine = md::make_engine(copper_zirconium(), options);
  while (record.state.step < total_steps(schedule)) {
    for (const md::Sample& sample : engine->advance(record.state, schedule, piece)) {
      record.means.push_back(sample.mean);
    }
  }
  return record;
}

void expect_same_record(const Record& a, const Record& b) {
  EXPECT_TRUE(a.state.frame.positions == b.state.frame.positions);
  EXPECT_TRUE(a.state.frame.velocities == b.state.frame.velocities);
  EXPECT_TRUE(a.state.frame.box == b.state.frame.box);
  EXPECT_TRUE(a.means == b.means);
}

TEST(Determinism, BreaksChangeNoBit) {
  const auto schedule = busy_schedule(1100);  // Past a check of the fit.
  const Record unbroken = run_in_pieces(small_melt(), schedule, 1100, {});
  for (const std::int64_t piece : {1, 7, 550, 1000}) {
    expect_same_record(unbroken, run_in_pieces(small_melt(), schedule, piece, {}));
  }
}

TEST(Determinism, BreaksChangeNoBitInDoublePrecision) {
  const auto schedule = busy_schedule(20);
  const md::EngineOptions options{.precision = md::Precision::double_};
  expect_same_record(run_in_pieces(small_melt(), schedule, 20, options),
                     run_in_pieces(small_melt(), schedule, 3, options));
}

TEST(Determinism, ThreadsChangeNoBit) {
  const atoms::Frame frame = replicate(small_melt(), {2, 3, 2});
  const auto schedule = busy_schedule(30);
  const Record alone = run_in_pieces(frame, schedule, 30, {});
  for (const int threads : {2, 5}) {
    expect_same_record(alone, run_in_pieces(frame, schedule, 30, {.threads = threads}));
  }
}

TEST(Team, DoesEachItemOnceAndPassesOnAFailure) {
  md::cpu::Team team(4);
  std::vector<int> visits(1000);
  for (int phase = 0; phase < 500; ++phase) {
    team.for_each(visits.size(), 7, [&](std::size_t, std::size_t begin, std::size_t end) {
      while (begin < end) ++visits[begin++];
    });
  }
  EXPECT_THAT(visits, testing::Each(500));
  const auto refuse_last = [](std::size_t, std::size_t, std::size_t end) {
    if (end == 100) refuse("the last");
  };
  EXPECT_REFUSED(team.for_each(100, 1, refuse_last), "the last");
  EXPECT_EQ(team.maximum(100, 3, [](std::size_t begin, std::size_t) { return 1.0 * begin; }), 99);
}

TEST(Determinism, TheSeedChangesTheRun) {
  const auto engine = md::make_engine(copper_zirconium());
  md::State a = md::start_state(small_glass(), 1), b = md::start_state(small_glass(), 2);
  run_segment(*engine, a, md::nvt(2, 2, 300));
  run_segment(*engine, b, md::nvt(2, 2, 300));
  EXPECT_FALSE(a.frame.positions == b.frame.positions);
}

TEST(Engine, AFailedJobLeavesItsStateAndTheOtherJobsAlone) {
  const auto schedule = busy_schedule(40);
  const md::Segment reckless = md::nve(100, 50);
  md::State good = md::start_state(small_melt(), 5), bad = good;
  const std::vector<md::Job> jobs = {{&bad, {&reckless, 1}, 100}, {&good, schedule, 40}};
  const auto outcomes = md::make_engine(copper_zirconium(), {.threads = 2})->advance_all(jobs);
  EXPECT_TRUE(outcomes[0].failure);
  EXPECT_EQ(bad.step, 0);
  EXPECT_TRUE(bad.frame.positions == small_melt().positions);
  EXPECT_FALSE(outcomes[1].failure);
  EXPECT_TRUE(good.frame.positions ==
              run_in_pieces(small_melt(), schedule, 40, {}).state.frame.positions);
}

TEST(Faults, NameStepAtomAndRemedy) {
  for (const md::Precision precision : {md::Precision::mixed, md::Precision::double_}) {
    const auto engine = md::make_engine(copper_zirconium(), {.precision = precision});
    md::State state = md::start_state(small_glass(), 1);
    EXPECT_THAT([&] { run_segment(*engine, state, md::nvt(100, 50, 300)); },
                ThrowsMessage<InputError>(
                    ContainsRegex("step [0-9]+: .* atom [0-9]+ .*time step of 1 or 2 fs")));
    state.frame.positions[6] = state.frame.positions[2] + atoms::Vec3{0, 0.3, 0};
    EXPECT_REFUSED(run_segment(*engine, state, md::nve(1, 1)),
                   "step 0: atoms 3 (Cu) and 7 (Cu) are only 0.30 Å apart; remove one");
    state.frame.positions[6] = state.frame.positions[2];
    EXPECT_REFUSED(run_segment(*engine, state, md::nve(1, 1)), "atoms 3");
    EXPECT_REFUSED(engine->evaluate(state.frame), "atoms 3 and 7");
  }
}

TEST(Faults, BadStatesAndSchedulesAreRefused) {
  const auto engine = md::make_engine(copper_zirconium());
  const auto run = [&](const auto& spoil) {
    md::State state = md::start_state(small_glass(), 1);
    md::Segment segment = md::npt(100, 2, 300, true);
    spoil(state.frame, segment);
    run_segment(*engine, state, segment);
  };
  EXPECT_REFUSED(run([](auto& f, auto&) { f.positions[4].y = NAN; }),
                 "atom 5 (Cu) has the position");
  EXPECT_REFUSED(run([](auto& f, auto&) { f.box.lengths *= 0.1; }), "check its units");
  EXPECT_REFUSED(run([](auto& f, auto&) { f.box.lengths *= 1e6; }), "nearly empty");
  EXPECT_REFUSED(run([](auto& f, auto&) { f.box.periodic[2] = false; }), "periodic box");
  EXPECT_REFUSED(run([](auto&, auto& s) { s.timestep_fs = 0; }), "time step must be positive");
  EXPECT_REFUSED(run([](auto&, auto& s) { s.thermostat = false; }), "needs the thermostat");
  EXPECT_REFUSED(run([](auto&, auto& s) { s.axes[0].stress_GPa = -1e6; }), "the box blew up");
  EXPECT_REFUSED(run([](auto&, auto& s) {
                   s.axes[0] = {md::AxisMode::driven, 0, -1e13};
                 }),
                 "leaves no box");
}

}  // namespace
}  // namespace glassforge::test
