#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/lab/study/study_folder.hpp"

namespace glassforge::lab {

struct SlurmOptions {
  /// Empty for the cluster's default.
  std::string partition;
  std::string account;
  std::string time_limit;
  /// Jobs that may run at once; 0 for no cap.
  std::size_t max_jobs = 0;
  int threads = 1;
  bool gpu = false;
  /// More words for sbatch, and for each job's `study run`.
  std::vector<std::string> sbatch_arguments;
  std::vector<std::string> run_arguments;
};

/// Of a time limit as Slurm writes it: "90", "1:30:00", "2-12". Refuses other text.
std::int64_t slurm_seconds(std::string_view time_limit);

struct Submission {
  std::string job_id;
  std::size_t jobs = 0;
};

/// One job a sample, or several samples a job where the cluster's arrays are smaller.
Submission submit_to_slurm(const StudyFolder& folder, const SampleList& samples,
                           const SlurmOptions& options);

/// The study's jobs that Slurm has not finished with.
struct SlurmQueue {
  std::string job_id;
  /// By Slurm's name for their state.
  std::map<std::string, std::size_t> jobs;
};

/// Empty for a study that was never submitted. Throws if Slurm cannot be asked.
SlurmQueue slurm_queue(const StudyFolder& folder);

}  // namespace glassforge::lab
