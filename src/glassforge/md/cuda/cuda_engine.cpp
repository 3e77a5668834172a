#include "glassforge/md/cuda/cuda_engine.hpp"

#include <algorithm>
#include <map>
#include <numbers>
#include <optional>

#include "glassforge/md/cuda/batch.hpp"
#include "glassforge/md/cuda/force_check.hpp"
#include "glassforge/md/cuda/tables.hpp"
#include "glassforge/md/faults.hpp"
#include "glassforge/md/potentials/pair_fit.hpp"
#include "glassforge/md/reference_kernel.hpp"

namespace glassforge::md::cuda {
namespace {

/// A metal has about a hundred.
constexpr std::uint32_t kMostNeighbours = 8192;

std::uint32_t with_room_to_spare(double neighbours) {
  return static_cast<std::uint32_t>(std::min(1.25 * neighbours + 16, 1.0 * kMostNeighbours));
}

std::uint32_t likely_neighbours(const atoms::Frame& frame, double cutoff_A) {
  constexpr double kSkinOfMelt_A = 1;
  const auto count = static_cast<double>(frame.size());
  const double sphere = 4 * std::numbers::pi / 3 * std::pow(cutoff_A + kSkinOfMelt_A, 3);
  return with_room_to_spare(count * std::min(sphere / frame.box.volume(), 1.0));
}

bool needs_longer_lists(const Course& course) {
  return course.alarms.overflow > 0 && course.alarms.overflow <= kMostNeighbours;
}

/// The same forces in a periodic box: open axes get enough vacuum.
atoms::Box enclosing_box(const atoms::Frame& frame, double cutoff_A) {
  atoms::Box box = frame.box;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (box.periodic[axis]) continue;
    double lowest = HUGE_VAL, highest = -HUGE_VAL;
    for (const atoms::Vec3& position : frame.positions) {
      lowest = std::min(lowest, frame.box.fractional(position)[axis]);
      highest = std::max(highest, frame.box.fractional(position)[axis]);
    }
    const double factor = highest - lowest + (cutoff_A + 1) / frame.box.widths()[axis];
    box.periodic[axis] = true;
    box.lengths[axis] *= factor;
    box.xy *= axis == 1 ? factor : 1;
    box.xz *= axis == 2 ? factor : 1;
    box.yz *= axis == 2 ? factor : 1;
  }
  return box;
}

class CudaEngine final : public Engine {
 public:
  CudaEngine(Potential potential, const EngineOptions& options, std::unique_ptr<Card> card)
      : potential_(std::move(potential)),
        options_(options),
        card_(std::move(card)),
        table_memory_(*card_),
        batch_memory_(*card_),
        tables_(upload_tables(potential_, table_memory_)) {}

  const Potential& potential() const override { return potential_; }

  Evaluation evaluate(const atoms::Frame& frame) override {
    check_frame(potential_, frame);
    std::optional<Evaluation> result = evaluate_on_card(frame);
    if (!result) return reference(frame);
    const bool is_too_weak = options_.exact_weak_forces &&
                             rms_force(result->forces_eV_per_A) < kWeakestMixedForce_eV_per_A;
    if (evaluations_.is_checked && !is_too_weak) return std::move(*result);
    Evaluation exact = reference(frame);
    check_against_cpu(*result, exact, card_->name());
    evaluations_.is_checked = true;
    return std::move(is_too_weak ? exact : *result);
  }

  std::vector<Outcome> advance_all(std::span<const Job> jobs) override {
    std::vector<Outcome> outcomes(jobs.size());
    std::vector<Task> tasks;
    for (std::size_t index = 0; index < jobs.size(); ++index) {
      try {
        if (std::optional<Task> task = admit(jobs[index], outcomes[index])) tasks.push_back(*task);
      } catch (const InputError&) {
        outcomes[index].failure = std::current_exception();
      }
    }
    try {
      complete(tasks);
    } catch (...) {
      // The samples of a state that has already moved on must reach the caller.
      const auto has_moved = [](const Task& task) {
        return task.job.state->step != task.first_step;
      };
      if (std::none_of(tasks.begin(), tasks.end(), has_moved)) throw;
      for (const Task& task : tasks) {
        if (!has_moved(task) && !task.outcome->failure)
          task.outcome->failure = std::current_exception();
      }
    }
    return outcomes;
  }

  std::string kernel_name(int fit_level) const override {
    const Curves& curves = fit_level < kFinestFit ? tables_.small : tables_.exact;
    return fmt::format("{}, table of {} pieces", card_->name(), curves.cubics_per_curve);
  }

 private:
  /// What the engine has learnt of a run, which it knows by where its state was left. None of it
  /// changes a trajectory.
  struct Acquaintance {
    std::uint64_t seed = 0;
    std::int64_t step = -1;
    bool is_checked = false;
    std::uint32_t neighbours = 0;
  };

  struct Task {
    Job job;
    std::int64_t first_step;
    Outcome* outcome;
    Acquaintance* known;
  };

  Evaluation reference(const atoms::Frame& frame) const {
    return evaluate_reference(potential_, frame, options_.threads);
  }

  /// Nothing for atoms that overlap or are crushed, as a minimiser may try them.
  std::optional<Evaluation> evaluate_on_card(const atoms::Frame& frame) {
    State state{
        .frame = {.box = enclosing_box(frame, potential_.cutoff_A),
                  .species = std::vector(potential_.species(), atoms::Species{.mass_amu = 1}),
                  .types = frame.types,
                  .positions = frame.positions}};
    const atoms::Box& box = state.frame.box;
    if (!(box.volume() >= kLeastVolume_A3_per_atom * static_cast<double>(frame.size())))
      return std::nullopt;
    check_box(box, frame.size());
    const Job job{.state = &state};
    while (true) {
      Batch batch(
          batch_memory_, tables_, potential_, {&job, 1},
          std::max(likely_neighbours(state.frame, tables_.cutoff_A), evaluations_.neighbours));
      batch.refresh();
      const Course& course = batch.course(0);
      if (needs_longer_lists(course)) {
        evaluations_.neighbours = with_room_to_spare(course.alarms.overflow);
        continue;
      }
      if (course.phase != Phase::finished) return std::nullopt;
      Evaluation result = batch.first_forces(0);
      if (!course.has_weak_forces &&
          rms_force(result.forces_eV_per_A) < tables_.weakest_force_eV_per_A) {
        state.fit_level = kFinestFit;
        continue;
      }
      for (double& part : result.stress_GPa) part *= box.volume() / frame.box.volume();
      return result;
    }
  }

  std::optional<Task> admit(const Job& job, Outcome& outcome) {
    check_job(potential_, job);
    if (steps_to_make(job) == 0) return std::nullopt;
    const State& state = *job.state;
    check_box(state.frame.box, state.frame.size());
    masses_amu(potential_, state.frame);
    Acquaintance& known = runs_[&state];
    if (known.seed != state.seed || known.step != state.step) known = {.seed = state.seed};
    known.neighbours = std::max(known.neighbours, likely_neighbours(state.frame, tables_.cutoff_A));
    return Task{job, state.step, &outcome, &known};
  }

  /// In one batch if they fit.
  void complete(std::span<const Task> tasks) {
    if (tasks.empty()) return;
    std::vector<Task> again;
    try {
      again = run_batch(tasks);
    } catch (const CardIsFull&) {
      if (tasks.size() == 1) {
        tasks.front().outcome->failure = std::current_exception();
      } else {
        complete(tasks.first(tasks.size() / 2));
        complete(tasks.subspan(tasks.size() / 2));
      }
    }
    complete(again);
  }

  /// Returns the tasks that must start over with longer lists.
  std::vector<Task> run_batch(std::span<const Task> tasks) {
    std::vector<Job> jobs;
    std::uint32_t neighbours = 0;
    for (const Task& task : tasks) {
      jobs.push_back(task.job);
      neighbours = std::max(neighbours, task.known->neighbours);
    }
    Batch batch(batch_memory_, tables_, potential_, jobs, neighbours);
    check_newcomers(batch, tasks);
    batch.run();

    std::vector<Task> again;
    for (std::size_t sample = 0; sample < tasks.size(); ++sample) {
      const Task& task = tasks[sample];
      const Course& course = batch.course(sample);
      if (course.phase == Phase::finished) {
        task.outcome->samples = batch.store(sample);
        task.known->step = course.step;
      } else if (needs_longer_lists(course)) {
        task.known->neighbours = with_room_to_spare(course.alarms.overflow);
        again.push_back(task);
      } else {
        try {
          batch.report_failure(sample);
        } catch (const InputError&) {
          task.outcome->failure = std::current_exception();
        }
      }
    }
    return again;
  }

  void check_newcomers(Batch& batch, std::span<const Task> tasks) const {
    const auto is_checked = [](const Task& task) { return task.known->is_checked; };
    if (std::all_of(tasks.begin(), tasks.end(), is_checked)) return;
    batch.refresh();
    for (std::size_t sample = 0; sample < tasks.size(); ++sample) {
      if (is_checked(tasks[sample]) || batch.course(sample).phase == Phase::failed) continue;
      check_against_cpu(batch.first_forces(sample), reference(tasks[sample].job.state->frame),
                        card_->name());
      tasks[sample].known->is_checked = true;
    }
  }

  Potential potential_;
  EngineOptions options_;
  std::unique_ptr<Card> card_;
  CardMemory table_memory_, batch_memory_;
  Tables tables_;
  std::map<const State*, Acquaintance> runs_;
  Acquaintance evaluations_;
};

}  // namespace

std::unique_ptr<Engine> make_cuda_engine(const Potential& potential, const EngineOptions& options,
                                         std::unique_ptr<Card> card) {
  return std::make_unique<CudaEngine>(potential, options, std::move(card));
}

}  // namespace glassforge::md::cuda
