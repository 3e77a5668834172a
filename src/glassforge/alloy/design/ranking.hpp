#pragma once

// Choosing among scored alloys, which are known here by their index alone.

#include <functional>
#include <span>
#include <vector>

#include "glassforge/alloy/design/judge.hpp"

namespace glassforge::alloy::design {

using Indices = std::vector<std::size_t>;

/// The share of atoms in which two alloys differ.
using Distance = std::function<double(std::size_t, std::size_t)>;

/// At least as good in every merit.
bool covers(const Merits& a, const Merits& b);

/// What no other that was offered covers: the Pareto front.
class Front {
 public:
  void offer(std::size_t index, const Merits& merits);
  const Indices& members() const { return members_; }
  const std::vector<Merits>& merits() const { return merits_; }

 private:
  Indices members_;
  std::vector<Merits> merits_;
};

/// The factors that bring each merit's spread among these to 1.
Merits unit_scales(std::span<const Merits> merits);

/// One number for how far from acceptable an alloy is.
double shortfall(const Score& score);

/// The acceptable by their first merit, then those that only miss bounds, then the doubtful.
bool ranks_before(const Score& a, const Score& b);

/// Picks are kept `wanted` apart. If too few are, that is lowered in steps as far as `least`.
struct Spacing {
  double wanted = 0;
  double least = 0;
};

/// Up to `count` of `ranked`, in its order: each the best that is far enough from those before.
Indices pick_spaced(const Indices& ranked, std::size_t count, Spacing spacing,
                    const Distance& distance);

/// Up to `count` members: the best in each merit, then whichever fills the widest gap.
Indices pick_across(const Front& front, std::size_t merit_count, std::size_t count, Spacing spacing,
                    const Distance& distance);

}  // namespace glassforge::alloy::design
