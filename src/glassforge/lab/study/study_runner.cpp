#include "glassforge/lab/study/study_runner.hpp"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "glassforge/lab/driver.hpp"
#include "glassforge/lab/study/sample_record.hpp"
#include "glassforge/lab/study/sample_run.hpp"

namespace glassforge::lab {
namespace {

/// Each sample holds two open files, and a process may often have only 1,024.
constexpr std::size_t kMostBatchSamples = 256;
constexpr auto kTableInterval = std::chrono::seconds(30);

/// As many as the cores, the samples and the memory allow.
int study_workers(const SampleList& samples, const StudyRunOptions& options) {
  if (options.batch_atoms > 0) return 1;
  double largest_bytes = 1;
  for (const PlannedSample* sample : samples) {
    largest_bytes = std::max<double>(largest_bytes, sample->memory_bytes());
  }
  const double fitting =
      std::min<double>(samples.size(), 0.8 * installed_memory_bytes() / largest_bytes);
  return static_cast<int>(std::clamp<double>(fitting, 1, options.engine.threads));
}

/// Workers take samples from one list. The calling thread alone talks to the monitor, since Python
/// sees Ctrl-C only there.
class StudyRunner {
 public:
  StudyRunner(const StudyFolder& folder, const SampleList& samples, const StudyRunOptions& options)
      : folder_(folder), options_(options), waiting_(samples.begin(), samples.end()) {
    for (const PlannedSample* sample : samples) {
      atom_steps_[sample] = folder.fraction_saved(*sample) * sample->atom_steps();
      done_atom_steps_ += atom_steps_[sample];
      total_atom_steps_ += sample->atom_steps();
    }
    workers_ = study_workers(samples, options);
  }

  void run(const StudyPlan& plan, Monitor& monitor) {
    {
      std::vector<std::jthread> threads;
      try {
        for (int left = workers_; left > 0; --left) threads.emplace_back([this] { work(); });
        watch(plan, monitor);
      } catch (...) {
        stop(std::current_exception());
      }
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  using Batch = std::list<SampleRun>;

  void stop(const std::exception_ptr& cause) {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = cause;
    stopping_ = true;
  }

  void watch(const StudyPlan& plan, Monitor& monitor) {
    auto table_due = std::chrono::steady_clock::now() + kTableInterval;
    std::size_t in_table = 0;
    for (bool over = false; !over;) {
      std::unique_lock lock(mutex_);
      over =
          all_ended_.wait_for(lock, std::chrono::milliseconds(200), [&] { return workers_ == 0; });
      const std::vector<std::string> messages = std::exchange(messages_, {});
      const std::size_t finished = finished_;
      const double fraction = done_atom_steps_ / total_atom_steps_;
      lock.unlock();

      for (const std::string& message : messages) monitor.message(message);
      if (over) break;
      monitor.progress(fmt::format("study ({} of {} samples)", finished, atom_steps_.size()),
                       fraction);
      if (finished > in_table && std::chrono::steady_clock::now() > table_due) {
        folder_.write_table(plan);
        in_table = finished;
        table_due = std::chrono::steady_clock::now() + kTableInterval;
      }
    }
  }

  void work() {
    try {
      Batch batch;
      while (fill(batch)) advance_while_alike(batch);
    } catch (...) {
      stop(std::current_exception());
    }
    const std::scoped_lock lock(mutex_);
    --workers_;
    all_ended_.notify_one();
  }

  /// The cores of workers that have ended go to those that have not.
  int threads_per_worker() const { return std::max(1, options_.engine.threads / workers_); }

  /// Keeps one engine for as long as it suits the batch.
  void advance_while_alike(Batch& batch) {
    const md::Potential* potential = batch.front().sample().potential;
    md::EngineOptions engine_options = options_.engine;
    engine_options.threads = threads_per_worker();
    const auto engine = md::make_engine(*potential, engine_options);
    Driver driver(*engine);
    do {
      advance(batch, driver);
    } while (fill(batch) && batch.front().sample().potential == potential &&
             engine_options.threads == threads_per_worker());
  }

  void advance(Batch& batch, Driver& driver) {
    std::vector<RunFolder*> folders;
    std::vector<SampleRun*> runs;
    for (auto run = batch.begin(); run != batch.end();) {
      RunFolder* folder = run->next();
      note_progress(*run, folder == nullptr);
      if (folder == nullptr) {
        run = batch.erase(run);
      } else {
        folders.push_back(folder);
        runs.push_back(&*run++);
      }
    }
    const std::vector<std::exception_ptr> failures = driver.advance(folders);
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (failures[i]) runs[i]->record_failure(failures[i]);
    }
  }

  void note_progress(const SampleRun& run, bool finished) {
    const PlannedSample& sample = run.sample();
    const auto record =
        finished ? read_sample_record(folder_.sample_path(sample.number)) : std::nullopt;
    const std::scoped_lock lock(mutex_);
    const double now = run.atom_steps_done();
    done_atom_steps_ += now - std::exchange(atom_steps_[&sample], now);
    if (finished) ++finished_;
    if (record && record->failed()) {
      messages_.push_back(fmt::format("Sample {} failed: {}", sample.number, record->note));
    }
  }

  /// Adds waiting samples while the batch has room. False if there is nothing to advance, or the
  /// study is to stop.
  bool fill(Batch& batch) {
    if (stopping_) {
      for (SampleRun& run : batch) run.save();
      batch.clear();
      return false;
    }
    std::size_t count = 0;
    for (const SampleRun& run : batch) count += run.sample().quench_cost.atoms;
    while (batch.empty() || (count < options_.batch_atoms && batch.size() < kMostBatchSamples)) {
      const PlannedSample* sample =
          take(batch.empty() ? nullptr : batch.front().sample().potential);
      if (sample == nullptr) break;
      const Path path = folder_.sample_path(sample->number);
      if (auto lock = try_to_lock(path)) {
        const FolderOptions options{.folder = path,
                                    .checkpoint_interval_s = options_.checkpoint_interval_s,
                                    .engine = options_.engine};
        batch.emplace_back(*sample, options, std::move(lock));
        count += sample->quench_cost.atoms;
      } else {
        const std::scoped_lock guard(mutex_);
        messages_.push_back(
            fmt::format("Sample {} is left to the run that has it.", sample->number));
      }
    }
    return !batch.empty();
  }

  /// The next sample with this potential, or with any if that is null.
  const PlannedSample* take(const md::Potential* potential) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::find_if(waiting_.begin(), waiting_.end(), [&](const auto* sample) {
      return potential == nullptr || sample->potential == potential;
    });
    if (found == waiting_.end()) return nullptr;
    const PlannedSample* sample = *found;
    waiting_.erase(found);
    return sample;
  }

  const StudyFolder& folder_;
  const StudyRunOptions& options_;
  std::atomic<int> workers_;
  std::atomic<bool> stopping_ = false;

  /// Guards all below.
  std::mutex mutex_;
  std::condition_variable all_ended_;
  std::list<const PlannedSample*> waiting_;
  std::map<const PlannedSample*, double> atom_steps_;
  double done_atom_steps_ = 0;
  double total_atom_steps_ = 0;
  std::size_t finished_ = 0;
  std::vector<std::string> messages_;
  std::exception_ptr failure_;
};

}  // namespace

SampleList unfinished_samples(const StudyPlan& plan, const StudyFolder& folder,
                              std::span<const std::size_t> only) {
  std::vector<bool> wanted(plan.samples().size() + 1, only.empty());
  for (const std::size_t number : only) {
    if (number == 0 || number >= wanted.size()) {
      refuse("there is no sample {}; the study has samples 1 to {}", number, wanted.size() - 1);
    }
    wanted[number] = true;
  }
  SampleList samples;
  for (const PlannedSample& sample : plan.samples()) {
    if (!wanted[sample.number] || sample.potential == nullptr) continue;
    const std::optional<SampleRecord> record =
        read_sample_record(folder.sample_path(sample.number));
    if (!record || record->failed()) samples.push_back(&sample);
  }
  std::stable_sort(samples.begin(), samples.end(),
                   [](const auto* a, const auto* b) { return a->atom_steps() > b->atom_steps(); });
  return samples;
}

double atom_steps_left(const SampleList& samples, const StudyFolder& folder) {
  double left = 0;
  for (const PlannedSample* sample : samples) {
    left += (1 - folder.fraction_saved(*sample)) * sample->atom_steps();
  }
  return left;
}

std::size_t usual_batch_atoms(md::Device device) {
  return device == md::Device::cpu ? 0 : 2'000'000;
}

void run_samples(const StudyPlan& plan, const StudyFolder& folder, const SampleList& samples,
                 const StudyRunOptions& options, Monitor& monitor) {
  try {
    if (!samples.empty()) StudyRunner(folder, samples, options).run(plan, monitor);
  } catch (const Interrupted&) {
    folder.write_table(plan);
    throw;
  }
  folder.write_table(plan);
}

}  // namespace glassforge::lab
