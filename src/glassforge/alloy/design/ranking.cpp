#include "glassforge/alloy/design/ranking.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

namespace glassforge::alloy::design {
namespace {

constexpr double kDistanceSlack = 1e-9;

std::vector<double> spacing_steps(Spacing spacing) {
  std::vector<double> steps;
  for (const double share : {1.0, 0.75, 0.5, 0.25, 0.125, 0.0}) {
    const double step = std::max(spacing.least, share * spacing.wanted) - kDistanceSlack;
    if (steps.empty() || step < steps.back()) steps.push_back(step);
  }
  return steps;
}

double squared_gap(const Merits& a, const Merits& b, const Merits& scales) {
  double sum = 0;
  for (std::size_t k = 0; k < a.size(); ++k) {
    const double gap = (a[k] - b[k]) * scales[k];
    sum += gap * gap;
  }
  return sum;
}

}  // namespace

bool covers(const Merits& a, const Merits& b) {
  int worse = 0;
  for (std::size_t k = 0; k < a.size(); ++k) worse |= a[k] < b[k] ? 1 : 0;
  return worse == 0;
}

void Front::offer(std::size_t index, const Merits& merits) {
  for (std::size_t at = 0; at < members_.size(); ++at) {
    if (!covers(merits_[at], merits)) continue;
    // Members that cover many drift to the start, so most offers end after a few comparisons.
    std::swap(members_[at], members_[at / 2]);
    std::swap(merits_[at], merits_[at / 2]);
    return;
  }
  std::size_t kept = 0;
  for (std::size_t at = 0; at < members_.size(); ++at) {
    if (covers(merits, merits_[at])) continue;
    members_[kept] = members_[at];
    merits_[kept++] = merits_[at];
  }
  members_.resize(kept);
  merits_.resize(kept);
  members_.push_back(index);
  merits_.push_back(merits);
}

Merits unit_scales(std::span<const Merits> merits) {
  // A spread under this is taken as this, so that a front of one point has a scale too.
  constexpr float kLeastSpread = 0.05F;
  Merits scales{};
  for (std::size_t k = 0; k < scales.size() && !merits.empty(); ++k) {
    const auto [least, most] =
        std::minmax_element(merits.begin(), merits.end(),
                            [&](const Merits& a, const Merits& b) { return a[k] < b[k]; });
    scales[k] = 1 / std::max(kLeastSpread, (*most)[k] - (*least)[k]);
  }
  return scales;
}

double shortfall(const Score& score) { return 2.0 * score.doubt + score.miss; }

bool ranks_before(const Score& a, const Score& b) {
  return std::tuple(a.doubt > 0, shortfall(a), -a.merits[0]) <
         std::tuple(b.doubt > 0, shortfall(b), -b.merits[0]);
}

Indices pick_spaced(const Indices& ranked, std::size_t count, Spacing spacing,
                    const Distance& distance) {
  Indices places;
  // Each candidate is compared with each pick at most once, over all the passes.
  std::vector<std::size_t> compared(ranked.size(), 0);
  std::vector<double> nearest(ranked.size(), 1);
  for (const double apart : spacing_steps(spacing)) {
    for (std::size_t place = 0; place < ranked.size() && places.size() < count; ++place) {
      while (apart > 0 && nearest[place] >= apart && compared[place] < places.size()) {
        const std::size_t pick = ranked[places[compared[place]++]];
        nearest[place] = std::min(nearest[place], distance(ranked[place], pick));
      }
      if (nearest[place] < apart) continue;
      places.push_back(place);
      nearest[place] = -1;
    }
  }
  std::sort(places.begin(), places.end());
  for (std::size_t& place : places) place = ranked[place];
  return places;
}

Indices pick_across(const Front& front, std::size_t merit_count, std::size_t count, Spacing spacing,
                    const Distance& distance) {
  const Indices& members = front.members();
  const std::vector<Merits>& merits = front.merits();
  const Merits scales = unit_scales(merits);
  std::vector<double> gap(members.size(), std::numeric_limits<double>::infinity());
  std::vector<double> nearest(members.size(), 1);
  Indices picks;
  const auto pick_best = [&](double apart, const auto& worth) {
    std::optional<std::size_t> best;
    for (std::size_t at = 0; at < members.size() && picks.size() < count; ++at) {
      if (nearest[at] >= apart && (!best || worth(at) > worth(*best))) best = at;
    }
    if (!best) return false;
    picks.push_back(members[*best]);
    for (std::size_t at = 0; at < members.size(); ++at) {
      gap[at] = std::min(gap[at], squared_gap(merits[at], merits[*best], scales));
      nearest[at] = std::min(nearest[at], distance(members[at], members[*best]));
    }
    nearest[*best] = -1;
    return true;
  };
  const std::vector<double> steps = spacing_steps(spacing);
  for (std::size_t k = 0; k < merit_count; ++k) {
    pick_best(steps.back(), [&](std::size_t at) { return merits[at][k]; });
  }
  for (const double apart : steps) {
    while (pick_best(apart, [&](std::size_t at) { return gap[at]; })) {
    }
  }
  return picks;
}

}  // namespace glassforge::alloy::design
