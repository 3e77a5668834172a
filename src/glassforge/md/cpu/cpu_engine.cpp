#include "glassforge/md/cpu/cpu_engine.hpp"

#include <fmt/format.h>

#include <cmath>
#include <optional>

#include "glassforge/core/context.hpp"
#include "glassforge/core/error.hpp"
#include "glassforge/md/cpu/instruction_set.hpp"
#include "glassforge/md/cpu/mixed_forces.hpp"
#include "glassforge/md/cpu/trajectory.hpp"
#include "glassforge/md/faults.hpp"
#include "glassforge/md/reference_kernel.hpp"

namespace glassforge::md::cpu {
namespace {

/// With fewer, a thread would wait more than it works.
constexpr std::size_t kFewestAtomsPerThread = 400;

/// The reference kernel as a force field. Slots stay in the frame's order.
class ReferenceForces final : public ForceField {
 public:
  ReferenceForces(const Potential& potential, Particles& particles, atoms::Frame frame, int threads)
      : potential_(potential), particles_(particles), frame_(std::move(frame)), threads_(threads) {}

  ForceSummary compute(const Moment& moment) override {
    frame_.box = moment.box;
    unsort(particles_, particles_.positions, frame_.positions);
    const Evaluation result = evaluate_reference(potential_, frame_, threads_);
    energy_eV_ = result.energy_eV;
    for (std::size_t atom = 0; atom < frame_.size(); ++atom) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        particles_.forces[axis][atom] = result.forces_eV_per_A[atom][axis];
      }
    }
    ForceSummary summary;
    for (std::size_t part = 0; part < summary.virial.size(); ++part) {
      summary.virial[part] = -result.stress_GPa[part] / kGPa_per_eV_A3 * moment.box.volume();
    }
    return summary;
  }

  double energy_eV() override { return energy_eV_; }

 private:
  const Potential& potential_;
  Particles& particles_;
  atoms::Frame frame_;
  int threads_;
  double energy_eV_ = 0;
};

int useful_threads(int threads, std::size_t atoms) {
  const std::size_t most = std::max<std::size_t>(atoms / kFewestAtomsPerThread, 1);
  return static_cast<int>(std::min<std::size_t>(std::max(threads, 1), most));
}

bool is_finite(const Evaluation& result) {
  return std::isfinite(result.energy_eV + rms_force(result.forces_eV_per_A));
}

class CpuEngine final : public Engine {
 public:
  CpuEngine(const Potential& potential, const EngineOptions& options)
      : library_(potential), options_(options) {}

  const Potential& potential() const override { return library_.potential(); }

  Evaluation evaluate(const atoms::Frame& frame) override {
    check_frame(library_.potential(), frame);
    if (options_.precision == Precision::mixed && frame.box.is_periodic()) {
      try {
        std::optional<Evaluation> result = evaluate_mixed(frame);
        if (result && is_finite(*result)) return std::move(*result);
      } catch (const InputError&) {
        // Too crowded or too empty for tiles. The reference kernel has the last word.
        return evaluate_double(frame);
      }
    }
    return evaluate_double(frame);
  }

  std::vector<Outcome> advance_all(std::span<const Job> jobs) override {
    // Whole samples side by side never wait for one another.
    const bool side_by_side = std::ssize(jobs) >= options_.threads;
    std::vector<Outcome> outcomes(jobs.size());
    parallel_for(jobs.size(), side_by_side ? options_.threads : 1, [&](std::size_t index) {
      try {
        outcomes[index].samples = run(jobs[index], side_by_side ? 1 : options_.threads);
      } catch (...) {
        outcomes[index].failure = std::current_exception();
      }
    });
    return outcomes;
  }

  std::string kernel_name(int fit_level) const override {
    if (options_.precision == Precision::double_) return "double-precision reference";
    return fmt::format("{}, {}", library_.kernels().instruction_set,
                       fit_level < kFinestFit ? "fitted" : "table");
  }

 private:
  Evaluation evaluate_double(const atoms::Frame& frame) const {
    Evaluation result = evaluate_reference(potential(), frame, options_.threads);
    if (!is_finite(result)) {
      refuse("the potential {} gives these atoms no finite energy and forces; check its tables",
             potential().name);
    }
    return result;
  }

  /// Nothing if single precision cannot be trusted with these atoms.
  std::optional<Evaluation> evaluate_mixed(const atoms::Frame& frame) const {
    Particles particles;
    particles.load(frame, library_.potential().masses_amu);
    Team team(useful_threads(options_.threads, frame.size()));
    MixedForces field(library_, particles, {}, -1, team);
    const ForceSummary summary = field.compute({.box = frame.box});
    Evaluation result{.energy_eV = field.energy_eV()};
    unsort(particles, particles.forces, result.forces_eV_per_A);
    const bool weak = rms_force(result.forces_eV_per_A) < kWeakestMixedForce_eV_per_A;
    if (summary.may_overlap || (weak && options_.exact_weak_forces)) return std::nullopt;
    for (std::size_t part = 0; part < summary.virial.size(); ++part) {
      result.stress_GPa[part] = -summary.virial[part] / frame.box.volume() * kGPa_per_eV_A3;
    }
    return result;
  }

  std::vector<Sample> run(const Job& job, int threads) const {
    const Potential& potential = library_.potential();
    check_job(potential, job);
    if (steps_to_make(job) == 0) return {};
    const State& state = *job.state;
    threads = useful_threads(threads, state.frame.size());
    Particles particles;
    particles.load(state.frame, masses_amu(potential, state.frame));
    if (options_.precision == Precision::double_) {
      ReferenceForces field(potential, particles, state.frame, threads);
      Team alone(1);
      return run_trajectory(job, particles, field, library_.sweeps(), alone);
    }
    Team team(threads);
    MixedForces field(library_, particles, state.anchor, state.fit_level, team);
    return run_trajectory(job, particles, field, library_.sweeps(), team);
  }

  FitLibrary library_;
  EngineOptions options_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const Potential& potential, const EngineOptions& options) {
  const InstructionSetLimit limit;
  return std::make_unique<CpuEngine>(potential, options);
}

}  // namespace glassforge::md::cpu
