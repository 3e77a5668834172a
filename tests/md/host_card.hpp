#pragma once

#include <functional>
#include <limits>

#include "glassforge/md/cuda/card.hpp"

namespace glassforge::test {

struct HostCardOptions {
  /// Runs blocks and threads from last to first, as a card might. Sums keep their order.
  bool backwards = false;
  std::size_t memory_bytes = std::numeric_limits<std::size_t>::max();
  std::function<void(md::cuda::Kernel, const md::cuda::Arrays&)> after_launch;
  std::function<void()> on_download;
};

/// Runs the GPU's kernels on the host, one thread after another. New memory holds rubbish, and a
/// copy that leaves its allocation or a launch that a card would refuse throws.
std::unique_ptr<md::cuda::Card> make_host_card(HostCardOptions options = {});

}  // namespace glassforge::test
