#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

namespace glassforge::md::cpu {

/// A batch size for loops over single atoms. As a multiple of any vector's width, it leaves the
/// same atoms to a loop's scalar tail whatever the threads.
inline constexpr std::size_t kSlotsPerBatch = 256;

/// The threads that work on one sample. A step has several phases of some tens of microseconds, and
/// OpenMP would wait at each for all its threads: ten times the run time, once another program
/// wants the same cores. Here the caller does whatever the others do not turn up for.
class Team {
 public:
  /// The member that runs it, from 0, and a range of items.
  using Work = std::function<void(std::size_t member, std::size_t begin, std::size_t end)>;

  /// The caller is one of the members.
  explicit Team(int members);
  ~Team();
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  std::size_t size() const { return shares_.size(); }

  /// Covers 0 ... count with ranges that start at multiples of `batch`. Each member starts on the
  /// same share every time, which its cache still holds, and then helps with the others. Rethrows
  /// one of the exceptions, if any.
  void for_each(std::size_t count, std::size_t batch, const Work& work);

  /// The greatest that work(begin, end) returns for such ranges, or 0.
  double maximum(std::size_t count, std::size_t batch,
                 const std::function<double(std::size_t, std::size_t)>& work);

 private:
  struct alignas(64) Share {
    std::atomic<std::size_t> next_batch = 0;
    std::size_t end_batch = 0;
    double maximum = 0;
    std::exception_ptr failure;
  };

  void serve(std::size_t member);
  void take_batches(std::size_t member);
  void dismiss();

  std::vector<Share> shares_;
  std::size_t count_ = 0;
  std::size_t batch_ = 0;
  const Work* work_ = nullptr;

  /// Odd while a phase is open.
  alignas(64) std::atomic<std::uint32_t> phase_ = 0;
  std::atomic<bool> dismissed_ = false;
  /// Helpers that may be reading the phase's description.
  alignas(64) std::atomic<int> inside_ = 0;
  std::vector<std::thread> helpers_;
};

}  // namespace glassforge::md::cpu
