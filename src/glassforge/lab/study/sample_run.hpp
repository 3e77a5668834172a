#pragma once

#include <exception>
#include <memory>

#include "glassforge/lab/run_folder.hpp"
#include "glassforge/lab/study/study_plan.hpp"

namespace glassforge::lab {

/// One sample of a study on its way through quench, pull and analysis, in a folder that it holds.
/// What comes next follows from the folder alone, so a resumed sample takes the same path.
class SampleRun {
 public:
  /// `options.folder` is the sample's, and `lock` holds it.
  SampleRun(const PlannedSample& sample, FolderOptions options, std::unique_ptr<FolderLock> lock);

  const PlannedSample& sample() const { return sample_; }

  /// The run that needs dynamics now. Null once the sample's record is written, which it then is
  /// even if the sample failed. Throws only if the machine fails, as when its disk is full.
  RunFolder* next();
  void record_failure(const std::exception_ptr& failure);
  /// Writes a checkpoint, as before a stop.
  void save();

  double atom_steps_done() const;

 private:
  void take_next_step();
  void open(std::string_view stage, std::unique_ptr<Run> run);

  const PlannedSample& sample_;
  FolderOptions options_;
  std::unique_ptr<FolderLock> lock_;
  std::unique_ptr<Run> run_;
  std::unique_ptr<RunFolder> run_folder_;
  bool recorded_ = false;
};

}  // namespace glassforge::lab
