#include "glassforge/md/cpu/team.hpp"

#include <algorithm>
#include <chrono>

namespace glassforge::md::cpu {
namespace {

/// Longer than a batch or a gap between phases takes, and well under a scheduler's time slice.
constexpr std::chrono::microseconds kPatience{200};

/// Returns once `value` is not `old`, and sleeps if that takes long.
template <typename T>
void await_change(const std::atomic<T>& value, T old) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (value == old) {
    if (std::chrono::steady_clock::now() > deadline) return value.wait(old);
  }
}

}  // namespace

Team::Team(int members) : shares_(std::max(members, 1)) {
  try {
    for (std::size_t member = 1; member < size(); ++member) {
      helpers_.emplace_back([this, member] { serve(member); });
    }
  } catch (...) {
    dismiss();
    throw;
  }
}

Team::~Team() { dismiss(); }

void Team::dismiss() {
  dismissed_ = true;
  phase_ += 2;
  phase_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void Team::serve(std::size_t member) {
  while (true) {
    const std::uint32_t phase = phase_;
    if (dismissed_) return;
    if (phase % 2 == 1) {
      // Either the caller sees this entry, or this helper sees that the phase has closed.
      ++inside_;
      if (phase_ == phase) take_batches(member);
      if (--inside_ == 0) inside_.notify_one();
    }
    await_change(phase_, phase);
  }
}

void Team::take_batches(std::size_t member) {
  try {
    for (std::size_t turn = 0; turn < size(); ++turn) {
      Share& share = shares_[(member + turn) % size()];
      while (share.next_batch < share.end_batch) {
        const std::size_t index = share.next_batch++;
        if (index >= share.end_batch) break;
        (*work_)(member, index * batch_, std::min((index + 1) * batch_, count_));
      }
    }
  } catch (...) {
    shares_[member].failure = std::current_exception();
  }
}

void Team::for_each(std::size_t count, std::size_t batch, const Work& work) {
  if (size() == 1) return work(0, 0, count);
  const std::size_t batches = (count + batch - 1) / batch;
  for (std::size_t member = 0; member < size(); ++member) {
    shares_[member].next_batch = batches * member / size();
    shares_[member].end_batch = batches * (member + 1) / size();
    shares_[member].failure = nullptr;
  }
  count_ = count;
  batch_ = batch;
  work_ = &work;
  ++phase_;
  phase_.notify_all();
  take_batches(0);
  ++phase_;
  for (int inside = inside_; inside != 0; inside = inside_) await_change(inside_, inside);
  for (const Share& share : shares_) {
    if (share.failure) std::rethrow_exception(share.failure);
  }
}

double Team::maximum(std::size_t count, std::size_t batch,
                     const std::function<double(std::size_t, std::size_t)>& work) {
  for (Share& share : shares_) share.maximum = 0;
  for_each(count, batch, [&](std::size_t member, std::size_t begin, std::size_t end) {
    shares_[member].maximum = std::max(shares_[member].maximum, work(begin, end));
  });
  double greatest = 0;
  for (const Share& share : shares_) greatest = std::max(greatest, share.maximum);
  return greatest;
}

}  // namespace glassforge::md::cpu
