#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

namespace glassforge {

/// Where long work reports to, since the library never prints. This base class is silent.
/// Its methods may be called from any thread.
class Monitor {
 public:
  Monitor() = default;
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  virtual ~Monitor() = default;

  /// Call a few times a second. Throws Interrupted once a stop has been requested.
  void progress(std::string_view task, double fraction_done);

  /// Something that the user should read now, such as the cost of what is about to start.
  virtual void message(std::string_view /*text*/) {}

  /// Safe in a signal handler.
  void request_stop() { stop_requested_ = true; }
  bool stop_requested() const { return stop_requested_; }

 protected:
  virtual void show_progress(std::string_view /*task*/, double /*fraction_done*/) {}

 private:
  std::atomic<bool> stop_requested_ = false;
};

Monitor& silent_monitor();

inline constexpr std::uint64_t kDefaultSeed = 1;

/// What any piece of long work needs to know of its caller.
struct Context {
  int threads = 1;
  std::uint64_t seed = kDefaultSeed;
  Monitor* monitor = &silent_monitor();
};

/// The cores that this process may use.
int available_cores();

/// Calls work(0) ... work(count - 1), handing indices to threads as they come free. After an
/// exception no further index starts, and that of the lowest index is rethrown.
void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& work);

}  // namespace glassforge
