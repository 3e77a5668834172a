#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "glassforge/md/potentials/potential.hpp"
#include "glassforge/md/schedule.hpp"
#include "glassforge/md/state.hpp"

namespace glassforge::md {

enum class Precision : std::uint8_t { mixed, double_ };
enum class Device : std::uint8_t { cpu, cuda };

struct EngineOptions {
  Precision precision = Precision::mixed;
  Device device = Device::cpu;
  /// Results do not depend on it.
  int threads = 1;
  /// evaluate() turns to double precision where forces are too weak for single precision to give
  /// to three digits. A minimiser, which only needs them small, can do without.
  bool exact_weak_forces = true;
};

/// Energy, forces and stress of atoms at rest.
struct Evaluation {
  double energy_eV = 0;
  std::vector<atoms::Vec3> forces_eV_per_A;
  Tensor stress_GPa{};
};

/// Single precision cannot give weaker forces, as of a relaxed structure, to three digits.
inline constexpr double kWeakestMixedForce_eV_per_A = 0.05;

double rms_force(const std::vector<atoms::Vec3>& forces);

/// One line of thermodynamic output.
struct Sample {
  std::int64_t step = 0;
  double time_fs = 0;
  std::size_t segment = 0;
  /// 0 without a thermostat.
  double target_temperature_K = 0;
  Thermo now;
  /// Over the steps since the last Sample. The potential energy costs a pass of its own, so its
  /// mean takes every kEnergyEvery-th step and the last.
  Thermo mean;
};

/// One sample to advance. The state's frame has the engine's potential's species, in its order.
struct Job {
  State* state = nullptr;
  Schedule schedule;
  /// Fewer are made if the schedule ends first.
  std::int64_t steps = 0;
};

std::int64_t steps_to_make(const Job& job);

/// Of each species: the frame's own, or else the potential's.
std::vector<double> masses_amu(const Potential& potential, const atoms::Frame& frame);

struct Outcome {
  std::vector<Sample> samples;
  /// Set if this job failed, as when it blew up. Its state is then as it was before the call.
  std::exception_ptr failure;
};

/// Forces and dynamics for one potential on one device. A trajectory depends on state and schedule
/// alone: not on how its steps are divided among calls, nor on the other jobs of a call.
/// A call costs about three steps more than it makes. One thread at a time may use an engine.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  virtual const Potential& potential() const = 0;

  /// Takes any box. What single precision cannot give to three digits, such as the forces in a
  /// relaxed structure, comes from the reference kernel.
  virtual Evaluation evaluate(const atoms::Frame& frame) = 0;

  /// One outcome for each job. A job that fails does not stop the others.
  virtual std::vector<Outcome> advance_all(std::span<const Job> jobs) = 0;

  /// One job. Throws its failure.
  std::vector<Sample> advance(State& state, Schedule schedule, std::int64_t steps);

  /// The state's present values, for the first line of output.
  Thermo measure(const State& state);

  /// The kernel that a state at this State::fit_level runs on, such as "AVX-512, fitted".
  virtual std::string kernel_name(int fit_level) const = 0;
};

/// `potential` has the samples' species, in their order: see Potential::select().
std::unique_ptr<Engine> make_engine(const Potential& potential, const EngineOptions& options = {});

/// About the most memory that advancing one sample takes, its State included.
std::size_t memory_needed_bytes(const Potential& potential, std::size_t atoms, double volume_A3);

}  // namespace glassforge::md
