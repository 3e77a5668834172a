// An evolutionary search that keeps the best alloy of each region of composition. It starts by
// improving every family of alloys alike, narrows to the best regions, and ends by trying every
// small move from the alloys that would be listed.

#include "glassforge/alloy/design/search.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <unordered_set>

#include "glassforge/alloy/design/moves.hpp"

namespace glassforge::alloy::design {
namespace {

constexpr std::size_t kGenerations = 160;
constexpr std::size_t kSmallestBrood = 96;
constexpr std::size_t kTriesPerChild = 30;
constexpr std::size_t kBestRegions = 400;
constexpr std::size_t kRegionsPerFamily = 12;
constexpr std::size_t kMostLeaders = 60;
constexpr std::size_t kFrontSample = 48;
constexpr double kRegionWidth = 0.15;
constexpr double kRegionsAlongFront = 8;

// Shares of the effort at which each stage ends.
constexpr double kSeedingEnd = 0.06;
constexpr double kBroadEnd = 0.6;
constexpr double kUnpolishedEnd = 0.7;

void score_new(Searched& searched, const Judge& judge, std::size_t count, const Context& context) {
  const std::size_t first = searched.scores.size();
  const std::vector<Score> scores = judge.score(
      count, [&](std::size_t i) { return searched.mixes[first + i].composition(); }, context);
  searched.scores.insert(searched.scores.end(), scores.begin(), scores.end());
}

/// From a list with the best first, favouring the best more as `bias` rises above 1.
std::size_t draw_ranked(const Indices& ranked, double bias, Random& random) {
  const double place = std::pow(random.uniform(), bias) * static_cast<double>(ranked.size());
  return ranked[static_cast<std::size_t>(place)];
}

class Evolution {
 public:
  Evolution(const Space& space, const Judge& judge, const Effort& effort, const Context& context)
      : space_(space),
        judge_(judge),
        effort_(effort),
        context_(context),
        brood_(std::max(kSmallestBrood, effort.evaluations / kGenerations)),
        random_(context.seed, "design") {
    all_.mixes.reserve(effort.evaluations);
    all_.scores.reserve(effort.evaluations);
    seen_.reserve(effort.evaluations);
  }

  Searched run() {
    for (std::size_t generation = 0; all_.mixes.size() < effort_.evaluations; ++generation) {
      const std::size_t first = all_.mixes.size();
      const double progress = static_cast<double>(first) / static_cast<double>(effort_.evaluations);
      const std::size_t goal = std::min(effort_.evaluations, first + brood_);
      context_.monitor->progress("searching", progress);
      const auto seed = [&] { return random_mix(space_, random_); };
      if (progress < kSeedingEnd) fill(goal, seed);
      if (progress >= kUnpolishedEnd && generation % 2 == 0) polish(goal);
      if (!regions_.empty()) fill(goal, [&] { return child(progress); });
      fill(goal, seed);
      if (all_.mixes.size() == first) break;
      score_new(all_, judge_, all_.mixes.size() - first, context_);
      select(first);
    }
    return std::move(all_);
  }

 private:
  void propose(const Mix& mix) {
    if (all_.mixes.size() == effort_.evaluations) return;
    if (seen_.insert(mix.hash()).second) all_.mixes.push_back(mix);
  }

  void fill(std::size_t goal, const std::function<std::optional<Mix>()>& draw) {
    for (std::size_t tries = brood_ * kTriesPerChild; tries > 0 && all_.mixes.size() < goal;
         --tries) {
      if (const std::optional<Mix> mix = draw()) propose(*mix);
    }
  }

  std::optional<Mix> child(double progress) {
    const double broad_share = std::max(0.05, 0.9 * (1 - progress / kBroadEnd));
    std::size_t parent = 0;
    if (random_.uniform() < broad_share) {
      parent = draw_ranked(families_[random_.below(families_.size())], 2.5, random_);
    } else if (!leaders_.empty() && random_.uniform() < 0.4 + 0.5 * progress) {
      parent = draw_ranked(leaders_, judge_.merit_count() == 1 ? 1.5 : 2.5, random_);
    } else {
      parent = draw_ranked(regions_, 3, random_);
    }
    return vary(space_, all_.mixes[parent], all_.mixes[draw_ranked(regions_, 2, random_)], random_);
  }

  void polish(std::size_t goal) {
    // A front has too many members to try every element in each.
    if (judge_.merit_count() > 1 && space_.elements().size() > kMostComponents) return;
    std::vector<Mix> neighbours;
    for (const std::size_t leader : leaders_) {
      if (all_.mixes.size() >= goal) return;
      if (!polished_.insert(leader).second) continue;
      neighbours.clear();
      add_neighbours(space_, all_.mixes[leader], neighbours);
      for (const Mix& neighbour : neighbours) propose(neighbour);
    }
  }

  /// Takes in the alloys from `first` on.
  void select(std::size_t first) {
    Indices rivals = regions_;
    for (std::size_t index = first; index < all_.mixes.size(); ++index) {
      rivals.push_back(index);
      if (all_.scores[index].acceptable()) front_.offer(index, all_.scores[index].merits);
    }
    scales_ = unit_scales(front_.merits());
    sort_best_first(rivals);
    keep_regions(rivals);
    choose_leaders(rivals);
  }

  void sort_best_first(Indices& indices) const {
    std::vector<Merits> sample;
    const std::size_t stride = front_.merits().size() / kFrontSample + 1;
    for (std::size_t at = 0; at < front_.merits().size(); at += stride) {
      sample.push_back(front_.merits()[at]);
    }
    std::vector<std::tuple<double, float, std::size_t>> keys;
    for (const std::size_t index : indices) {
      const Score& score = all_.scores[index];
      keys.emplace_back(shortfall(score), lag(score.merits, sample), index);
    }
    std::sort(keys.begin(), keys.end());
    for (std::size_t at = 0; at < keys.size(); ++at) indices[at] = std::get<2>(keys[at]);
  }

  /// What must be added to every merit to reach the front.
  float lag(const Merits& merits, const std::vector<Merits>& front) const {
    const std::size_t count = judge_.merit_count();
    float lag = -1e30F;
    for (const Merits& member : front) {
      float behind = 1e30F;
      for (std::size_t k = 0; k < count; ++k) {
        behind = std::min(behind, (member[k] - merits[k]) * scales_[k]);
      }
      lag = std::max(lag, behind);
    }
    return lag;
  }

  void keep_regions(const Indices& ranked) {
    std::unordered_set<std::uint64_t> taken;
    std::vector<Indices> families(kElementCount);
    regions_.clear();
    for (const std::size_t index : ranked) {
      Indices& family = families[family_of(all_.mixes[index]).index()];
      const bool family_is_full = family.size() == kRegionsPerFamily;
      if (family_is_full && regions_.size() >= kBestRegions) continue;
      if (!taken.insert(region_of(index)).second) continue;
      regions_.push_back(index);
      if (!family_is_full) family.push_back(index);
    }
    std::erase_if(families, [](const Indices& family) { return family.empty(); });
    families_ = std::move(families);
  }

  void choose_leaders(Indices rivals) {
    const Distance distance = [&](std::size_t a, std::size_t b) {
      return static_cast<double>(steps_apart(all_.mixes[a], all_.mixes[b])) / space_.whole();
    };
    if (judge_.merit_count() > 1 && !front_.members().empty()) {
      // The ends first and then an even spread, or the most crowded stretch would get all the
      // effort.
      leaders_ = pick_across(front_, judge_.merit_count(), kMostLeaders, {},
                             [](std::size_t, std::size_t) { return 1.0; });
      for (std::size_t extra = 0; extra < kMostLeaders; ++extra) {
        leaders_.push_back(draw_ranked(front_.members(), 1, random_));
      }
      return;
    }
    rivals.insert(rivals.end(), leaders_.begin(), leaders_.end());
    std::sort(rivals.begin(), rivals.end(), [&](std::size_t a, std::size_t b) {
      return ranks_before(all_.scores[a], all_.scores[b]) ||
             (!ranks_before(all_.scores[b], all_.scores[a]) && a < b);
    });
    rivals.erase(std::unique(rivals.begin(), rivals.end()), rivals.end());
    if (all_.scores[rivals.front()].acceptable()) {
      std::erase_if(rivals, [&](std::size_t index) { return !all_.scores[index].acceptable(); });
    }
    leaders_ =
        pick_spaced(rivals, std::min(effort_.picks, kMostLeaders), effort_.spacing, distance);
  }

  /// The largest of the elements that the search is free to leave out.
  Element family_of(const Mix& mix) const {
    const auto weight = [&](int slot) {
      const Element element = mix.element(slot);
      return space_.is_required(element) ? 0 : mix.steps(slot) - space_.origin_steps(element);
    };
    int best = 0;
    for (int slot = 1; slot < mix.size(); ++slot) {
      if (weight(slot) > weight(best)) best = slot;
    }
    return mix.element(best);
  }

  std::uint64_t region_of(std::size_t index) const {
    const Mix& mix = all_.mixes[index];
    const double width = std::min(kRegionWidth * space_.whole(), space_.most_change_steps() / 3);
    std::uint64_t region = 0;
    for (int slot = 0; slot < mix.size(); ++slot) {
      const auto level = static_cast<std::uint64_t>(std::lround(mix.steps(slot) / width));
      if (level > 0) region = hash_onto(region, mix.element(slot).index() << 16 | level);
    }
    for (std::size_t k = 1; k < judge_.merit_count(); ++k) {
      const double along = all_.scores[index].merits[k] * scales_[k] * kRegionsAlongFront;
      region = hash_onto(region, static_cast<std::uint64_t>(std::llround(along)));
    }
    return region;
  }

  const Space& space_;
  const Judge& judge_;
  Effort effort_;
  Context context_;
  std::size_t brood_;
  Random random_;
  Searched all_;
  std::unordered_set<std::uint64_t> seen_;
  std::unordered_set<std::size_t> polished_;
  Front front_;
  Merits scales_{};
  /// The best alloy of each good region, the best first.
  Indices regions_;
  /// The same, by family.
  std::vector<Indices> families_;
  /// What would be listed if the search ended now.
  Indices leaders_;
};

}  // namespace

Searched search(const Space& space, const Judge& judge, const Effort& effort,
                const Context& context) {
  std::optional<std::vector<Mix>> all = space.enumerate(effort.evaluations);
  if (!all) return Evolution(space, judge, effort, context).run();

  constexpr std::size_t kAlloysPerReport = 9600;
  Searched searched{.mixes = std::move(*all), .exhaustive = true};
  const std::size_t total = searched.mixes.size();
  searched.scores.reserve(total);
  for (std::size_t done = 0; done < total; done += kAlloysPerReport) {
    context.monitor->progress("searching", static_cast<double>(done) / static_cast<double>(total));
    score_new(searched, judge, std::min(kAlloysPerReport, total - done), context);
  }
  return searched;
}

}  // namespace glassforge::alloy::design
