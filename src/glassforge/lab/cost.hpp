#pragma once

#include <cstddef>
#include <cstdint>

#include "glassforge/lab/run.hpp"

namespace glassforge::lab {

struct Cost {
  std::size_t atoms = 0;
  std::int64_t steps = 0;
  double simulated_time_ps = 0;
  std::size_t memory_bytes = 0;

  double atom_steps() const { return static_cast<double>(atoms) * static_cast<double>(steps); }
};

Cost cost_of(const Plan& plan, const md::Potential& potential, std::size_t atoms, double volume_A3);

double installed_memory_bytes();

/// Refuses a sample that this machine's memory cannot hold.
void require_memory(const Cost& cost);

/// Atom-steps a second, from about a second of a trial run, which is used up.
double measure_speed(md::Engine& engine, Run& trial);

}  // namespace glassforge::lab
