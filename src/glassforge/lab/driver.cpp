#include "glassforge/lab/driver.hpp"

#include <algorithm>
#include <chrono>

namespace glassforge::lab {
namespace {

void report_progress(const Run& run, Monitor& monitor) {
  monitor.progress(fmt::format("{} ({})", run.protocol(), run.stage()), run.fraction_done());
}

}  // namespace

std::vector<md::Outcome> Driver::timed_advance(std::span<const md::Job> jobs) {
  const auto start = std::chrono::steady_clock::now();
  std::vector<md::Outcome> outcomes = engine_.advance_all(jobs);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;

  std::int64_t steps = 0;
  for (const md::Job& job : jobs) steps = std::max(steps, job.steps);
  // A call has a cost of its own, so a large sample's stretch may last a few seconds.
  const double per_second = static_cast<double>(steps) / std::max(taken.count(), 1e-6);
  const double wanted = std::max({per_second / 2, std::min(300.0, 5 * per_second), 10.0});
  if (2 * steps >= stretch_steps_) {
    stretch_steps_ = std::min(static_cast<std::int64_t>(wanted), 10 * stretch_steps_);
  }
  return outcomes;
}

std::vector<std::exception_ptr> Driver::advance(std::span<RunFolder* const> folders) {
  std::vector<std::exception_ptr> failures(folders.size());
  std::vector<md::Job> jobs;
  std::vector<std::size_t> owners;
  for (std::size_t i = 0; i < folders.size(); ++i) {
    if (folders[i]->complete()) continue;
    try {
      Run& run = folders[i]->run();
      if (run.needs_first_measurement()) {
        run.begin(engine_.measure(run.state()));
        folders[i]->record();
      }
      jobs.push_back(run.next_stretch(std::min(stretch_steps_, folders[i]->steps_until_due())));
      owners.push_back(i);
    } catch (...) {
      failures[i] = std::current_exception();
    }
  }
  if (jobs.empty()) return failures;

  const std::vector<md::Outcome> outcomes = timed_advance(jobs);
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    try {
      if (outcomes[job].failure) std::rethrow_exception(outcomes[job].failure);
      folders[owners[job]]->run().take(outcomes[job].samples);
      folders[owners[job]]->record();
    } catch (...) {
      failures[owners[job]] = std::current_exception();
    }
  }
  return failures;
}

void Driver::complete(RunFolder& folder, Monitor& monitor) {
  const std::array batch = {&folder};
  while (!folder.complete()) {
    try {
      report_progress(folder.run(), monitor);
    } catch (const Interrupted&) {
      folder.save();
      throw;
    }
    if (const std::exception_ptr failure = advance(batch).front()) std::rethrow_exception(failure);
  }
}

void Driver::complete(Run& run, Monitor& monitor) {
  while (!run.finished()) {
    report_progress(run, monitor);
    if (run.needs_first_measurement()) run.begin(engine_.measure(run.state()));
    const std::array jobs = {run.next_stretch(stretch_steps_)};
    const md::Outcome outcome = timed_advance(jobs).front();
    if (outcome.failure) std::rethrow_exception(outcome.failure);
    run.take(outcome.samples);
  }
}

}  // namespace glassforge::lab
