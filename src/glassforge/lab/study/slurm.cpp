#include "glassforge/lab/study/slurm.hpp"

#include <dlfcn.h>
#include <fmt/ranges.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "glassforge/core/download.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::lab {
namespace {

constexpr int kCommandNotFound = 127;
constexpr std::int64_t kLongestWarning_s = 60;

std::string shell_words(std::vector<std::string> words) {
  for (std::string& word : words) word = shell_word(word);
  return join(words, " ");
}

/// What a Slurm command prints. Its refusal becomes ours.
std::string ask_slurm(const std::vector<std::string>& command) {
  std::FILE* pipe = popen((shell_words(command) + " 2>&1").c_str(), "re");
  if (pipe == nullptr) fail("cannot run {}", command.front());
  std::string output;
  std::array<char, 4096> buffer{};
  while (const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), pipe)) {
    output.append(buffer.data(), size);
  }
  const int status = pclose(pipe);
  if (WIFEXITED(status) && WEXITSTATUS(status) == kCommandNotFound) {
    refuse("Slurm's {} is not on the PATH; run this on a login node of the cluster",
           command.front());
  }
  if (status != 0) refuse("Slurm's {} failed: {}", command.front(), trim(output));
  return output;
}

/// The most tasks that one array may have.
std::size_t largest_slurm_array() {
  const std::string config = ask_slurm({"scontrol", "show", "config"});
  std::int64_t largest = 0;
  std::int64_t most_tasks = INT64_MAX;
  for (const std::string_view line : split(config, '\n')) {
    const std::size_t sign = line.find('=');
    const std::string_view name = trim(line.substr(0, sign));
    const std::string_view value = trim(line.substr(sign + 1));
    if (name == "MaxArraySize") largest = parse_integer(value).value_or(0);
    if (name != "SchedulerParameters") continue;
    for (const std::string_view parameter : split(value, ',')) {
      const std::vector<std::string_view> sides = split(parameter, '=');
      if (sides.front() == "max_array_tasks") most_tasks = parse_integer(sides.back()).value_or(1);
    }
  }
  if (largest < 1)
    refuse("this cluster allows no job arrays; put `study run` in a job of your own");
  return static_cast<std::size_t>(std::clamp<std::int64_t>(most_tasks, 1, largest));
}

/// Under Python the running executable is the interpreter. The program that was built or installed
/// with this code lies a few folders above it, whereas the PATH may have none, or another version.
Path find_glassforge_program() {
  std::error_code ignored;
  Path running = std::filesystem::read_symlink("/proc/self/exe", ignored);
  if (running.filename().string().starts_with("glassforge")) return running;
  Dl_info library{};
  if (dladdr(&kCommandNotFound, &library) == 0) fail("cannot tell where glassforge is installed");
  // As from PREFIX/lib/python3.11/site-packages/glassforge/_core.so to PREFIX/bin.
  constexpr int kFoldersUp = 5;
  Path folder = std::filesystem::absolute(library.dli_fname);
  for (int up = 0; up < kFoldersUp; ++up) {
    folder = folder.parent_path();
    for (const Path& program : {folder / "glassforge", folder / "bin" / "glassforge"}) {
      if (std::filesystem::is_regular_file(program, ignored)) return program;
    }
  }
  refuse("Slurm's jobs need the glassforge program, which is not installed with {}; reinstall it",
         library.dli_fname);
}

Path slurm_files(const StudyFolder& folder) { return folder.path() / "slurm"; }

std::string slurm_log_pattern(const StudyFolder& folder) {
  const std::string place = std::filesystem::canonical(slurm_files(folder));
  std::string pattern;
  for (const char letter : place) {
    if (letter == '\\') refuse("{}: Slurm cannot log to a path with a backslash; rename it", place);
    pattern.append(letter == '%' ? 2 : 1, letter);
  }
  return pattern + "/%A_%a.log";
}

/// Tells this study's jobs from all others.
std::string slurm_job_name(const StudyFolder& folder) {
  return "glassforge-" + sha256(std::filesystem::canonical(folder.path()).string()).substr(0, 10);
}

std::string batch_script(const StudyFolder& folder, const SampleList& samples, std::size_t jobs,
                         const SlurmOptions& options) {
  std::vector<std::vector<std::size_t>> shares(jobs);
  for (std::size_t i = 0; i < samples.size(); ++i) shares[i % jobs].push_back(samples[i]->number);
  std::string lists;
  for (const auto& share : shares) lists += fmt::format("  {}\n", fmt::join(share, ","));

  const StudyFolder place(std::filesystem::canonical(folder.path()));
  std::vector<std::string> command = {find_glassforge_program(),
                                      "study",
                                      "run",
                                      place.plan_path(),
                                      "--output",
                                      place.path(),
                                      "--threads",
                                      std::to_string(options.threads)};
  command.insert(command.end(), options.run_arguments.begin(), options.run_arguments.end());
  return fmt::format(
      R"(#!/bin/bash
# One job of a glassforge study. Started again, it goes on from its checkpoints.
samples=(
{lists})
export GLASSFORGE_CACHE={cache}

# glassforge saves when it gets SIGTERM. Slurm requeues a job that it pre-empts, but not one that
# runs out of time: there, its warning makes the job requeue itself.
requeue=
trap 'echo "The time limit is near: saving, then back to the queue."; requeue=1; kill $run' USR1
trap : TERM
{command} --only "${{samples[$SLURM_ARRAY_TASK_ID]}}" &
run=$!
# A signal ends the wait before the run has saved.
until wait $run; status=$?; ! kill -0 $run 2>/dev/null; do :; done
if [[ $requeue && $status != 0 ]]; then
  scontrol requeue "${{SLURM_ARRAY_JOB_ID}}_$SLURM_ARRAY_TASK_ID"
fi
exit $status
)",
      fmt::arg("lists", lists),
      fmt::arg("cache", shell_word(std::filesystem::absolute(cache_folder()).string())),
      fmt::arg("command", shell_words(command)));
}

/// Users' text goes here, as words of a command, and never into #SBATCH lines.
std::vector<std::string> sbatch_command(const StudyFolder& folder, const SampleList& samples,
                                        std::size_t jobs, const SlurmOptions& options) {
  const std::int64_t warning_s =
      options.time_limit.empty()
          ? kLongestWarning_s
          : std::min(kLongestWarning_s, slurm_seconds(options.time_limit) / 3);
  std::vector<std::string> words = {
      "sbatch",
      "--parsable",
      fmt::format("--array=0-{}{}", jobs - 1,
                  options.max_jobs > 0 ? fmt::format("%{}", options.max_jobs) : ""),
      "--ntasks=1",
      fmt::format("--cpus-per-task={}", options.threads),
      "--requeue",
      fmt::format("--signal=B:USR1@{}", warning_s),
      "--chdir=" + std::filesystem::canonical(slurm_files(folder)).string(),
      "--output=" + slurm_log_pattern(folder),
      "--open-mode=append"};
  if (!options.partition.empty()) words.push_back("--partition=" + options.partition);
  if (!options.account.empty()) words.push_back("--account=" + options.account);
  if (!options.time_limit.empty()) words.push_back("--time=" + options.time_limit);
  if (options.gpu) words.emplace_back("--gres=gpu:1");
  // Clusters that do not count memory refuse any request, so small jobs make none.
  std::size_t bytes = 0;
  for (const PlannedSample* sample : samples) bytes = std::max(bytes, sample->memory_bytes());
  bytes *= std::min<std::size_t>(options.threads, (samples.size() + jobs - 1) / jobs);
  if (bytes > 500'000'000) words.push_back(fmt::format("--mem={}M", 2 * bytes / 1'000'000));
  words.insert(words.end(), options.sbatch_arguments.begin(), options.sbatch_arguments.end());
  words.push_back("--job-name=" + slurm_job_name(folder));
  return words;
}

}  // namespace

std::int64_t slurm_seconds(std::string_view time_limit) {
  const std::size_t dash = time_limit.find('-');
  const bool has_days = dash != std::string_view::npos;
  std::vector<std::string_view> fields = split(time_limit.substr(has_days ? dash + 1 : 0), ':');
  // Without days, the first field is minutes unless there are three.
  if (!has_days && fields.size() < 3) fields.insert(fields.begin(), "0");
  fields.insert(fields.begin(), has_days ? time_limit.substr(0, dash) : "0");

  constexpr std::array<std::int64_t, 4> kFieldSeconds = {86'400, 3600, 60, 1};
  bool valid = fields.size() <= kFieldSeconds.size() &&
               time_limit.find_first_not_of("0123456789:-") == std::string_view::npos;
  std::int64_t seconds = 0;
  for (std::size_t i = 0; valid && i < fields.size(); ++i) {
    const std::int64_t value = parse_integer(fields[i]).value_or(-1);
    valid = value >= 0 && value < 10'000'000;
    if (valid) seconds += value * kFieldSeconds.at(i);
  }
  if (!valid || seconds < 60) {
    refuse("the time limit is {}; give at least a minute, as minutes, H:MM:SS or D-HH:MM:SS",
           excerpt(time_limit));
  }
  return seconds;
}

Submission submit_to_slurm(const StudyFolder& folder, const SampleList& samples,
                           const SlurmOptions& options) {
  // A GPU is only filled by many samples at once.
  const std::size_t wanted = options.gpu ? std::max<std::size_t>(options.max_jobs, 1) : SIZE_MAX;
  const std::size_t jobs = std::min({samples.size(), largest_slurm_array(), wanted});
  const Path script = std::filesystem::absolute(slurm_files(folder) / "job.sh");
  write_file(script, batch_script(folder, samples, jobs, options));

  std::vector<std::string> command = sbatch_command(folder, samples, jobs, options);
  command.push_back(script);
  const std::string output = ask_slurm(command);
  // "ID" or "ID;CLUSTER", after any warnings.
  const std::string_view last_line = split(trim(output), '\n').back();
  return {std::string(split(last_line, ';').front()), jobs};
}

SlurmQueue slurm_queue(const StudyFolder& folder) {
  SlurmQueue queue;
  if (!std::filesystem::exists(slurm_files(folder))) return queue;
  const std::string output = ask_slurm({"squeue", "--noheader", "--array", "--all",
                                        "--name=" + slurm_job_name(folder), "--format=%F %T"});
  for (const std::string_view line : split(output, '\n')) {
    const std::vector<std::string_view> words = split_words(line);
    if (words.size() != 2 || !parse_integer(words[0])) continue;
    queue.job_id = words[0];
    ++queue.jobs[lowercase(words[1])];
  }
  return queue;
}

}  // namespace glassforge::lab
