#pragma once

// The limits that several readers share. docs/limits.md lists them all.

#include <algorithm>
#include <cstddef>

namespace glassforge {

inline constexpr std::size_t kLongestLineBytes = 16 << 20;
inline constexpr std::size_t kMostTableColumns = 100'000;
inline constexpr std::size_t kMostTableCells = 400'000'000;

/// Tables and structures pack to a twentieth at best, and a run of one byte to a thousandth.
inline constexpr std::size_t kMostPackingRatio = 200;

constexpr std::size_t most_unpacked_bytes(std::size_t packed_bytes) {
  constexpr std::size_t kHarmlessBytes = 32 << 20;
  return std::max(kHarmlessBytes, kMostPackingRatio * packed_bytes);
}

}  // namespace glassforge
