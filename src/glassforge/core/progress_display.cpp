#include "glassforge/core/progress_display.hpp"

#include <fmt/format.h>

#include "glassforge/core/text.hpp"

namespace glassforge {

ProgressDisplay::ProgressDisplay(std::function<void(std::string_view)> show, bool in_place)
    : show_(std::move(show)), in_place_(in_place) {}

void ProgressDisplay::message(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  wipe_line();
  show_(fmt::format("{}\n", text));
}

void ProgressDisplay::clear() {
  const std::scoped_lock lock(mutex_);
  wipe_line();
}

void ProgressDisplay::wipe_line() {
  if (line_width_ > 0) show_(fmt::format("\r{:{}}\r", "", line_width_));
  line_width_ = 0;
}

void ProgressDisplay::show_progress(std::string_view task, double fraction_done) {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  // A resumed run starts part of the way through, so the rate is that since the first report.
  // Stages of one job may change the name while the fraction goes on rising.
  if (task_.empty() || (task != task_ && fraction_done < last_fraction_)) {
    task_start_ = now;
    start_fraction_ = fraction_done;
  }
  task_ = task;
  last_fraction_ = fraction_done;

  using namespace std::chrono_literals;
  const auto interval = in_place_ ? 200ms : std::max<Clock::duration>(5s, (now - task_start_) / 10);
  if (now - last_shown_ < interval) return;
  last_shown_ = now;

  std::string line = fmt::format("{}: {:.0f}%", task, 100 * fraction_done);
  if (fraction_done > start_fraction_) {
    const double elapsed_s = std::chrono::duration<double>(now - task_start_).count();
    const double left_s = elapsed_s * (1 - fraction_done) / (fraction_done - start_fraction_);
    line += fmt::format(", {} left", format_duration(left_s));
  }
  if (in_place_) line_width_ = std::max(line_width_, line.size());
  show_(in_place_ ? fmt::format("\r{:{}}", line, line_width_) : line + '\n');
}

}  // namespace glassforge
