#include <map>

#include "glassforge/commands/study/study_input.hpp"
#include "glassforge/core/text.hpp"
#include "glassforge/lab/study/sample_record.hpp"
#include "glassforge/lab/study/slurm.hpp"

namespace glassforge::commands {
namespace {

/// Whether Slurm has jobs of the study, or might.
bool note_slurm_queue(const lab::StudyFolder& folder, std::vector<std::string>& notes) {
  try {
    const lab::SlurmQueue queue = lab::slurm_queue(folder);
    std::vector<std::string> parts;
    parts.reserve(queue.jobs.size());
    for (const auto& [state, count] : queue.jobs)
      parts.push_back(fmt::format("{} {}", count, state));
    if (!parts.empty())
      notes.push_back(fmt::format("Slurm job {}: {}.", queue.job_id, join(parts)));
    return !parts.empty();
  } catch (const InputError& error) {
    notes.push_back(fmt::format("The queue is unknown: {}", error.what()));
    return true;
  }
}

Result run_study_status(const Arguments& arguments, const Context& /*context*/) {
  const lab::StudyFolder folder(arguments.path("folder"));
  const auto plan = lab::StudyPlan::for_reading(folder.study());
  Result result;
  const bool queued = note_slurm_queue(folder, result.notes);

  Table samples = samples_for_people(folder.table(plan));
  std::vector<double> fractions;
  std::map<std::string, std::size_t> counts;
  double done_atom_steps = 0;
  double atom_steps = 0;
  for (const lab::PlannedSample& sample : plan.samples()) {
    std::string& status = samples.at("status").texts[sample.number - 1];
    fractions.push_back(status == "pending" ? folder.fraction_saved(sample) : 1);
    if (status == "pending" && FolderLock::is_held(folder.sample_path(sample.number))) {
      status = "running";
    }
    ++counts[lab::means_no_glass(status) ? "not glass" : status];
    done_atom_steps += fractions.back() * sample.atom_steps();
    atom_steps += sample.atom_steps();
  }
  const std::vector<std::string> outcomes = describe_outcomes(samples);
  result.notes.insert(result.notes.end(), outcomes.begin() + 1, outcomes.end());
  if (counts["pending"] > 0 && counts["running"] == 0 && !queued) {
    result.notes.push_back(
        fmt::format("Nothing is running. `glassforge study run {} --output {}` resumes it, with or "
                    "without --slurm.",
                    folder.plan_path().string(), folder.path().string()));
  }
  samples.add_numbers("fraction_done", std::move(fractions)).heading = "saved";

  Table summary{.name = "summary"};
  summary.add_row({{"samples", plan.samples().size()},
                   {"done", counts["done"]},
                   {"running", counts["running"]},
                   {"pending", counts["pending"]},
                   {"failed", counts["failed"]},
                   {"not_glass", counts["not glass"]},
                   {"not_covered", counts["not covered"]},
                   {"fraction_done", done_atom_steps / atom_steps}});
  result.tables = {std::move(summary), std::move(samples)};
  return result;
}

}  // namespace

Command study_status_command() {
  return {.name = "study status",
          .summary = "Show how far a study has come",
          .example = "glassforge study status results --table samples",
          .options = {study_folder_option()},
          .tables = {"summary", "samples"},
          .run = run_study_status};
}

}  // namespace glassforge::commands
