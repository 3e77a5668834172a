#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "glassforge/core/table.hpp"
#include "glassforge/md/checkpoint.hpp"

namespace glassforge::lab {

/// Segments, each with the name of the stage that it belongs to.
struct Plan {
  std::vector<md::Segment> segments;
  std::vector<std::string> stages;

  /// Leaves out a segment without steps.
  void add(std::string stage, const md::Segment& segment);
  std::int64_t steps() const { return md::total_steps(segments); }
  double time_ps() const;
};

/// One sample on its way through a protocol. It says which stretch of dynamics it wants next and
/// takes the outcome, so whoever drives it picks the engine and may batch it with others. Its
/// course does not depend on how long the stretches are.
class Run {
 public:
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  virtual ~Run() = default;

  /// "md", "quench" or "pull".
  virtual std::string_view protocol() const = 0;
  /// All that decides the result, the potential's checksum and the seed included.
  std::vector<Cell> settings() const;
  /// The figures of a finished run.
  virtual std::vector<Cell> results() const = 0;
  /// The tables of a finished run besides thermo(); each is saved as NAME.csv.
  virtual std::vector<Table> tables() const { return {}; }

  /// Until begin(), which takes Engine::measure() of the state.
  bool needs_first_measurement() const { return progress_.samples.empty(); }
  void begin(const md::Thermo& first);
  /// At most so many steps, all in one segment. The job points into this run.
  md::Job next_stretch(std::int64_t most_steps);
  /// Takes what that job returned. Throws if the sample cannot go on, as when it will not melt.
  void take(const std::vector<md::Sample>& samples);

  bool finished() const { return state().step >= plan_.steps(); }
  double fraction_done() const;
  /// Of the next step, or of the last in a finished run.
  const std::string& stage() const;
  const Plan& plan() const { return plan_; }
  const md::State& state() const { return progress_.state; }
  const std::string& potential_name() const { return potential_name_; }
  const std::string& potential_caveat() const { return potential_caveat_; }

  /// The atoms as they are now, wrapped into the box, with step and time.
  atoms::Frame frame() const;
  /// One row a sample.
  Table thermo() const;

  md::Checkpoint& checkpoint() { return progress_; }
  /// Goes on from a checkpoint of a run with the same settings.
  void resume(md::Checkpoint checkpoint);

 protected:
  Run(const md::Potential& potential, std::uint64_t seed);

  /// Starts, or starts again, from step 0. Masses become the potential's, as in LAMMPS.
  void start(atoms::Frame frame, Plan plan);
  /// Gives the atoms the potential's masses, and velocities at this temperature.
  void draw_velocities(atoms::Frame& frame, double temperature_K) const;
  void use_potential_masses(atoms::Frame& frame) const;

  virtual std::vector<Cell> own_settings() const = 0;
  virtual void after_stretch() {}
  virtual void after_resume() {}
  virtual std::int64_t longest_stretch() const { return std::numeric_limits<std::int64_t>::max(); }

  /// The step at which the first segment of this name starts, and the last one ends.
  std::int64_t start_of(std::string_view stage) const;
  std::int64_t end_of(std::string_view stage) const;
  /// Over the samples taken in the later half of a span of steps.
  md::Thermo mean_of_later_half(std::int64_t first_step, std::int64_t last_step) const;
  double density_g_cm3(double volume_A3) const;

  /// Keeps box and positions in the checkpoint, under a name.
  void remember_positions(const std::string& name);
  atoms::Frame recall_positions(const std::string& name) const;

  md::Checkpoint progress_;
  Plan plan_;

 private:
  std::string potential_name_;
  std::string potential_checksum_;
  std::string potential_caveat_;
  std::string elements_;
  std::vector<double> masses_amu_;
  std::uint64_t seed_;
};

double pressure_GPa(const md::Thermo& thermo);

/// 2 fs, or less for elements as light as oxygen or hydrogen.
double default_timestep_fs(const md::Potential& potential);

/// Refuses a time that takes more steps than any machine could make.
std::int64_t steps_for(double time_ps, double timestep_fs);

/// A sample interval that cuts so many steps into at most `samples`, of at least 50 steps each.
std::int64_t sample_interval(std::int64_t steps, std::int64_t samples);

/// Names the first two atoms that are nearer than in any bond.
std::optional<std::string> find_overlap(const atoms::Frame& frame);

/// Refuses a sample that dynamics cannot start from: a tilted or open box, or overlapping atoms.
void require_runnable(const atoms::Frame& frame);

}  // namespace glassforge::lab
