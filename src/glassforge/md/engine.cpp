#include "glassforge/md/engine.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "glassforge/core/error.hpp"
#include "glassforge/md/cpu/cpu_engine.hpp"
#include "glassforge/md/cuda/cuda_engine.hpp"
#include "glassforge/md/thermo.hpp"

namespace glassforge::md {

double rms_force(const std::vector<atoms::Vec3>& forces) {
  double sum = 0;
  for (const atoms::Vec3& force : forces) sum += dot(force, force);
  return std::sqrt(sum / static_cast<double>(forces.size()));
}

std::int64_t steps_to_make(const Job& job) {
  return std::max<std::int64_t>(std::min(job.steps, total_steps(job.schedule) - job.state->step),
                                0);
}

std::vector<double> masses_amu(const Potential& potential, const atoms::Frame& frame) {
  std::vector<double> masses = potential.masses_amu;
  for (std::size_t type = 0; type < std::min(masses.size(), frame.species.size()); ++type) {
    if (frame.species[type].mass_amu > 0) masses[type] = frame.species[type].mass_amu;
    if (!(masses[type] > 0))
      refuse("{} has no mass; give one in the structure", frame.type_name(type));
  }
  return masses;
}

std::vector<Sample> Engine::advance(State& state, Schedule schedule, std::int64_t steps) {
  const Job job{&state, schedule, steps};
  Outcome outcome = std::move(advance_all({&job, 1}).front());
  if (outcome.failure) std::rethrow_exception(outcome.failure);
  return std::move(outcome.samples);
}

Thermo Engine::measure(const State& state) {
  const atoms::Frame& frame = state.frame;
  const Evaluation at_rest = evaluate(frame);
  const std::vector<double> masses = masses_amu(potential(), frame);
  Bulk bulk = bulk_of(state);
  for (std::size_t atom = 0; atom < frame.velocities.size(); ++atom) {
    const auto [x, y, z] = frame.velocities[atom];
    const Tensor products = {x * x, y * y, z * z, x * y, x * z, y * z};
    for (std::size_t part = 0; part < products.size(); ++part) {
      bulk.kinetic[part] += masses[frame.types[atom]] * kEV_per_amu_A2_fs2 * products[part];
    }
  }
  Thermo thermo = thermo_of(bulk, at_rest.energy_eV);
  for (std::size_t part = 0; part < 6; ++part) thermo.stress_GPa[part] += at_rest.stress_GPa[part];
  return thermo;
}

std::unique_ptr<Engine> make_engine(const Potential& potential, const EngineOptions& options) {
  if (options.device == Device::cpu) return cpu::make_cpu_engine(potential, options);
  if (options.precision != Precision::mixed) {
    refuse("--precision double is the CPU's reference kernel; leave it out, or use --device cpu");
  }
  return cuda::make_cuda_engine(potential, options, cuda::open_card());
}

std::size_t memory_needed_bytes(const Potential& potential, std::size_t atoms, double volume_A3) {
  constexpr double kArrayBytesPerAtom = 290;
  constexpr double kListBytesPerNeighbour = 2.5;  // With padding.
  constexpr double kUsualSkin_A = 0.7;
  const auto count = static_cast<double>(atoms);
  const double radius = potential.cutoff_A + kUsualSkin_A;
  const double neighbours = 4 * std::numbers::pi / 3 * radius * radius * radius * count / volume_A3;
  return static_cast<std::size_t>(count *
                                  (kArrayBytesPerAtom + kListBytesPerNeighbour * neighbours));
}

}  // namespace glassforge::md
