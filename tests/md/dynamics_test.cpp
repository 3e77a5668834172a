#include "glassforge/md/dynamics.hpp"

#include "engine_samples.hpp"
#include "support/files.hpp"

namespace glassforge::test {
namespace {

struct Moments {
  double count = 0, sum = 0, sum_of_squares = 0;

  void add(double value) {
    count += 1;
    sum += value;
    sum_of_squares += value * value;
  }
  double mean() const { return sum / count; }
  double variance() const { return sum_of_squares / count - mean() * mean(); }
};

/// An ideal gas of N atoms has gamma distributions: of shape (3N - 3) / 2 for K / kT and of shape N
/// for P V / kT. Few atoms make an error of one degree of freedom stand out.
void expect_ideal_gas_ensemble(md::Segment segment) {
  constexpr double kAtoms = 4, kHeat_eV = 5, kPressure_eV_per_A3 = 0.02;
  segment.start_temperature_K = segment.end_temperature_K = kHeat_eV / kBoltzmann_eV_per_K;
  segment.thermostat_time_fs = 10;
  segment.barostat_time_fs = 40;
  for (md::Axis& axis : segment.axes) axis.stress_GPa = -kPressure_eV_per_A3 * kGPa_per_eV_A3;
  md::Bulk bulk{.atoms = kAtoms, .lengths = {10, 10, 10}, .kinetic = {10, 10, 10}};
  Moments kinetic, volume;
  for (std::int64_t step = 0; step < segment.steps; ++step) {
    const md::StepMotion motion = md::begin_step(segment, step, 7, step, bulk);
    double twice_kinetic = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double drag = motion.axes[axis].scale_after;
      twice_kinetic += bulk.kinetic[axis] * drag * drag * drag * drag;
    }
    // Collisions would share it out.
    for (int axis = 0; axis < 3; ++axis) bulk.kinetic[axis] = twice_kinetic / 3;
    md::end_step(segment, bulk);
    kinetic.add(twice_kinetic / 2 / kHeat_eV);
    volume.add(bulk.volume() * kPressure_eV_per_A3 / kHeat_eV);
  }
  EXPECT_NEAR(kinetic.mean(), 4.5, 0.1);
  EXPECT_NEAR(kinetic.variance(), 4.5, 0.3);
  EXPECT_NEAR(volume.mean(), kAtoms, 0.1);
  EXPECT_NEAR(volume.variance(), kAtoms, 0.4);
}

TEST(Ensemble, AnIdealGasHasItsExactDistributions) {
  expect_ideal_gas_ensemble(md::npt(150'000, 1, 0, true));
  md::Segment one_axis = md::npt(150'000, 1, 0, false);
  one_axis.axes[0].mode = one_axis.axes[2].mode = md::AxisMode::fixed;
  expect_ideal_gas_ensemble(one_axis);
}

TEST(Ensemble, ACrystalsFluctuationsGiveItsCompressibility) {
  const auto engine = md::make_engine(md::zhou2004(std::vector<std::string>{"Cu"}));
  md::State state = state_at(fcc_crystal(3.63, 3), 600);
  md::Segment segment = md::npt(5000, 4, 300, false);
  segment.barostat_time_fs = 200;
  segment.sample_every = 4000;
  const auto volume_under = [&](double stress_GPa) {
    for (md::Axis& axis : segment.axes) axis.stress_GPa = stress_GPa;
    segment.steps = 1000;
    run_segment(*engine, state, segment);
    segment.steps = 4000;
    const md::Thermo mean = run_segment(*engine, state, segment).back().mean;
    EXPECT_NEAR(mean.stress_GPa[1], stress_GPa, 0.07);  // Four times the piston's noise.
    return mean.volume_A3;
  };
  const double volume_per_GPa = (volume_under(1) - volume_under(-1)) / 2;
  volume_under(0);

  segment.steps = 30'000;
  segment.sample_every = 10;
  Moments volume, temperature;
  for (const md::Sample& sample : run_segment(*engine, state, segment)) {
    volume.add(sample.now.volume_A3);
    temperature.add(sample.now.temperature_K);
  }
  const double expected = kBoltzmann_eV_per_K * 300 * volume_per_GPa * kGPa_per_eV_A3;
  EXPECT_NEAR(volume.variance() / expected, 1, 0.2);
  EXPECT_NEAR(temperature.mean(), 300, 4);
  EXPECT_NEAR(temperature.variance() / (2 * 300.0 * 300 / (3 * 108 - 3)), 1, 0.2);
}

double energy_drift_eV_per_atom(const md::Potential& potential, const atoms::Frame& frame) {
  const auto engine = md::make_engine(potential);
  md::State state = md::start_state(frame, 1);
  run_segment(*engine, state, md::npt(1000, 2, 300, true));
  md::Segment segment = md::nve(12'000, 2);
  segment.sample_every = 20;
  const std::vector<md::Sample> samples = run_segment(*engine, state, segment);
  // The first and last 4 ps of 24 are 20 ps apart.
  Moments change;
  for (std::size_t index = 0; index < 100; ++index) {
    const md::Thermo &early = samples[index].now, &late = samples[index + 500].now;
    change.add(late.potential_energy_eV + late.kinetic_energy_eV - early.potential_energy_eV -
               early.kinetic_energy_eV);
  }
  return std::abs(change.mean()) / static_cast<double>(frame.size());
}

TEST(Nve, ConservesEnergyFor20Picoseconds) {
  EXPECT_LT(energy_drift_eV_per_atom(copper_zirconium(), small_glass()), 1e-5);
}

TEST(Nve, ConservesEnergyWithThePublicCuZrPotentials) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const char* name : {"ZrCu.lammps.eam", "Cu-Zr_4.eam.fs"}) {
    const md::Potential potential =
        md::read_setfl(shared_path("data/potentials") / name).select(copper_zirconium().symbols);
    EXPECT_LT(energy_drift_eV_per_atom(potential, small_glass()), 1e-5) << name;
  }
}

TEST(Dynamics, BothPrecisionsFollowOnePathInATiltedBox) {
  atoms::Frame frame = small_glass();
  const atoms::Box upright = frame.box;
  frame.box.xy = 0.5;
  frame.box.yz = -0.4;
  for (atoms::Vec3& r : frame.positions) r = frame.box.cartesian(upright.fractional(r));
  md::State mixed = md::start_state(frame, 1), exact = mixed;
  const md::Segment segment = md::npt(60, 2, 600, false);
  const auto reference = md::make_engine(copper_zirconium(), {.precision = md::Precision::double_});
  const md::Sample a = run_segment(*md::make_engine(copper_zirconium()), mixed, segment).back();
  const md::Sample b = run_segment(*reference, exact, segment).back();
  for (std::size_t atom = 0; atom < frame.size(); ++atom) {
    ASSERT_LT(norm(mixed.frame.positions[atom] - exact.frame.positions[atom]), 1e-3);
  }
  const md::Thermo measured = reference->measure(exact);
  EXPECT_NEAR(measured.temperature_K, b.now.temperature_K, 1e-9);
  for (std::size_t part = 0; part < 6; ++part) {
    EXPECT_NEAR(a.mean.stress_GPa[part], b.mean.stress_GPa[part], 1e-3);
    EXPECT_NEAR(measured.stress_GPa[part], b.now.stress_GPa[part], 1e-9);
  }
}

TEST(Dynamics, APullIsLinearInTimeAndLeavesTheSidesFree) {
  const auto engine = md::make_engine(copper_zirconium());
  md::State state = md::start_state(small_glass(), 1);
  const atoms::Vec3 start = state.frame.box.lengths;
  md::Segment pull = md::npt(4000, 2, 300, false);
  pull.axes[0] = {.mode = md::AxisMode::driven, .strain_rate_per_s = 5e9};
  pull.axes[2].mode = md::AxisMode::fixed;
  pull.sample_every = 2000;
  engine->advance(state, {&pull, 1}, 2500);
  const md::Sample last = engine->advance(state, {&pull, 1}, 9999).back();
  EXPECT_EQ(last.time_fs, 8000);
  EXPECT_NEAR(state.frame.box.lengths.x, 1.04 * start.x, 1e-12);
  EXPECT_LT(last.mean.lengths_A[1], start.y);
  EXPECT_EQ(state.frame.box.lengths.z, start.z);
  EXPECT_GT(last.mean.stress_GPa[0], 0.5);
  EXPECT_NEAR(last.mean.stress_GPa[1], 0, 0.08);
}

TEST(Dynamics, AMeanTakesEveryStepOfItsWindow) {
  const auto engine = md::make_engine(copper_zirconium());
  md::State each = md::start_state(small_melt(), 1), once = each;
  md::Segment ramp = md::npt(30, 2, 2500, true);
  ramp.end_temperature_K = 1000;
  const md::Sample whole = run_segment(*engine, once, ramp).at(0);
  ramp.sample_every = 1;
  const std::vector<md::Sample> steps = run_segment(*engine, each, ramp);
  Moments shear;
  for (const md::Sample& sample : steps) shear.add(sample.now.stress_GPa[3]);
  EXPECT_NEAR(whole.mean.stress_GPa[3], shear.mean(), 1e-12);
  EXPECT_NEAR(steps.at(9).target_temperature_K, 2000, 1e-9);
  EXPECT_EQ(each.frame.positions, once.frame.positions);
}

TEST(Velocities, HaveTheTemperatureAndNoMomentum) {
  const atoms::Frame frame = state_at(b2_crystal(3.3, 4), 700).frame;
  atoms::Vec3 momentum;
  double twice_kinetic_eV = 0;
  for (std::size_t atom = 0; atom < frame.size(); ++atom) {
    const double mass = frame.species[frame.types[atom]].mass_amu;
    momentum += mass * frame.velocities[atom];
    twice_kinetic_eV += 103.6427 * mass * dot(frame.velocities[atom], frame.velocities[atom]);
  }
  EXPECT_LT(norm(momentum), 1e-12);
  EXPECT_NEAR(twice_kinetic_eV / (3 * 127 * 8.617333e-5), 700, 1e-3);
}

}  // namespace
}  // namespace glassforge::test
