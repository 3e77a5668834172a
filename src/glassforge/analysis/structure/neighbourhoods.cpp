#include "glassforge/analysis/structure/neighbourhoods.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "glassforge/core/error.hpp"

namespace glassforge::analysis {
namespace {

// The median over a sample of the atoms.
double typical_neighbour_count(const atoms::NeighbourSearch& search, std::size_t atom_count) {
  constexpr std::size_t kSample = 31;
  std::array<std::size_t, kSample> counts;
  atoms::SiteHits hits;
  for (std::size_t at = 0; at < kSample; ++at) {
    search.find_sites(at * atom_count / kSample, search.reach(),
                      atoms::NeighbourSearch::Layers::all, hits);
    counts[at] = hits.count;
  }
  std::nth_element(counts.begin(), counts.begin() + kSample / 2, counts.end());
  return counts[kSample / 2];
}

}  // namespace

atoms::NeighbourSearch search_for_about(const atoms::Frame& frame, double neighbours, int threads) {
  constexpr int kMostTries = 12;
  constexpr double kShortestReach_A = 0.01;
  if (frame.size() == 0) refuse("the structure holds no atoms");
  const double volume_each = frame.box.volume() / frame.size();
  double reach = std::cbrt(neighbours * volume_each * 3 / (4 * std::numbers::pi));
  // Vacuum makes the mean density too low, so the first guess can only be too long.
  for (int tries = 1;; ++tries) {
    atoms::NeighbourSearch search(frame.box, frame.positions, reach, threads);
    const double excess = typical_neighbour_count(search, frame.size()) / neighbours;
    if (excess < 1.6 || tries == kMostTries || reach < kShortestReach_A) return search;
    // A cluster that fits in the reach hides how much too long it is.
    reach /=
        excess * neighbours >= frame.size() ? std::max(2.0, std::cbrt(excess)) : std::cbrt(excess);
  }
}

void for_each_block(const atoms::NeighbourSearch& search, const Context& context,
                    std::string_view task, const std::function<void(AtomBlock)>& work) {
  constexpr std::size_t kAtomsWorthProgress = 200'000;
  const AtomBlock order = search.spatial_order();
  const std::size_t size =
      std::clamp<std::size_t>(order.size() / (8 * std::max(context.threads, 1)), 128, 4096);
  const std::size_t blocks = (order.size() + size - 1) / size;
  parallel_for(blocks, context.threads, [&](std::size_t block) {
    if (context.monitor->stop_requested()) throw Interrupted();
    if (order.size() >= kAtomsWorthProgress) context.monitor->progress(task, 1.0 * block / blocks);
    work(order.subspan(block * size, std::min(size, order.size() - block * size)));
  });
}

std::span<const std::uint32_t> NearestFirst::operator()(std::span<const double> keys) {
  constexpr std::size_t kMostRanked = 128;
  constexpr std::size_t kLanes = 8;
  order_.resize(keys.size());
  if (keys.size() > kMostRanked) {
    std::iota(order_.begin(), order_.end(), 0);
    std::sort(order_.begin(), order_.end(), [&](auto a, auto b) { return keys[a] < keys[b]; });
    return order_;
  }
  // Floats from 0 up order as their bits do. The place in the low bits makes each code unique.
  std::array<std::int32_t, kMostRanked + kLanes> codes;
  for (std::size_t at = 0; at < keys.size(); ++at) {
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(std::max(0.0, keys[at])));
    codes[at] = static_cast<std::int32_t>((bits & ~(kMostRanked - 1)) | at);
  }
  std::fill_n(codes.begin() + keys.size(), kLanes, 0);
  for (std::size_t first = 0; first < keys.size(); first += kLanes) {
    std::array<std::int32_t, kLanes> ranks{};
    for (std::size_t other = 0; other < keys.size(); ++other) {
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        ranks[lane] += codes[other] < codes[first + lane];
      }
    }
    for (std::size_t lane = 0; lane < std::min(kLanes, keys.size() - first); ++lane) {
      order_[ranks[lane]] = first + lane;
    }
  }
  return order_;
}

}  // namespace glassforge::analysis
