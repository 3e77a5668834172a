#pragma once

#include "engine_samples.hpp"
#include "glassforge/md/cuda/cuda_engine.hpp"
#include "host_card.hpp"
#include "support/files.hpp"

namespace glassforge::test {

inline std::unique_ptr<md::Engine> stand_in_engine(
    HostCardOptions options = {}, const md::Potential& potential = copper_zirconium()) {
  return md::cuda::make_cuda_engine(potential, {}, make_host_card(std::move(options)));
}

/// Each test runs on the stand-in, and on a real card if there is one. With
/// $GLASSFORGE_REQUIRE_GPU, the lack of one is a failure.
class GpuTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "host") return;
    try {
      md::cuda::open_card();
    } catch (const InputError& error) {
      if (std::getenv("GLASSFORGE_REQUIRE_GPU") != nullptr) throw;
      GTEST_SKIP() << error.what();
    }
  }

  static std::unique_ptr<md::Engine> gpu(const md::Potential& potential = copper_zirconium()) {
    return GetParam() == "host" ? stand_in_engine({}, potential)
                                : md::make_engine(potential, {.device = md::Device::cuda});
  }
};

#define RUN_ON_HOST_AND_CARD(suite)                                    \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::Values("host", "card"), \
                           [](const auto& info) { return info.param; })

/// A quench's, a pull's and a rest's conditions, with a segment of no steps between.
inline std::vector<md::Segment> varied_schedule(std::int64_t steps_each) {
  std::vector schedule = {md::npt(steps_each, 2, 2500, true), md::nve(0, 1),
                          md::npt(steps_each, 1.5, 1500, false), md::nve(steps_each, 1)};
  schedule[0].end_temperature_K = 1500;
  schedule[2].axes[0] = {.mode = md::AxisMode::driven, .strain_rate_per_s = 2e11};
  schedule[2].axes[1].stress_GPa = -1;
  for (md::Segment& segment : schedule) segment.sample_every = 7;
  return schedule;
}

inline void expect_same_bits(const md::State& a, const md::State& b) {
  EXPECT_EQ(a.step, b.step);
  EXPECT_TRUE(a.frame.positions == b.frame.positions);
  EXPECT_TRUE(a.frame.velocities == b.frame.velocities);
  EXPECT_TRUE(a.frame.box == b.frame.box);
  EXPECT_TRUE(a.anchor == b.anchor);
  EXPECT_TRUE(a.sums == b.sums);
  EXPECT_EQ(a.piston_rates_per_fs, b.piston_rates_per_fs);
}

}  // namespace glassforge::test
