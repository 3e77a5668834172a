#pragma once

#include <span>

#include "glassforge/lab/run_folder.hpp"
#include "glassforge/lab/study/study_folder.hpp"

namespace glassforge::lab {

/// The samples that have no result yet, or failed: those with these numbers, or else all. The
/// costliest come first, so that the short ones fill the end.
SampleList unfinished_samples(const StudyPlan& plan, const StudyFolder& folder,
                              std::span<const std::size_t> only = {});

double atom_steps_left(const SampleList& samples, const StudyFolder& folder);

struct StudyRunOptions {
  /// `threads` is the number for the whole study.
  md::EngineOptions engine;
  double checkpoint_interval_s = FolderOptions().checkpoint_interval_s;
  /// On the CPU each core has a sample of its own. With `batch_atoms`, one engine instead advances
  /// samples together until they have so many atoms, which is how a GPU is filled.
  std::size_t batch_atoms = 0;
};

/// What suits the device.
std::size_t usual_batch_atoms(md::Device device);

/// Runs the samples, but for any that another process holds, and keeps samples.csv up to date.
/// Every running sample is saved before Interrupted is thrown.
void run_samples(const StudyPlan& plan, const StudyFolder& folder, const SampleList& samples,
                 const StudyRunOptions& options, Monitor& monitor);

}  // namespace glassforge::lab
