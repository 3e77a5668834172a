#include "glassforge/lab/study/sample_run.hpp"

#include <typeinfo>

#include "glassforge/lab/study/sample_record.hpp"

namespace glassforge::lab {

SampleRun::SampleRun(const PlannedSample& sample, FolderOptions options,
                     std::unique_ptr<FolderLock> lock)
    : sample_(sample), options_(std::move(options)), lock_(std::move(lock)) {
  // Another process may have finished it since the list of samples was made.
  const std::optional<SampleRecord> record = read_sample_record(options_.folder);
  recorded_ = record && !record->failed();
  if (!recorded_) std::filesystem::remove(sample_record_path(options_.folder));
}

RunFolder* SampleRun::next() {
  try {
    while (!recorded_ && (!run_folder_ || run_folder_->complete())) take_next_step();
  } catch (...) {
    record_failure(std::current_exception());
  }
  return run_folder_.get();
}

void SampleRun::take_next_step() {
  run_folder_.reset();
  const Path& folder = options_.folder;
  if (fraction_saved(folder / "quench") < 1) {
    open("quench", std::make_unique<Quench>(sample_.quench, *sample_.potential));
  } else if (quenched_phase(folder) == "glass" && fraction_saved(folder / "pull") < 1) {
    open("pull",
         std::make_unique<Pull>(sample_.pull, read_sample_glass(folder), *sample_.potential));
  } else {
    write_sample_record(analyse_sample(sample_, folder), folder);
    recorded_ = true;
    for (const char* stage : {"quench", "pull"}) {
      std::error_code harmless;
      std::filesystem::remove(folder / stage / "checkpoint", harmless);
    }
  }
}

void SampleRun::open(std::string_view stage, std::unique_ptr<Run> run) {
  FolderOptions options = options_;
  options.folder /= stage;
  // The plan vouches for the settings, so only a damaged checkpoint is ever replaced.
  options.overwrite = true;
  run_ = std::move(run);
  run_folder_ = std::make_unique<RunFolder>(*run_, std::move(options));
}

void SampleRun::record_failure(const std::exception_ptr& failure) {
  run_folder_.reset();
  recorded_ = true;
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    // A full disk is not this sample's fault, and would waste every other sample in turn.
    if (typeid(error) == typeid(Error)) throw;
    write_sample_record({.status = "failed", .note = error.what()}, options_.folder);
  }
}

void SampleRun::save() {
  if (run_folder_) run_folder_->save();
}

double SampleRun::atom_steps_done() const {
  if (recorded_) return sample_.atom_steps();
  if (!run_) return 0;
  const double quench = sample_.quench_cost.atom_steps();
  if (run_->protocol() == "quench") return run_->fraction_done() * quench;
  return quench + run_->fraction_done() * sample_.pull_cost.atom_steps();
}

}  // namespace glassforge::lab
