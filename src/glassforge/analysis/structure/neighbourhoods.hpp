#pragma once

// What the per-atom analyses share.

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "glassforge/atoms/frame.hpp"
#include "glassforge/atoms/neighbours.hpp"
#include "glassforge/core/context.hpp"

namespace glassforge::analysis {

/// A search whose reach holds about so many neighbours of a typical atom, whatever the scale of
/// lengths and however much of the box is empty.
atoms::NeighbourSearch search_for_about(const atoms::Frame& frame, double neighbours, int threads);

using AtomBlock = std::span<const std::uint32_t>;

/// Shares blocks of nearby atoms between threads. A large frame reports progress.
void for_each_block(const atoms::NeighbourSearch& search, const Context& context,
                    std::string_view task, const std::function<void(AtomBlock)>& work);

/// Orders a neighbourhood by a key, to about five digits, without the mispredicted branches that
/// would make std::sort the larger part of an analysis.
class NearestFirst {
 public:
  /// The places of the keys, lowest first. Valid until the next call.
  std::span<const std::uint32_t> operator()(std::span<const double> keys);

 private:
  std::vector<std::uint32_t> order_;
};

}  // namespace glassforge::analysis
