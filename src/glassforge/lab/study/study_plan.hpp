#pragma once

#include <map>
#include <string>
#include <vector>

#include "glassforge/lab/study/study.hpp"

namespace glassforge::lab {

/// A sample with what running it takes.
struct PlannedSample : StudySample {
  /// For this sample's elements alone, so that no other sample has a say in its result. Null if the
  /// potential lacks some.
  const md::Potential* potential = nullptr;
  std::vector<std::string> uncovered;
  Cost quench_cost;
  Cost pull_cost;

  double atom_steps() const { return quench_cost.atom_steps() + pull_cost.atom_steps(); }
  std::size_t memory_bytes() const { return quench_cost.memory_bytes; }
};

/// A study whose potential is loaded and whose samples are drawn and checked.
class StudyPlan {
 public:
  /// Refuses a study with a sample that cannot be planned, or none that the potential covers.
  StudyPlan(Study study, Monitor& monitor) : StudyPlan(std::move(study), monitor, true) {}
  /// For reading a folder's results: it downloads nothing, and its samples cannot be run.
  static StudyPlan for_reading(Study study) { return {std::move(study), silent_monitor(), false}; }
  StudyPlan(StudyPlan&&) = default;
  StudyPlan& operator=(StudyPlan&&) = default;

  /// With the potential's checksum.
  const Study& study() const { return study_; }
  const std::vector<PlannedSample>& samples() const { return samples_; }
  /// What results from the potential must state, and the alloys that it does not cover.
  std::vector<std::string> warnings() const;

 private:
  StudyPlan(Study study, Monitor& monitor, bool to_run);
  void plan_sample(PlannedSample& sample, const std::vector<std::string>& covered,
                   Monitor& monitor);

  Study study_;
  bool to_run_;
  std::map<std::vector<std::string>, md::Potential> potentials_;
  std::vector<PlannedSample> samples_;
};

using SampleList = std::vector<const PlannedSample*>;

/// Atom-steps, memory and time, in a sentence or two. The time takes a second's trial run.
std::string describe_cost(const SampleList& samples, double atom_steps, int cores);

}  // namespace glassforge::lab
