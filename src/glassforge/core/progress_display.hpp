#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <string>

#include "glassforge/core/context.hpp"

namespace glassforge {

/// Words progress as text with the time left, and hands it to a face to show. Work that ends
/// within a second shows nothing.
class ProgressDisplay : public Monitor {
 public:
  /// `in_place` redraws one line, for a terminal or a notebook; otherwise a log gets a line now
  /// and then.
  ProgressDisplay(std::function<void(std::string_view)> show, bool in_place);

  void message(std::string_view text) override;
  /// Wipes the progress line, before a result or an error is shown.
  void clear();

 protected:
  void show_progress(std::string_view task, double fraction_done) override;

 private:
  using Clock = std::chrono::steady_clock;

  void wipe_line();

  std::function<void(std::string_view)> show_;
  bool in_place_;
  std::mutex mutex_;
  Clock::time_point last_shown_ = Clock::now() + std::chrono::seconds(1);
  Clock::time_point task_start_;
  double start_fraction_ = 0;
  double last_fraction_ = 0;
  std::string task_;
  std::size_t line_width_ = 0;
};

}  // namespace glassforge
