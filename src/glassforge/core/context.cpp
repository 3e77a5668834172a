#include "glassforge/core/context.hpp"

#include <omp.h>

#include <algorithm>
#include <exception>

#include "glassforge/core/error.hpp"

namespace glassforge {

void Monitor::progress(std::string_view task, double fraction_done) {
  if (stop_requested_) throw Interrupted();
  show_progress(task, std::clamp(fraction_done, 0.0, 1.0));
}

Monitor& silent_monitor() {
  static Monitor monitor;
  return monitor;
}

int available_cores() { return omp_get_max_threads(); }

void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& work) {
  if (threads <= 1 || count <= 1) {
    for (std::size_t index = 0; index < count; ++index) work(index);
    return;
  }
  std::atomic<std::size_t> next = 0;
  std::size_t failed_index = count;
  std::exception_ptr failure;
#pragma omp parallel num_threads(std::min <std::size_t>(threads, count))
  for (std::size_t index = next++; index < count; index = next++) {
    try {
      work(index);
    } catch (...) {
      next = count;
#pragma omp critical(glassforge_parallel_for)
      if (index < failed_index) {
        failed_index = index;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace glassforge
