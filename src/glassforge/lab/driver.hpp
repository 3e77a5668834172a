#pragma once

#include <cstdint>
#include <exception>
#include <span>
#include <vector>

#include "glassforge/core/context.hpp"
#include "glassforge/lab/run_folder.hpp"

namespace glassforge::lab {

/// Advances runs on one engine, in stretches that it sizes to last about half a second.
class Driver {
 public:
  explicit Driver(md::Engine& engine) : engine_(engine) {}

  /// One stretch of every folder that is not complete, in one call of the engine. Returns each
  /// one's failure, or null. A run that has failed must not be advanced or saved again.
  std::vector<std::exception_ptr> advance(std::span<RunFolder* const> folders);

  /// Advances one run until it is complete. Saves it before Interrupted is thrown.
  void complete(RunFolder& folder, Monitor& monitor);

  /// The same for a run that leaves no files.
  void complete(Run& run, Monitor& monitor = silent_monitor());

 private:
  std::vector<md::Outcome> timed_advance(std::span<const md::Job> jobs);

  md::Engine& engine_;
  std::int64_t stretch_steps_ = 10;
};

}  // namespace glassforge::lab
