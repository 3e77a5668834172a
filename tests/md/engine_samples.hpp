#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <functional>

#include "glassforge/md/engine.hpp"
#include "glassforge/md/potentials/zhou2004.hpp"
#include "glassforge/md/reference_kernel.hpp"
#include "support/samples.hpp"

namespace glassforge::test {

inline const md::Potential& copper_zirconium() {
  static const md::Potential potential = md::zhou2004(std::vector<std::string>{"Cu", "Zr"});
  return potential;
}

inline md::State state_at(atoms::Frame frame, double temperature_K, std::uint64_t seed = 1) {
  md::draw_velocities(frame, temperature_K, seed);
  return md::start_state(std::move(frame), seed);
}

inline std::vector<md::Sample> run_segment(md::Engine& engine, md::State& state,
                                           const md::Segment& segment) {
  state = md::start_state(state.frame, state.seed + 1);
  return engine.advance(state, {&segment, 1}, segment.steps);
}

/// 432 atoms of Cu50Zr50 at 2,500 K.
inline const atoms::Frame& small_melt() {
  static const atoms::Frame frame = [] {
    md::State state = state_at(rattled(b2_crystal(3.3, 6), 0.1), 6000);
    run_segment(*md::make_engine(copper_zirconium()), state, md::npt(1500, 2, 2500, true));
    return state.frame;
  }();
  return frame;
}

/// The same at 300 K.
inline const atoms::Frame& small_glass() {
  static const atoms::Frame frame = [] {
    md::State state = md::start_state(small_melt(), 1);
    run_segment(*md::make_engine(copper_zirconium()), state, md::npt(4000, 3, 300, true));
    return state.frame;
  }();
  return frame;
}

/// The potential with extra(r) eV added to every pair.
inline md::Potential with_pair_term(md::Potential potential,
                                    const std::function<double(double)>& extra) {
  for (md::Spline& table : potential.scaled_pair_tables) {
    std::vector<double> values;
    for (std::size_t knot = 0; knot <= table.pieces().size(); ++knot) {
      const double r = static_cast<double>(knot) * table.step();
      values.push_back(table(r).value + r * extra(r));
    }
    table = md::Spline(values, table.step());
  }
  return potential;
}

inline std::unique_ptr<md::Engine> engine_held_to(const char* instruction_set,
                                                  const md::Potential& potential) {
  setenv("GLASSFORGE_SIMD", instruction_set, 1);
  auto engine = md::make_engine(potential);
  unsetenv("GLASSFORGE_SIMD");
  return engine;
}

/// What mixed precision promises. Returns the relative RMS error of the forces.
inline double expect_mixed_accuracy(md::Engine& engine, const atoms::Frame& frame) {
  const md::Evaluation mixed = engine.evaluate(frame);
  const md::Evaluation exact = md::evaluate_reference(engine.potential(), frame);
  double error = 0, size = 1e-30;
  for (std::size_t atom = 0; atom < frame.size(); ++atom) {
    const atoms::Vec3 difference = mixed.forces_eV_per_A[atom] - exact.forces_eV_per_A[atom];
    error += dot(difference, difference);
    size += dot(exact.forces_eV_per_A[atom], exact.forces_eV_per_A[atom]);
  }
  EXPECT_LT(std::sqrt(error / size), 1e-3);
  EXPECT_NEAR(mixed.energy_eV, exact.energy_eV, 1e-4 * static_cast<double>(frame.size()));
  for (std::size_t part = 0; part < 6; ++part) {
    EXPECT_NEAR(mixed.stress_GPa[part], exact.stress_GPa[part], 0.005);
  }
  return std::sqrt(error / size);
}

/// Also that the answer did not come from the reference kernel itself.
inline void expect_mixed_kernels_accurate(md::Engine& engine, const atoms::Frame& frame) {
  EXPECT_GT(expect_mixed_accuracy(engine, frame), 0);
}

using EngineMaker = std::function<std::unique_ptr<md::Engine>(const md::Potential&)>;

inline std::unique_ptr<md::Engine> cpu_engine(const md::Potential& potential) {
  return md::make_engine(potential);
}

/// Each file's elements in turn on the sites of a glass and of a melt.
inline void expect_potential_files_accurate(const std::filesystem::path& folder,
                                            const EngineMaker& make = cpu_engine) {
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (!name.ends_with(".eam.alloy") && !name.ends_with(".eam.fs") &&
        !name.ends_with("lammps.eam")) {
      continue;
    }
    SCOPED_TRACE(name);
    ++files;
    const md::Potential potential = md::read_setfl(entry.path());
    const auto engine = make(potential);
    for (atoms::Frame frame : {small_glass(), small_melt()}) {
      frame.species.resize(potential.species());
      for (std::size_t atom = 0; atom < frame.size(); ++atom) {
        frame.types[atom] = atom % potential.species();
      }
      expect_mixed_kernels_accurate(*engine, frame);
    }
  }
  EXPECT_GT(files, 5);
}

inline void expect_no_pair_missed_when_squeezed(const EngineMaker& make = cpu_engine) {
  // With a force right up to the cutoff, one missing pair shows in the energy.
  const double cutoff = copper_zirconium().cutoff_A;
  const auto engine =
      make(with_pair_term(copper_zirconium(), [&](double r) { return 0.2 * (cutoff - r); }));
  md::State state = md::start_state(small_melt(), 1);
  state.frame.box.xy = 1e-3;
  md::Segment segment = md::nvt(60, 1, 2500);
  segment.axes[1] = {.mode = md::AxisMode::driven, .strain_rate_per_s = -3e12};
  while (state.step < segment.steps) {
    segment.sample_every = 1;
    const double energy = engine->advance(state, {&segment, 1}, 1).back().now.potential_energy_eV;
    ASSERT_NEAR(energy, md::evaluate_reference(engine->potential(), state.frame).energy_eV, 3e-3);
  }
}

}  // namespace glassforge::test
