#include "glassforge/alloy/design/space.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/alloy/design/practice.hpp"
#include "glassforge/core/error.hpp"

namespace glassforge::alloy::design {
namespace {

constexpr double kGridSlack = 1e-6;
constexpr int kMostSteps = 10000;

int steps_at_least(double steps) { return static_cast<int>(std::ceil(steps - kGridSlack)); }
int steps_at_most(double steps) { return static_cast<int>(std::floor(steps + kGridSlack)); }

int steps_in_whole(double step_at_percent) {
  const double whole = 100 / step_at_percent;
  if (!(whole >= 2 && whole <= kMostSteps + kGridSlack) ||
      std::abs(whole - std::round(whole)) > kGridSlack) {
    refuse("--step {:g}: give a step from 0.01 to 50 at% that divides 100, such as 0.5, 1, 2 or 5",
           step_at_percent);
  }
  return static_cast<int>(std::round(whole));
}

}  // namespace

Space::Space(const Limits& limits, std::span<const Element> known)
    : whole_(steps_in_whole(limits.step_at_percent)),
      fewest_components_(limits.fewest_components),
      most_components_(limits.most_components),
      bases_(limits.bases),
      most_change_steps_(whole_) {
  if (fewest_components_ < 1 || fewest_components_ > most_components_ ||
      most_components_ > kMostComponents) {
    refuse("--components {}:{}: give the fewest and then the most, from 1 to {}",
           fewest_components_, most_components_, kMostComponents);
  }
  choose_elements(limits, known);
  set_ranges(limits);
  if (limits.near) stay_near(*limits.near, limits.most_change_at_percent);

  for (const Element element : elements_) {
    if (fewest_steps(element) <= most_steps(element)) continue;
    if (is_required(element)) {
      refuse(
          "no share of {} is within the limits in steps of {:g} at%; widen its --range or give "
          "a finer --step",
          element.symbol(), limits.step_at_percent);
    }
    most_steps_[element.index()] = 0;
  }
  std::erase_if(elements_, [&](Element element) { return most_steps(element) == 0; });
  std::stable_partition(elements_.begin(), elements_.end(),
                        [&](Element element) { return is_required(element); });
  check_room();
  most_components_ = std::min(most_components_, static_cast<int>(elements_.size()));
}

void Space::choose_elements(const Limits& limits, std::span<const Element> known) {
  for (const Element element : limits.required) required_.set(element.index());
  if (bases_.size() == 1) required_.set(bases_.front().index());
  for (const ShareRange& range : limits.ranges) {
    named_.set(range.element.index());
    if (range.lowest_at_percent > 0) required_.set(range.element.index());
  }
  named_ |= required_;
  for (const Element element : limits.elements) named_.set(element.index());
  for (const Element element : bases_) named_.set(element.index());
  if (limits.near) {
    for (const Component& part : *limits.near) named_.set(part.element.index());
  }

  ElementSet allowed = named_;
  for (const Element element : known) {
    if (limits.elements.empty() && !is_hazardous(element)) allowed.set(element.index());
  }
  for (const Element element : limits.excluded) {
    if (is_required(element)) {
      refuse("{} is both excluded and asked for by --base, --require or --range; drop one of them",
             element.symbol());
    }
    allowed.reset(element.index());
  }
  for (int number = 1; number <= kElementCount; ++number) {
    if (allowed[Element(number).index()]) elements_.emplace_back(number);
  }
}

void Space::set_ranges(const Limits& limits) {
  const double per_percent = whole_ / 100.0;
  for (const Element element : elements_) {
    fewest_steps_[element.index()] =
        std::max(1, steps_at_least(limits.smallest_share_at_percent * per_percent));
    most_steps_[element.index()] = whole_;
  }
  ElementSet ranged;
  for (const auto& [element, lowest, highest] : limits.ranges) {
    if (!(lowest >= 0 && lowest <= highest && highest <= 100)) {
      refuse("--range {}={:g}:{:g}: give the lowest and then the highest share, from 0 to 100 at%",
             element.symbol(), lowest, highest);
    }
    const std::size_t at = element.index();
    if (ranged[at]) refuse("--range is given twice for {}; give it once", element.symbol());
    ranged.set(at);
    if (lowest > 0) fewest_steps_[at] = std::max(1, steps_at_least(lowest * per_percent));
    most_steps_[at] = std::min(most_steps_[at], steps_at_most(highest * per_percent));
  }
}

void Space::stay_near(const Composition& origin, double most_change_at_percent) {
  origin_ = origin;
  most_change_steps_ = most_change_at_percent * whole_ / 100 + kGridSlack;
  for (const auto& [element, fraction] : origin) origin_steps_[element.index()] = fraction * whole_;
  for (std::size_t at = 0; at < kElementCount; ++at) {
    const int fewest = steps_at_least(origin_steps_[at] - most_change_steps_);
    const int most = steps_at_most(origin_steps_[at] + most_change_steps_);
    if (fewest > most_steps_[at] || (required_[at] && most < fewest_steps_[at])) {
      refuse("{} must change by more than {:g} at% to meet the limits; raise --max-change",
             kElementData[at].symbol, most_change_at_percent);
    }
    if (fewest > 0) required_.set(at);
    fewest_steps_[at] = std::max(fewest_steps_[at], fewest);
    most_steps_[at] = std::min(most_steps_[at], most);
  }
}

void Space::check_room() const {
  if (static_cast<int>(elements_.size()) < fewest_components_) {
    refuse(
        "alloys of {} components cannot be made from {} element{}; allow more elements or "
        "lower --components",
        fewest_components_, elements_.size(), elements_.size() == 1 ? "" : "s");
  }
  if (static_cast<int>(required_.count()) > most_components_) {
    refuse("{} elements are required, but --components allows {}; raise it", required_.count(),
           most_components_);
  }
  int least = 0;
  int most = 0;
  for (const Element element : elements_) {
    least += is_required(element) ? fewest_steps(element) : 0;
    most += most_steps(element);
  }
  if (least > whole_) {
    refuse("the lowest shares total {:g} at%; lower a --range", 100.0 * least / whole_);
  }
  if (most < whole_) {
    refuse("the highest shares total {:g} at%; raise a --range or allow more elements",
           100.0 * most / whole_);
  }
}

bool Space::contains(const Mix& mix) const {
  if (mix.size() < fewest_components_ || mix.size() > most_components_) return false;
  int total = 0;
  double added = 0;
  std::size_t required_present = 0;
  for (int slot = 0; slot < mix.size(); ++slot) {
    const Element element = mix.element(slot);
    const int steps = mix.steps(slot);
    if (steps < fewest_steps(element) || steps > most_steps(element)) return false;
    total += steps;
    added += std::max(0.0, steps - origin_steps(element));
    required_present += is_required(element) ? 1 : 0;
  }
  return total == whole_ && added <= most_change_steps_ && required_present == required_.count() &&
         (bases_.empty() || std::count(bases_.begin(), bases_.end(), mix.base()) > 0);
}

}  // namespace glassforge::alloy::design
