#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "glassforge/core/host_device.hpp"

namespace glassforge {

/// Names what a stream is for, so that two uses of one seed never share numbers (FNV-1a).
GLASSFORGE_HOST_DEVICE constexpr std::uint32_t stream_purpose(const char* name) {
  std::uint32_t hash = 2166136261U;
  for (; *name != 0; ++name) hash = (hash ^ static_cast<unsigned char>(*name)) * 16777619U;
  return hash;
}

struct PhiloxBlock {
  std::uint32_t word[4];
};

/// Philox4x32-10: Salmon, Moraes, Dror and Shaw, doi:10.1145/2063384.2063405.
GLASSFORGE_HOST_DEVICE constexpr PhiloxBlock philox(PhiloxBlock counter, std::uint64_t key) {
  auto key_low = static_cast<std::uint32_t>(key);
  auto key_high = static_cast<std::uint32_t>(key >> 32);
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * counter.word[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * counter.word[2];
    counter = {{static_cast<std::uint32_t>(second >> 32) ^ counter.word[1] ^ key_low,
                static_cast<std::uint32_t>(second),
                static_cast<std::uint32_t>(first >> 32) ^ counter.word[3] ^ key_high,
                static_cast<std::uint32_t>(first)}};
    key_low += 0x9E3779B9;
    key_high += 0xBB67AE85;
  }
  return counter;
}

/// A counter-based stream. Its numbers depend on seed, purpose and index (a step, an atom, a
/// sample) alone: not on threads, the device, the standard library or what was drawn elsewhere.
class Random {
 public:
  GLASSFORGE_HOST_DEVICE Random(std::uint64_t seed, const char* purpose, std::uint64_t index = 0)
      : seed_(seed),
        counter_{{0, stream_purpose(purpose), static_cast<std::uint32_t>(index),
                  static_cast<std::uint32_t>(index >> 32)}} {}

  GLASSFORGE_HOST_DEVICE std::uint64_t bits() {
    has_spare_ = !has_spare_;
    if (!has_spare_) return spare_;
    const PhiloxBlock block = philox(counter_, seed_);
    ++counter_.word[0];
    spare_ = std::uint64_t{block.word[2]} << 32 | block.word[3];
    return std::uint64_t{block.word[0]} << 32 | block.word[1];
  }

  /// In [0, 1).
  GLASSFORGE_HOST_DEVICE double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

  GLASSFORGE_HOST_DEVICE double uniform(double low, double high) {
    return low + (high - low) * uniform();
  }

  /// In 0 ... count - 1.
  GLASSFORGE_HOST_DEVICE std::size_t below(std::size_t count) { return bits() % count; }

  /// Mean 0 and variance 1 (Box and Muller).
  GLASSFORGE_HOST_DEVICE double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(6.283185307179586 * uniform());
  }

  template <typename Sequence>
  void shuffle(Sequence& items) {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  std::uint64_t seed_;
  PhiloxBlock counter_;
  std::uint64_t spare_ = 0;
  bool has_spare_ = false;
};

}  // namespace glassforge
