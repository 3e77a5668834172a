// Lists every composition of a space, depth first.

#include <algorithm>

#include "glassforge/alloy/design/space.hpp"

namespace glassforge::alloy::design {
namespace {

class Enumeration {
 public:
  Enumeration(const Space& space, std::size_t limit)
      : space_(space), order_(space.elements()), limit_(limit), tries_left_(200 * limit + 100000) {
    // Bases and the origin's elements go first, because they rule out most of the rest.
    const auto urgency = [&](Element element) {
      return std::pair(is_base(element), space.origin_steps(element));
    };
    std::stable_sort(order_.begin(), order_.end(),
                     [&](Element a, Element b) { return urgency(a) > urgency(b); });
    owed_from_.assign(order_.size() + 1, 0);
    room_from_.assign(order_.size() + 1, 0);
    for (std::size_t at = order_.size(); at-- > 0;) {
      const Element element = order_[at];
      owed_from_[at] =
          owed_from_[at + 1] + (space.is_required(element) ? space.fewest_steps(element) : 0);
      room_from_[at] = room_from_[at + 1] + space.most_steps(element);
    }
  }

  std::optional<std::vector<Mix>> run() {
    if (!extend({.left = space_.whole()})) return {};
    return std::move(found_);
  }

 private:
  struct Partial {
    Mix mix;
    std::size_t next = 0;
    int left = 0;
    int largest_base = 0;
    double added = 0;  ///< To the origin.
    double removed = 0;
  };

  bool is_base(Element element) const {
    return std::count(space_.bases().begin(), space_.bases().end(), element) > 0;
  }

  // False once the space has proved too large.
  bool extend(Partial partial) {
    if (partial.left == 0) {
      if (space_.contains(partial.mix)) found_.push_back(partial.mix);
      return found_.size() <= limit_;
    }
    const int later_slots = space_.most_components() - partial.mix.size() - 1;
    for (std::size_t at = partial.next; at < order_.size(); ++at) {
      if (tries_left_-- == 0) return false;
      const Element element = order_[at];
      const bool capped = !space_.bases().empty() && !is_base(element);
      const int cap = capped ? partial.largest_base : space_.whole();
      const int later_room = std::min(room_from_[at + 1], later_slots * cap);
      const int most =
          std::min({space_.most_steps(element), cap, partial.left - owed_from_[at + 1]});
      const int fewest = std::max(space_.fewest_steps(element), partial.left - later_room);
      for (int steps = fewest; steps <= most; ++steps) {
        if (tries_left_-- == 0) return false;
        const Partial longer = with(partial, at, steps);
        if (longer.added > space_.most_change_steps()) break;
        if (longer.removed <= space_.most_change_steps() && !extend(longer)) return false;
      }
      partial.removed += space_.origin_steps(element);
      if (space_.is_required(element) || partial.removed > space_.most_change_steps()) break;
    }
    return true;
  }

  Partial with(Partial partial, std::size_t at, int steps) const {
    const Element element = order_[at];
    const double change = steps - space_.origin_steps(element);
    partial.mix.add(element, steps);
    partial.next = at + 1;
    partial.left -= steps;
    (change > 0 ? partial.added : partial.removed) += std::abs(change);
    if (is_base(element)) partial.largest_base = std::max(partial.largest_base, steps);
    return partial;
  }

  const Space& space_;
  std::vector<Element> order_;
  std::vector<int> owed_from_;
  std::vector<int> room_from_;
  std::size_t limit_;
  std::size_t tries_left_;
  std::vector<Mix> found_;
};

}  // namespace

std::optional<std::vector<Mix>> Space::enumerate(std::size_t limit) const {
  return Enumeration(*this, limit).run();
}

}  // namespace glassforge::alloy::design
