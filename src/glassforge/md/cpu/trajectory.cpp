#include "glassforge/md/cpu/trajectory.hpp"

#include <cmath>

#include "glassforge/md/faults.hpp"
#include "glassforge/md/thermo.hpp"

namespace glassforge::md::cpu {
namespace {

class Trajectory {
 public:
  Trajectory(const State& state, Particles& particles, ForceField& field, const Sweeps& sweeps,
             Team& team)
      : start_(state),
        particles_(particles),
        field_(field),
        sweeps_(sweeps),
        team_(team),
        box_(state.frame.box),
        bulk_(bulk_of(state)),
        step_(state.step),
        sums_(state.sums),
        batch_sums_((particles.size() + kSlotsPerBatch - 1) / kSlotsPerBatch) {
    compute_forces({.box = box_, .step = step_});
    kick({});
  }

  void step(Schedule schedule, std::vector<Sample>& samples) {
    const SchedulePosition position = locate(schedule, step_);
    const Segment& segment = schedule[position.segment];
    const StepMotion motion = begin_step(segment, position.step, start_.seed, step_, bulk_);
    ++step_;
    const double longest_move_A = kick_and_drift(motion) * segment.timestep_fs;
    if (!(longest_move_A <= kLongestStep_A)) report_fastest_atom(segment);
    check_box_motion(segment, bulk_, step_);
    follow_stretch(motion, bulk_, box_);

    compute_forces({.box = box_, .step = step_, .is_new = true, .longest_move_A = longest_move_A});
    kick(motion);
    if (!std::isfinite(bulk_.twice_kinetic())) report_fastest_atom(segment);
    end_step(segment, bulk_);

    const bool is_sampled = ends_sample(segment, position.step + 1);
    const bool has_energy = counts_energy(segment, position.step + 1);
    const Thermo now = thermo_of(bulk_, has_energy ? field_.energy_eV() : 0);
    add_step(sums_, now, has_energy);
    if (is_sampled) samples.push_back(take_sample(schedule, step_, now, sums_));
  }

  void save(State& state) const {
    unsort(particles_, particles_.positions, state.frame.positions);
    unsort(particles_, particles_.velocities, state.frame.velocities);
    state.frame.box = box_;
    state.step = step_;
    state.sums = sums_;
    std::copy_n(bulk_.piston_rates, 3, state.piston_rates_per_fs.begin());
    std::copy_n(bulk_.segment_start_lengths, 3, state.segment_start_lengths_A.begin());
    field_.save(state);
  }

 private:
  void compute_forces(const Moment& moment) {
    const ForceSummary summary = field_.compute(moment);
    if (summary.may_overlap) {
      std::vector<atoms::Vec3> positions;
      unsort(particles_, particles_.positions, positions);
      check_for_overlap(box_, positions, start_.frame, step_);
    }
    std::copy(summary.virial.begin(), summary.virial.end(), bulk_.virial);
  }

  /// Returns the greatest speed.
  double kick_and_drift(const StepMotion& motion) {
    return std::sqrt(
        team_.maximum(particles_.size(), kSlotsPerBatch, [&](std::size_t begin, std::size_t end) {
          return sweeps_.kick_and_drift(particles_, motion, begin, end);
        }));
  }

  /// Sums go batch by batch, so that threads do not change their order.
  void kick(const StepMotion& motion) {
    team_.for_each(
        particles_.size(), kSlotsPerBatch, [&](std::size_t, std::size_t begin, std::size_t end) {
          for (; begin < end; begin += kSlotsPerBatch) {
            batch_sums_[begin / kSlotsPerBatch] =
                sweeps_.kick(particles_, motion, begin, std::min(begin + kSlotsPerBatch, end));
          }
        });
    std::fill_n(bulk_.kinetic, 6, 0.0);
    for (const Tensor& sum : batch_sums_) {
      for (std::size_t part = 0; part < sum.size(); ++part) bulk_.kinetic[part] += sum[part];
    }
  }

  [[noreturn]] void report_fastest_atom(const Segment& segment) const {
    std::vector<atoms::Vec3> velocities;
    unsort(particles_, particles_.velocities, velocities);
    report_blow_up(velocities, start_.frame, segment, step_);
  }

  const State& start_;
  Particles& particles_;
  ForceField& field_;
  const Sweeps& sweeps_;
  Team& team_;

  atoms::Box box_;
  Bulk bulk_;
  std::int64_t step_;
  ThermoSums sums_;
  std::vector<Tensor> batch_sums_;
};

}  // namespace

std::vector<Sample> run_trajectory(const Job& job, Particles& particles, ForceField& field,
                                   const Sweeps& sweeps, Team& team) {
  Trajectory trajectory(*job.state, particles, field, sweeps, team);
  std::vector<Sample> samples;
  for (std::int64_t left = steps_to_make(job); left > 0; --left) {
    trajectory.step(job.schedule, samples);
  }
  trajectory.save(*job.state);
  return samples;
}

}  // namespace glassforge::md::cpu
