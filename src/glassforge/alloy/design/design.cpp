#include "glassforge/alloy/design/design.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "glassforge/alloy/design/ranking.hpp"
#include "glassforge/alloy/design/search.hpp"
#include "glassforge/core/error.hpp"

namespace glassforge::alloy::design {
namespace {

constexpr std::size_t kClosestCount = 5;
constexpr double kUsualSpacing = 0.2;
constexpr double kExploringSpacing = 0.3;
constexpr double kLeastOpenSpacing = 0.05;
/// An objective presses its optimum against the bounds, so it is held to these odds of success.
constexpr double kEvenOdds = 0.5;

/// Scored alloys, however they were found.
struct Field {
  std::vector<Score> scores;
  std::function<Composition(std::size_t)> alloy;
  Distance distance;
  bool exhaustive = true;
};

/// What stays the same while the goals are adjusted.
struct Contest {
  Models models;
  const Options& options;
  ElementSet named;
  Spacing spacing;
  std::optional<Composition> origin;
  std::function<Field(const Judge&)> gather;
  Context context;
};

// An alloy that the limits rule out is there to be replaced, and need not be beaten.
bool is_ruled_out(const Composition& alloy, const Limits& limits) {
  const auto holds = [&](Element element) { return alloy.fraction(element) > 0; };
  const auto is_missed = [&](const ShareRange& range) {
    const double share = 100 * alloy.fraction(range.element);
    return share < range.lowest_at_percent - 1e-6 || share > range.highest_at_percent + 1e-6;
  };
  return std::any_of(limits.excluded.begin(), limits.excluded.end(), holds) ||
         !std::all_of(limits.required.begin(), limits.required.end(), holds) ||
         std::any_of(limits.ranges.begin(), limits.ranges.end(), is_missed);
}

Field search_field(const Space& space, const Judge& judge, const Effort& effort,
                   const Context& context) {
  Searched searched = search(space, judge, effort, context);
  const auto mixes = std::make_shared<std::vector<Mix>>(std::move(searched.mixes));
  const double whole = space.whole();
  return {std::move(searched.scores), [mixes](std::size_t i) { return (*mixes)[i].composition(); },
          [mixes, whole](std::size_t a, std::size_t b) {
            return steps_apart((*mixes)[a], (*mixes)[b]) / whole;
          },
          searched.exhaustive};
}

Proposals describe(Models models, const Judge& judge, const std::vector<Composition>& alloys) {
  Request everything = models.properties.abilities();
  everything.glass = true;
  std::vector<Prediction> predictions(alloys.size());
  models.predict(alloys, everything, predictions);
  Proposals proposals;
  for (std::size_t i = 0; i < alloys.size(); ++i) {
    proposals.push_back({alloys[i], predictions[i], judge.p_success(predictions[i]),
                         judge.doubts(alloys[i], predictions[i]), judge.misses(predictions[i])});
  }
  return proposals;
}

Proposals describe(Models models, const Judge& judge, const Field& field, const Indices& indices) {
  std::vector<Composition> alloys;
  for (const std::size_t index : indices) alloys.push_back(field.alloy(index));
  return describe(models, judge, alloys);
}

void refund_cost(Score& score, std::size_t merit_count) {
  for (std::size_t k = 0; k < merit_count; ++k) score.merits[k] += score.cost;
  score.cost = 0;
}

Indices best_first(const Field& field, Indices order) {
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return ranks_before(field.scores[a], field.scores[b]);
  });
  return order;
}

// The front of the cautious merits, less what looks beaten in the predicted values that are shown.
void list_front(const Contest& contest, const Judge& judge, const Field& field,
                const Indices& ranked, Design& design) {
  Front cautious;
  for (const std::size_t index : ranked) cautious.offer(index, field.scores[index].merits);
  const Indices& members = cautious.members();
  const Judge plain(contest.models, design.goals, {.caution = 0, .element_cost = 0}, contest.named);
  const std::vector<Score> shown = plain.score(
      members.size(), [&](std::size_t i) { return field.alloy(members[i]); }, contest.context);
  Front front;
  for (std::size_t i = 0; i < members.size(); ++i) front.offer(i, shown[i].merits);

  const auto in_order = [&](Indices places) {
    std::sort(places.begin(), places.end(),
              [&](std::size_t a, std::size_t b) { return shown[a].merits > shown[b].merits; });
    for (std::size_t& place : places) place = members[place];
    return describe(contest.models, judge, field, places);
  };
  design.front = in_order(front.members());
  design.alloys = in_order(pick_across(
      front, judge.merit_count(), contest.options.top, contest.spacing,
      [&](std::size_t a, std::size_t b) { return field.distance(members[a], members[b]); }));
}

Design hold(const Contest& contest, const Goals& goals) {
  const Judge judge(contest.models, goals, contest.options.policy, contest.named);
  Field field = contest.gather(judge);
  // A space this small holds no clutter to steer away from, and its optimum is to be exact.
  if (field.exhaustive) {
    for (Score& score : field.scores) refund_cost(score, judge.merit_count());
  }
  if (field.scores.empty()) {
    refuse(
        "no composition is within all the limits; loosen --range, --base or --components, or "
        "give a finer --step");
  }
  Design design{.goals = goals, .evaluated = field.scores.size(), .exhaustive = field.exhaustive};
  Indices ranked(field.scores.size());
  std::iota(ranked.begin(), ranked.end(), 0);
  ranked = best_first(field, std::move(ranked));
  const Score best = field.scores[ranked.front()];
  std::erase_if(ranked, [&](std::size_t index) {
    const Score& score = field.scores[index];
    return score.acceptable() != best.acceptable() || (score.doubt > 0) != (best.doubt > 0);
  });

  if (contest.origin) {
    design.origin = describe(contest.models, judge, {*contest.origin}).front();
    const Score start = judge.score(design.origin->alloy, design.origin->prediction);
    const bool competes =
        start.acceptable() && !is_ruled_out(*contest.origin, contest.options.limits);
    std::erase_if(ranked, [&](std::size_t index) {
      return competes && (!best.acceptable() || covers(start.merits, field.scores[index].merits));
    });
    design.origin_is_best = ranked.empty();
  }
  const auto pick = [&](std::size_t count) {
    Indices picks = pick_spaced(ranked, count, contest.spacing, field.distance);
    for (const std::size_t index : picks) refund_cost(field.scores[index], 1);
    return describe(contest.models, judge, field, best_first(field, std::move(picks)));
  };
  if (!best.acceptable()) {
    design.closest = pick(best.doubt > 0 ? 1 : std::min(kClosestCount, contest.options.top));
  } else if (judge.merit_count() == 1) {
    design.alloys = pick(contest.options.top);
  } else {
    list_front(contest, judge, field, ranked, design);
  }
  return design;
}

bool has_uncertain_bound(const Goals& goals) {
  return std::any_of(goals.bounds.begin(), goals.bounds.end(), [](const Bound& bound) {
    return std::holds_alternative<Quantity>(bound.measure) &&
           bound.measure != Measure(Quantity::price);
  });
}

Design decide(const Contest& contest) {
  Goals goals = contest.options.goals;
  const bool explore = contest.options.policy.explore;
  if (goals.measures().empty() && !explore) goals.add_objective({Chance::bulk});
  if (goals.objectives.empty() || explore || !has_uncertain_bound(goals) ||
      goals.mention(Chance::success)) {
    return hold(contest, goals);
  }
  const auto with_odds = [&](double odds) {
    Goals guarded = goals;
    guarded.add_bound({.measure = Chance::success, .lowest = odds});
    return guarded;
  };
  Design design = hold(contest, with_odds(kEvenOdds));
  if (design.closest.empty()) return design;

  // Narrow or demanding bounds may give no alloy even odds. The user did not ask for them.
  const Judge unguarded(contest.models, goals, contest.options.policy, contest.named);
  for (Proposal& near_miss : design.closest)
    near_miss.misses = unguarded.misses(near_miss.prediction);
  const Proposal& best = design.closest.front();
  if (best.doubts.empty() && best.misses.empty()) {
    return hold(contest, with_odds(std::floor(80 * best.p_success) / 100));
  }
  design.goals = goals;
  return design;
}

Spacing choose_spacing(const Options& options, double usual, double least) {
  if (!options.least_distance_at_percent) return {usual, least};
  return {*options.least_distance_at_percent / 100, *options.least_distance_at_percent / 100};
}

Spacing search_spacing(const Options& options) {
  const Limits& limits = options.limits;
  if (limits.near) return choose_spacing(options, limits.most_change_at_percent / 200, 0);
  return choose_spacing(options, options.policy.explore ? kExploringSpacing : kUsualSpacing,
                        limits.elements.empty() ? kLeastOpenSpacing : 0);
}

std::optional<Proposal> find_alternative(Models models, const Options& options,
                                         const Design& design, const ElementSet& named,
                                         const Context& context) {
  const Limits& limits = options.limits;
  if (limits.elements.empty() && limits.bases.empty() && limits.required.empty() &&
      limits.ranges.empty() && !limits.near) {
    return {};
  }
  Limits open{.excluded = limits.excluded};
  for (const Component& part : design.closest.front().alloy) {
    open.ranges.push_back({.element = part.element});
  }
  Policy policy = options.policy;
  policy.anchor = design.closest.front().alloy;
  const Judge judge(models, design.goals, policy, named);
  const Field field = search_field(Space(open, models.properties.elements()), judge,
                                   {.evaluations = options.evaluations / 3 + 1}, context);
  const auto best = std::min_element(field.scores.begin(), field.scores.end(), ranks_before);
  if (best == field.scores.end() || !best->acceptable()) return {};
  return describe(models, judge, {field.alloy(best - field.scores.begin())}).front();
}

}  // namespace

Design design(Models models, const Options& options, const Context& context) {
  const Space space(options.limits, models.properties.elements());
  const Effort effort{options.evaluations, options.top, search_spacing(options)};
  const auto gather = [&](const Judge& judge) {
    return search_field(space, judge, effort, context);
  };
  Design design =
      decide({models, options, space.named(), effort.spacing, space.origin(), gather, context});
  if (!design.closest.empty()) {
    design.alternative = find_alternative(models, options, design, space.named(), context);
  }
  return design;
}

Design rank(Models models, std::span<const Composition> candidates, const Options& options,
            const Context& context) {
  std::vector<Composition> alloys;
  std::unordered_set<std::string> keys;
  std::copy_if(candidates.begin(), candidates.end(), std::back_inserter(alloys),
               [&](const Composition& alloy) { return keys.insert(alloy.key()).second; });
  if (alloys.empty()) refuse("there are no alloys to rank");
  const auto alloy = [&](std::size_t index) { return alloys[index]; };
  const auto gather = [&](const Judge& judge) {
    return Field{judge.score(alloys.size(), alloy, context), alloy,
                 [&](std::size_t a, std::size_t b) { return distance(alloys[a], alloys[b]); }};
  };
  const Spacing spacing =
      choose_spacing(options, options.policy.explore ? kExploringSpacing : 0, 0);
  Design design = decide({models, options, ~ElementSet(), spacing, {}, gather, context});
  if (design.alloys.size() == options.top) return design;

  // Whoever brings a list wants to know what became of the rest.
  const Judge judge(models, design.goals, options.policy, ~ElementSet());
  const Field field = gather(judge);
  const Field odds = gather(Judge(models, {.bounds = design.goals.bounds}, {}, ~ElementSet()));
  Indices rest(alloys.size());
  std::iota(rest.begin(), rest.end(), 0);
  std::erase_if(rest, [&](std::size_t index) { return field.scores[index].acceptable(); });
  std::stable_sort(rest.begin(), rest.end(), [&](std::size_t a, std::size_t b) {
    return odds.scores[a].merits[0] > odds.scores[b].merits[0];
  });
  rest.resize(std::min(rest.size(), options.top - design.alloys.size()));
  design.closest = describe(models, judge, field, rest);
  return design;
}

}  // namespace glassforge::alloy::design
