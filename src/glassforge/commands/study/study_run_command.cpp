#include <algorithm>

#include "glassforge/commands/simulation/simulation_input.hpp"
#include "glassforge/commands/study/study_input.hpp"
#include "glassforge/core/text.hpp"
#include "glassforge/lab/study/slurm.hpp"
#include "glassforge/lab/study/study_file.hpp"
#include "glassforge/lab/study/study_runner.hpp"

namespace glassforge::commands {
namespace {

std::vector<std::size_t> chosen_samples(const Arguments& arguments) {
  const std::vector<double> numbers = arguments.numbers("only");
  return {numbers.begin(), numbers.end()};
}

lab::SlurmOptions slurm_options(const Arguments& arguments, const Context& context) {
  for (const char* name : {"partition", "account", "time-limit", "max-jobs", "sbatch"}) {
    if (arguments.given(name) && !arguments.given("slurm")) refuse("--{} needs --slurm", name);
  }
  const auto text = [&](const char* name) { return join(arguments.texts(name)); };
  if (arguments.has("time-limit")) lab::slurm_seconds(text("time-limit"));
  return {.partition = text("partition"),
          .account = text("account"),
          .time_limit = text("time-limit"),
          .max_jobs = static_cast<std::size_t>(arguments.optional_number("max-jobs").value_or(0)),
          .threads = arguments.given("threads") ? context.threads : 1,
          .gpu = text("device") == "cuda",
          .sbatch_arguments = arguments.texts("sbatch"),
          .run_arguments = {"--device", text("device"), "--checkpoint-seconds",
                            text("checkpoint-seconds")}};
}

void state_study_cost(const lab::StudyPlan& plan, const lab::SampleList& samples, double atom_steps,
                      int cores, Monitor& monitor) {
  for (const std::string& warning : plan.warnings()) monitor.message(warning);
  monitor.message(lab::describe_cost(samples, atom_steps, cores));
}

Result study_dry_run(const lab::StudyPlan& plan, const Arguments& arguments,
                     const Context& context) {
  lab::SampleList samples;
  Table table = lab::planned_table(plan);
  std::vector<double>& costs = table.add_numbers("atom_steps").numbers;
  costs.clear();
  double total = 0;
  for (const lab::PlannedSample& sample : plan.samples()) {
    if (sample.potential != nullptr) samples.push_back(&sample);
    total += costs.emplace_back(sample.atom_steps());
  }
  if (arguments.has("output")) {
    const lab::StudyFolder folder(arguments.path("output"));
    samples = lab::unfinished_samples(plan, folder, chosen_samples(arguments));
    total = lab::atom_steps_left(samples, folder);
  }
  state_study_cost(plan, samples, total, context.threads, *context.monitor);
  std::erase_if(table.columns, [](const Column& column) {
    return column.kind == Column::Kind::number &&
           std::all_of(column.numbers.begin(), column.numbers.end(),
                       [](double value) { return std::isnan(value); });
  });
  return {.tables = {samples_for_people(std::move(table))}};
}

/// Making an engine refuses a missing card, before anything is written.
void require_gpu(const lab::StudyPlan& plan) {
  for (const lab::PlannedSample& sample : plan.samples()) {
    if (sample.potential == nullptr) continue;
    md::make_engine(*sample.potential, {.device = md::Device::cuda});
    return;
  }
}

void require_empty_queue(const lab::StudyFolder& folder) {
  const lab::SlurmQueue queue = lab::slurm_queue(folder);
  if (queue.jobs.empty()) return;
  refuse("{0}: Slurm still has this study as job {1}; wait for it, or run `scancel {1}` first",
         folder.path().string(), queue.job_id);
}

Result submit_study(const lab::StudyFolder& folder, const lab::SampleList& samples,
                    const lab::SlurmOptions& options) {
  const lab::Submission submission = lab::submit_to_slurm(folder, samples, options);
  Result result{.notes = {fmt::format("Follow it with `glassforge study status {}`.",
                                      folder.path().string())}};
  result.tables.emplace_back().add_row(
      {{"job_id", submission.job_id}, {"jobs", submission.jobs}, {"samples", samples.size()}});
  return result;
}

Result study_outcome(const lab::StudyPlan& plan, const lab::StudyFolder& folder,
                     const Arguments& arguments) {
  Table table = folder.table(plan);
  const std::vector<std::string>& statuses = table.at("status").texts;
  const std::vector<std::size_t> only = chosen_samples(arguments);
  std::size_t failed = 0;
  std::size_t covered = 0;
  for (const lab::PlannedSample& sample : plan.samples()) {
    if (sample.potential == nullptr) continue;
    if (!only.empty() && std::count(only.begin(), only.end(), sample.number) == 0) continue;
    ++covered;
    failed += statuses[sample.number - 1] == "failed" ? 1 : 0;
  }
  if (failed > 0 && failed == covered) {
    fail("every sample failed; the reasons are above and in {}", folder.table_path().string());
  }
  Result result{.notes = describe_outcomes(table)};
  result.notes.push_back(
      fmt::format("These are simulated values. All columns are in {}; `glassforge study report {}` "
                  "analyses them.",
                  folder.table_path().string(), folder.path().string()));
  result.tables.push_back(samples_for_people(std::move(table)));
  return result;
}

Result run_study(const Arguments& arguments, const Context& context) {
  Monitor& monitor = *context.monitor;
  const lab::SlurmOptions slurm = slurm_options(arguments, context);
  lab::Study wanted = lab::read_study(arguments.path("file"), [&](const Path& table) {
    std::vector<std::string> notes;
    std::vector<Composition> formulas = read_formula_table(Sheet::read(table), notes);
    for (const std::string& note : notes) monitor.message(note);
    return formulas;
  });
  if (arguments.given("seed")) wanted.seed = context.seed;
  lab::StudyPlan plan(std::move(wanted), monitor);

  const bool dry_run = arguments.given("dry-run");
  if (!arguments.has("output")) {
    if (dry_run) return study_dry_run(plan, arguments, context);
    refuse("--output is needed: the folder for the results (or pass --dry-run for the cost)");
  }
  lab::StudyFolder folder(arguments.path("output"));
  if (dry_run) return study_dry_run({folder.continued(plan.study()), monitor}, arguments, context);

  const bool submitting = arguments.given("slurm");
  const md::Device device = slurm.gpu ? md::Device::cuda : md::Device::cpu;
  if (slurm.gpu && !submitting) require_gpu(plan);
  // Parts of a study may run side by side, as Slurm's jobs do.
  if (!arguments.has("only") || submitting || arguments.overwrite()) folder.reserve();
  if (submitting) require_empty_queue(folder);
  lab::Study adopted = folder.adopt(plan.study(), arguments.overwrite());
  if (lab::to_toml(adopted) != lab::to_toml(plan.study())) plan = {std::move(adopted), monitor};

  const lab::SampleList samples = lab::unfinished_samples(plan, folder, chosen_samples(arguments));
  const int cores = submitting ? static_cast<int>(slurm.max_jobs) * slurm.threads : context.threads;
  state_study_cost(plan, samples, lab::atom_steps_left(samples, folder), slurm.gpu ? 1 : cores,
                   monitor);
  if (submitting && !samples.empty()) {
    folder.write_table(plan);
    return submit_study(folder, samples, slurm);
  }

  lab::run_samples(plan, folder, samples,
                   {.engine = {.device = device, .threads = context.threads},
                    .checkpoint_interval_s = arguments.number("checkpoint-seconds"),
                    .batch_atoms = lab::usual_batch_atoms(device)},
                   monitor);
  return study_outcome(plan, folder, arguments);
}

std::vector<Option> study_run_options() {
  using enum Option::Kind;
  std::vector<Option> options = {
      {.name = "file",
       .kind = path,
       .help = "The study file, as `study init` writes it",
       .positional = true,
       .required = true},
      {.name = "output", .kind = path, .help = "The study's folder; the same command resumes it"},
      {.name = "dry-run", .kind = flag, .help = "State the cost, list the samples, and stop"},
      {.name = "only",
       .kind = integer,
       .help = "Run just the samples with these numbers",
       .count = Option::Count::list,
       .minimum = 1},
      {.name = "slurm", .kind = flag, .help = "Submit the study as a Slurm job array"},
      {.name = "partition", .help = "Slurm's partition"},
      {.name = "account", .help = "Slurm's account"},
      {.name = "time-limit",
       .help =
           "Of one Slurm job, in minutes or as H:MM:SS; one that runs out of it requeues itself"},
      {.name = "max-jobs",
       .kind = integer,
       .help = "Slurm jobs that may run at once",
       .minimum = 1},
      {.name = "sbatch",
       .help = "One more option for sbatch, as in --sbatch=--qos=long",
       .count = Option::Count::repeated}};
  for (Option& shared : with_run_options({})) {
    if (shared.name == "device" || shared.name == "checkpoint-seconds") {
      options.push_back(std::move(shared));
    }
  }
  return options;
}

}  // namespace

Command study_run_command() {
  return {.name = "study run",
          .summary = "Quench, analyse and pull the samples of a study, here or on a Slurm cluster",
          .example = "glassforge study run study.toml --output results",
          .options = study_run_options(),
          .run = run_study};
}

}  // namespace glassforge::commands
