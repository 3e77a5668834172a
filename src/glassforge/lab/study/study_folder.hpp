#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "glassforge/core/files.hpp"
#include "glassforge/core/table.hpp"
#include "glassforge/lab/study/study_plan.hpp"

namespace glassforge::lab {

/// Null if another run holds the folder.
std::unique_ptr<FolderLock> try_to_lock(const Path& folder);

/// A study on disk: plan.toml, samples.csv, and a folder for each sample under samples/. Those
/// folders hold the truth, and each is locked by whoever runs it, so processes may share a study.
class StudyFolder {
 public:
  explicit StudyFolder(const Path& path) : path_(path) {}

  const Path& path() const { return path_; }
  Path plan_path() const { return path_ / "plan.toml"; }
  Path table_path() const { return path_ / "samples.csv"; }
  Path sample_path(std::size_t number) const;

  /// Refuses a folder without one.
  Study study() const;

  /// Keeps out other runs of the whole study for as long as this object lives.
  void reserve();

  /// The study as this folder would run it: see extend_study(). Refuses a folder that holds another
  /// study, or files in the way.
  Study continued(Study wanted) const;
  /// Makes the study this folder's own, and returns it as continued() does. With `overwrite`, one
  /// that would be refused replaces the earlier one and its results.
  Study adopt(const Study& wanted, bool overwrite) const;

  /// The share of the sample's atom-steps that are saved.
  double fraction_saved(const PlannedSample& sample) const;
  /// One row for each sample, run or not.
  Table table(const StudyPlan& plan) const;
  /// Writes samples.csv, with any samples that the study has gained since `plan` was made.
  void write_table(const StudyPlan& plan) const;

 private:
  void clear() const;

  Path path_;
  std::unique_ptr<FolderLock> reservation_;
};

/// The table of a study that has no folder.
Table planned_table(const StudyPlan& plan);

/// The columns of the plasticity paper's features: 17 for a binary alloy.
std::vector<std::string> feature_columns(const Study& study);

}  // namespace glassforge::lab
