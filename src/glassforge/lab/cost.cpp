#include "glassforge/lab/cost.hpp"

#include <unistd.h>

#include <chrono>

namespace glassforge::lab {

Cost cost_of(const Plan& plan, const md::Potential& potential, std::size_t atoms,
             double volume_A3) {
  // Beside the engine's: remembered positions, and a checkpoint or a frame on its way to disk.
  constexpr std::size_t kProtocolBytesPerAtom = 200;
  return {atoms, plan.steps(), plan.time_ps(),
          md::memory_needed_bytes(potential, atoms, volume_A3) + kProtocolBytesPerAtom * atoms};
}

double installed_memory_bytes() {
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

void require_memory(const Cost& cost) {
  const double installed = installed_memory_bytes();
  if (static_cast<double>(cost.memory_bytes) > installed) {
    refuse("{} atoms need about {:.1f} GB of memory, and this machine has {:.1f} GB; use fewer",
           cost.atoms, static_cast<double>(cost.memory_bytes) / 1e9, installed / 1e9);
  }
}

double measure_speed(md::Engine& engine, Run& trial) {
  using Clock = std::chrono::steady_clock;
  // The start of a run is not typical: kernels are being fitted, and a melt is still settling.
  constexpr std::int64_t kWarmSteps = 400;
  constexpr std::int64_t kTrialStretchSteps = 100;
  const auto speed_over = [&](std::int64_t most_steps, double most_seconds) {
    const Clock::time_point start = Clock::now();
    std::int64_t steps = 0;
    double seconds = 0;
    while (steps < most_steps && seconds < most_seconds && !trial.finished()) {
      const md::Job job = trial.next_stretch(kTrialStretchSteps);
      engine.advance(*job.state, job.schedule, job.steps);
      steps += job.steps;
      seconds = std::chrono::duration<double>(Clock::now() - start).count();
    }
    return static_cast<double>(steps) * static_cast<double>(trial.state().frame.size()) / seconds;
  };
  const double while_warming = speed_over(kWarmSteps, 1);
  return trial.finished() ? while_warming : speed_over(10 * kWarmSteps, 0.4);
}

}  // namespace glassforge::lab
