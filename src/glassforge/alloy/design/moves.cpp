#include "glassforge/alloy/design/moves.hpp"

#include <algorithm>
#include <cmath>

namespace glassforge::alloy::design {
namespace {

/// Elements with the steps that each would ideally have.
using Wishes = std::vector<Component>;

template <typename Item>
const Item& any_of_these(const std::vector<Item>& items, Random& random) {
  return items[random.below(items.size())];
}

Component* find_wish(Wishes& wishes, Element element) {
  const auto found = std::find_if(wishes.begin(), wishes.end(),
                                  [&](const Component& wish) { return wish.element == element; });
  return found == wishes.end() ? nullptr : &*found;
}

void add_wish(Wishes& wishes, Element element, double steps) {
  if (find_wish(wishes, element) == nullptr) wishes.push_back({element, 0});
  find_wish(wishes, element)->fraction += steps;
}

// Rounds the wishes into their ranges, then shares out what is left over or owed.
std::optional<Mix> fit_to_grid(const Space& space, const Wishes& wishes) {
  double total = 0;
  for (const Component& wish : wishes) total += wish.fraction;
  if (wishes.size() > kMostComponents || total <= 0) return {};
  Mix mix;
  int left = space.whole();
  const auto grant = [&](Element element, int steps) {
    const int had = mix.steps_of(element);
    const int has = std::clamp(had + steps, space.fewest_steps(element), space.most_steps(element));
    mix.add(element, has - had);
    left -= has - had;
  };
  for (const auto& [element, steps] : wishes) {
    if (space.most_steps(element) == 0) continue;
    grant(element, static_cast<int>(std::lround(steps / total * space.whole())));
  }
  for (const Component& wish : wishes) {
    if (space.most_steps(wish.element) > 0) grant(wish.element, left);
  }
  return space.contains(mix) ? std::optional(mix) : std::nullopt;
}

Wishes wishes_near_origin(const Space& space, Random& random) {
  Wishes wishes;
  const double change = random.uniform() * space.most_change_steps() / space.whole();
  for (const auto& [element, fraction] : *space.origin()) {
    const double steps = space.origin_steps(element) * (1 - change);
    if (space.is_required(element) || (steps >= 0.5 && random.below(8) > 0)) {
      add_wish(wishes, element, steps);
    }
  }
  add_wish(wishes, any_of_these(space.elements(), random), change * space.whole());
  return wishes;
}

// From one step to a quarter of the alloy, evenly on a logarithmic scale.
int random_steps(const Space& space, Random& random) {
  const double most = std::max(2.0, std::min(space.whole() / 4.0, space.most_change_steps()));
  return static_cast<int>(std::pow(most + 1, random.uniform()));
}

// Often a chemical relative: the closest of a few draws on Pettifor's scale.
Element random_substitute(const Space& space, Element replaced, Random& random) {
  Element best = any_of_these(space.elements(), random);
  const auto gap = [&](Element element) {
    return element == replaced ? 1e3
                               : std::abs(element->mendeleev_number - replaced->mendeleev_number);
  };
  for (std::size_t draws = random.below(2) * 6; draws > 0; --draws) {
    const Element drawn = any_of_these(space.elements(), random);
    if (gap(drawn) < gap(best)) best = drawn;
  }
  return best;
}

bool mutate(const Space& space, Mix& mix, const Mix& mate, Random& random) {
  const auto any_element = [&](const Mix& of) {
    return of.element(static_cast<int>(random.below(of.size())));
  };
  const Element from = any_element(mix);
  const int all = mix.steps_of(from);
  const auto shift_to = [&](Element to) {
    const int least = mix.steps_of(to) == 0 ? space.fewest_steps(to) : 1;
    return mix.move(from, to, std::min(all, std::max(least, random_steps(space, random))));
  };
  const double kind = random.uniform();
  if (kind < 0.50) return shift_to(any_element(mix));
  if (kind < 0.64) return shift_to(random_substitute(space, from, random));
  if (kind < 0.70) return shift_to(any_element(mate));
  if (kind < 0.84) return mix.move(from, random_substitute(space, from, random), all);
  if (kind < 0.90) return mix.move(from, any_element(mate), all);
  return mix.move(from, any_element(mix), all);
}

// A point on the line through both, a little beyond the parent at times, less its smallest shares.
std::optional<Mix> blend(const Space& space, const Mix& parent, const Mix& mate, Random& random) {
  const double weight = random.uniform(-0.3, 0.6);
  Wishes wishes;
  for (int slot = 0; slot < parent.size(); ++slot) {
    add_wish(wishes, parent.element(slot), (1 - weight) * parent.steps(slot));
  }
  for (int slot = 0; slot < mate.size(); ++slot) {
    add_wish(wishes, mate.element(slot), weight * mate.steps(slot));
  }
  std::stable_sort(wishes.begin(), wishes.end(),
                   [](const Component& a, const Component& b) { return a.fraction > b.fraction; });
  const std::size_t most =
      std::min(space.most_components(), std::max(parent.size(), mate.size()) + 1);
  while (wishes.size() > most || (wishes.size() > 1 && wishes.back().fraction < 0.5)) {
    wishes.pop_back();
  }
  return fit_to_grid(space, wishes);
}

}  // namespace

std::optional<Mix> random_mix(const Space& space, Random& random) {
  Wishes wishes;
  const auto random_share = [&] { return -std::log(1 - random.uniform()); };
  int components = space.fewest_components();
  if (space.origin()) {
    wishes = wishes_near_origin(space, random);
  } else {
    const auto& majors = space.bases().empty() ? space.elements() : space.bases();
    add_wish(wishes, any_of_these(majors, random), 1 + 2 * random_share());
    while (components < space.most_components() && random.uniform() < 0.55) ++components;
  }
  for (const Element element : space.elements()) {
    if (!space.is_required(element)) break;
    if (find_wish(wishes, element) == nullptr) add_wish(wishes, element, random_share());
  }
  while (static_cast<int>(wishes.size()) < components) {
    const Element element = any_of_these(space.elements(), random);
    if (find_wish(wishes, element) == nullptr) add_wish(wishes, element, random_share());
  }
  return fit_to_grid(space, wishes);
}

std::optional<Mix> vary(const Space& space, const Mix& parent, const Mix& mate, Random& random) {
  if (random.uniform() < 0.1) return blend(space, parent, mate, random);
  Mix child = parent;
  // Several moves at once can follow a ridge or a bound that blocks each alone.
  do {
    if (!mutate(space, child, mate, random)) return {};
  } while (random.uniform() < 0.35);
  return space.contains(child) ? std::optional(child) : std::nullopt;
}

void add_neighbours(const Space& space, const Mix& mix, std::vector<Mix>& neighbours) {
  const auto offer = [&](Element from, Element to, int steps) {
    Mix moved = mix;
    if (moved.move(from, to, steps) && space.contains(moved)) neighbours.push_back(moved);
  };
  for (int slot = 0; slot < mix.size(); ++slot) {
    const Element from = mix.element(slot);
    for (const Element to : space.elements()) {
      if (to == from) continue;
      offer(from, to, mix.steps(slot));
      if (mix.steps_of(to) == 0) {
        offer(from, to, space.fewest_steps(to));
        continue;
      }
      for (int steps = 1; steps < mix.steps(slot); steps *= 2) offer(from, to, steps);
    }
  }
}

}  // namespace glassforge::alloy::design
