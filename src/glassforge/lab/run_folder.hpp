#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "glassforge/core/files.hpp"
#include "glassforge/lab/run.hpp"

namespace glassforge::lab {

struct FolderOptions {
  Path folder;
  /// Replaces a finished run or one with other settings. An unfinished one with the same settings
  /// is resumed all the same.
  bool overwrite = false;
  /// Stretched where writing would take over 2% of the time. 0 saves after every stretch.
  double checkpoint_interval_s = 10;
  /// Steps between the frames of trajectory.dump; 0 for none.
  std::int64_t dump_every = 0;
  /// Recorded in run.json. Of these, only the precision must stay the same on resuming.
  md::EngineOptions engine;
  /// Where the sample came from, for run.json.
  std::string source;
};

class Trajectory;

/// Keeps one run in a folder that it holds alone: run.json, checkpoint and thermo.csv as it goes,
/// and final.data and its other tables at the end. Stopped at any moment, the folder is one that
/// the same run can go on from.
class RunFolder {
 public:
  /// Resumes the run from the folder's checkpoint if there is one. Refuses a folder that is in use,
  /// or holds another run's results.
  RunFolder(Run& run, FolderOptions options);
  ~RunFolder();

  Run& run() const { return run_; }
  const Path& path() const { return options_.folder; }
  /// All the results are on disk. It may be so from the start.
  bool complete() const { return complete_; }

  /// The most steps that the run may make before record() is due.
  std::int64_t steps_until_due() const;
  /// Call after Run::begin() and each Run::take(). Writes what is due: a frame, a checkpoint or the
  /// results.
  void record();
  /// Writes a checkpoint now, as before a stop.
  void save();

  /// The names of the files that a run writes.
  static const std::vector<std::string>& file_names();

 private:
  using Clock = std::chrono::steady_clock;

  bool take_up_earlier_run();
  void write_description() const;
  void write_results();

  Run& run_;
  FolderOptions options_;
  FolderLock lock_;
  std::string fingerprint_;
  std::unique_ptr<Trajectory> trajectory_;
  Clock::time_point last_saved_ = Clock::now();
  double saving_time_s_ = 0;
  bool complete_ = false;
};

/// How far the run in a folder has come, from 0 to 1, without holding the folder. It is 1 only
/// when all results are written.
double fraction_saved(const Path& folder);

}  // namespace glassforge::lab
