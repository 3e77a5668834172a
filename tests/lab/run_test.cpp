#include "glassforge/core/table_output.hpp"
#include "glassforge/lab/driver.hpp"
#include "glassforge/lab/melt.hpp"
#include "glassforge/lab/pull.hpp"
#include "glassforge/lab/quench.hpp"
#include "glassforge/md/potentials/zhou2004.hpp"
#include "support/files.hpp"
#include "support/samples.hpp"

namespace glassforge::lab {
namespace {

QuenchSettings tiny_quench(std::string_view formula, std::uint64_t seed = 1) {
  return {.composition = parse_formula(formula),
          .atoms = 100,
          .melt_time_ps = 8,
          .cooling_rate_K_per_s = 1e15,
          .relax_time_ps = 1,
          .seed = seed};
}

md::Potential zhou_for(std::string_view formula) {
  return md::zhou2004(symbols_of(parse_formula(formula)));
}

std::string outcome_of(const Run& run) {
  return md::frame_checksum(run.frame()) + to_csv(run.thermo());
}

/// Stops the run once it has come so far.
class StopAt : public Monitor {
 public:
  explicit StopAt(double fraction) : fraction_(fraction) {}

 protected:
  void show_progress(std::string_view /*task*/, double done) override {
    if (done >= fraction_) request_stop();
  }

 private:
  double fraction_;
};

TEST(Quench, DefaultsMeltVolatileAndRefractoryAlloys) {
  for (const char* formula : {"Pb", "Mg65Cu35", "W", "Pt50Al50", "Mg50W50"}) {
    const md::Potential potential = zhou_for(formula);
    Quench run(tiny_quench(formula), potential);
    Driver(*md::make_engine(potential)).complete(run);
    // Liquid metals diffuse at 1e-9 to 1e-8 m²/s.
    EXPECT_GT(run.result().melt_diffusivity_m2_per_s, 1e-9) << formula;
    EXPECT_LT(run.result().melt_diffusivity_m2_per_s, 5e-8) << formula;
  }
}

TEST(Quench, CorrectsAMeltTemperatureThatThePotentialDoesNotSuit) {
  // Copper's default leaves molybdenum solid, and zirconium's boils magnesium.
  for (const auto& [claimed, real] : {std::pair{"Cu", "Mo"}, std::pair{"Zr", "Mg"}}) {
    md::Potential potential = zhou_for(real);
    potential.symbols = {claimed};
    Quench run(tiny_quench(claimed), potential);
    Driver(*md::make_engine(potential)).complete(run);
    const double usual_K = default_melt_temperature_K(parse_formula(claimed));
    EXPECT_NE(run.result().melt_temperature_K, usual_K);
    EXPECT_EQ(run.result().melt_temperature_K > usual_K, std::string_view(real) == "Mo");
  }
}

TEST(Quench, PaperPresetHasThePapersSchedule) {
  QuenchSettings settings = paper_quench(parse_formula("Cu50Zr50"));
  settings.box_A = {162, 64.8, 16.2};
  const Cost cost = cost_of(settings, zhou_for("Cu50Zr50"));
  EXPECT_NEAR(cost.simulated_time_ps, 10'000 + 24'500 + 1000, 0.2);
  EXPECT_NEAR(cost.steps, 35'500'000, 1000);
  // At the glass's 7.3 g/cm³.
  EXPECT_NEAR(cost.atoms, 9660, 100);
}

TEST(Driver, ABatchEndsAsItsRunsWouldAloneAndOutlivesAFailure) {
  const md::Potential potential = zhou_for("Cu50Zr50");
  const auto engine = md::make_engine(potential);
  Quench alone(tiny_quench("Cu64Zr36", 7), potential);
  Driver(*engine).complete(alone);

  QuenchSettings cold = tiny_quench("Cu50Zr50");
  cold.melt_temperature_K = 400;
  std::array<Quench, 3> runs = {
      {{cold, potential}, {tiny_quench("Cu64Zr36", 7), potential}, {tiny_quench("Zr"), potential}}};
  const test::Scratch scratch;
  std::array<RunFolder, 3> folders = {
      {{runs[0], {scratch.path() / "a"}},
       {runs[1], {.folder = scratch.path() / "b", .dump_every = 777}},
       {runs[2], {scratch.path() / "c"}}}};
  std::vector<RunFolder*> batch = {folders.data(), &folders[1], &folders[2]};
  Driver driver(*engine);
  while (!folders[1].complete() || !folders[2].complete()) {
    const std::vector<std::exception_ptr> failures = driver.advance(batch);
    ASSERT_FALSE(failures.back());
    if (!failures.front()) continue;
    EXPECT_REFUSED(std::rethrow_exception(failures.front()), "did not melt");
    batch.erase(batch.begin());
  }
  EXPECT_EQ(batch.size(), 2);
  EXPECT_TRUE(outcome_of(runs[1]) == outcome_of(alone));
  EXPECT_EQ(fraction_saved(scratch.path() / "a"), 0);
  EXPECT_EQ(fraction_saved(scratch.path() / "c"), 1);
}

TEST(RunFolder, AQuenchResumesFromAnyStageBitForBit) {
  const md::Potential potential = zhou_for("Cu50Zr50");
  const auto engine = md::make_engine(potential);
  Quench unbroken(tiny_quench("Cu50Zr50"), potential);
  Driver(*engine).complete(unbroken);

  const test::Scratch scratch;
  for (std::int64_t last_step = -1;;) {
    Quench run(tiny_quench("Cu50Zr50"), potential);
    RunFolder folder(run, {.folder = scratch.path(), .checkpoint_interval_s = 0});
    ASSERT_GT(run.state().step, last_step);
    last_step = run.state().step;
    if (folder.complete()) {
      EXPECT_TRUE(outcome_of(run) == outcome_of(unbroken));
      EXPECT_EQ(run.result().melt_diffusivity_m2_per_s,
                unbroken.result().melt_diffusivity_m2_per_s);
      break;
    }
    Driver driver(*engine);
    for (int stretch = 0; stretch < 3; ++stretch) ASSERT_FALSE(driver.advance({{&folder}})[0]);
  }
}

TEST(Pull, StrainCountsFromTheFirstLengthAcrossAResume) {
  const md::Potential copper = zhou_for("Cu");
  const auto engine = md::make_engine(copper);
  const atoms::Frame rod = atoms::replicate(test::fcc_crystal(100.0 / 28, 1), {28, 2, 2});
  const PullSettings settings{.strain_rate_per_s = 1e11, .max_strain = 0.2, .relax_time_ps = 0};
  const test::Scratch scratch;
  {
    Pull run(settings, rod, copper);
    RunFolder folder(run, {.folder = scratch.path(), .dump_every = 100});
    StopAt halfway(0.4);
    EXPECT_THROW(Driver(*engine).complete(folder, halfway), Interrupted);
  }
  Pull run(settings, rod, copper);
  RunFolder folder(run, {.folder = scratch.path(), .dump_every = 100});
  EXPECT_NEAR(run.state().frame.box.lengths.x, 109, 1.01);
  Driver(*engine).complete(folder, silent_monitor());
  EXPECT_NEAR(run.state().frame.box.lengths.x, 120, 1e-9);
}

TEST(Pull, FreeSidesGiveYoungsModulusAndPoissonsRatio) {
  // Copper along [100], from C11 = 170 and C12 = 122 GPa. Held sides would give 170 and 0.
  const md::Potential copper = zhou_for("Cu");
  for (const double strain : {0.004, -0.004}) {
    Pull run({.temperature_K = 1, .strain_rate_per_s = 4e8, .max_strain = strain, .axis = 1},
             test::fcc_crystal(3.6, 3), copper);
    Driver(*md::make_engine(copper)).complete(run);
    const Table curve = run.curve();
    const auto last = [&](const char* column) { return curve.at(column).numbers.back(); };
    EXPECT_NEAR(last("strain"), strain, 3e-4);
    EXPECT_NEAR(last("stress_GPa") / last("strain"), 68, 6);
    EXPECT_NEAR(last("lateral_strain_1") / last("strain"), -0.418, 0.03);
    EXPECT_NEAR(last("lateral_strain_2") / last("strain"), -0.418, 0.03);
  }
}

}  // namespace
}  // namespace glassforge::lab
