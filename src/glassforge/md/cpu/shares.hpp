#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <vector>

namespace glassforge::md::cpu {

/// Calls work(part, begin, end) for `parts` even shares of 0 ... count, in parallel. Unlike
/// parallel_for(), it always gives a share to the same thread, whose cache then still holds those
/// atoms from the last phase of the step.
template <typename Work>
void for_each_share(std::size_t count, int parts, const Work& work) {
  const auto shares = static_cast<std::size_t>(parts);
  if (shares == 1) return work(0, 0, count);
  std::vector<std::exception_ptr> failures(shares);
#pragma omp parallel for schedule(static, 1) num_threads(parts)
  for (std::size_t part = 0; part < shares; ++part) {
    try {
      work(part, count * part / shares, count * (part + 1) / shares);
    } catch (...) {
      failures[part] = std::current_exception();
    }
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

/// As for_each_share(), but work() gets up to `batch` items at a time, and a thread that is through
/// with its own share helps with the others. Which part gets an item must not change the result.
template <typename Work>
void for_each_batch(std::size_t count, std::size_t batch, int parts, const Work& work) {
  if (parts == 1) return work(0, 0, count);
  struct alignas(64) Progress {
    std::atomic<std::size_t> taken = 0;
  };
  const auto shares = static_cast<std::size_t>(parts);
  std::vector<Progress> progress(shares);
  for_each_share(count, parts, [&](std::size_t part, std::size_t, std::size_t) {
    for (std::size_t turn = 0; turn < shares; ++turn) {
      const std::size_t share = (part + turn) % shares;
      const std::size_t first = count * share / shares, end = count * (share + 1) / shares;
      while (true) {
        const std::size_t begin = first + progress[share].taken.fetch_add(batch);
        if (begin >= end) break;
        work(part, begin, std::min(begin + batch, end));
      }
    }
  });
}

}  // namespace glassforge::md::cpu
