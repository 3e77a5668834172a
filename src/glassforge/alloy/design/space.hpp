#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <span>
#include <vector>

#include "glassforge/alloy/design/mix.hpp"

namespace glassforge::alloy::design {

using ElementSet = std::bitset<kElementCount>;

struct ShareRange {
  Element element;
  double lowest_at_percent = 0;  ///< Above zero, every alloy holds the element.
  double highest_at_percent = 100;
};

/// Which compositions the user will consider.
struct Limits {
  /// Empty for all that the model knows, but for the hazardous.
  std::vector<Element> elements;
  std::vector<Element> excluded;
  std::vector<Element> required;
  /// One of these has the largest share.
  std::vector<Element> bases;
  std::vector<ShareRange> ranges;
  int fewest_components = 2;
  int most_components = 7;
  double step_at_percent = 1;
  /// For elements whose range sets no other.
  double smallest_share_at_percent = 0;
  std::optional<Composition> near;
  /// The share of the atoms of `near` that may be replaced.
  double most_change_at_percent = 10;
};

/// The compositions within some limits, on their grid.
class Space {
 public:
  /// `known` are the elements of the model. Refuses limits that contradict each other.
  Space(const Limits& limits, std::span<const Element> known);

  /// The steps of a whole alloy.
  int whole() const { return whole_; }
  /// Those that every alloy holds come first.
  const std::vector<Element>& elements() const { return elements_; }
  const std::vector<Element>& bases() const { return bases_; }
  /// The elements that the user asked for by name.
  const ElementSet& named() const { return named_; }
  bool is_required(Element element) const { return required_[element.index()]; }
  /// Of an element that is present.
  int fewest_steps(Element element) const { return fewest_steps_[element.index()]; }
  int most_steps(Element element) const { return most_steps_[element.index()]; }
  int fewest_components() const { return fewest_components_; }
  int most_components() const { return most_components_; }
  const std::optional<Composition>& origin() const { return origin_; }
  /// The element's share of the origin, which need not be on the grid.
  double origin_steps(Element element) const { return origin_steps_[element.index()]; }
  double most_change_steps() const { return most_change_steps_; }

  bool contains(const Mix& mix) const;

  /// Every composition, or nothing if there are more than `limit`.
  std::optional<std::vector<Mix>> enumerate(std::size_t limit) const;

 private:
  void choose_elements(const Limits& limits, std::span<const Element> known);
  void set_ranges(const Limits& limits);
  void stay_near(const Composition& origin, double most_change_at_percent);
  void check_room() const;

  int whole_;
  int fewest_components_;
  int most_components_;
  std::vector<Element> elements_;
  std::vector<Element> bases_;
  ElementSet named_;
  ElementSet required_;
  std::array<int, kElementCount> fewest_steps_{};
  std::array<int, kElementCount> most_steps_{};
  std::optional<Composition> origin_;
  std::array<double, kElementCount> origin_steps_{};
  double most_change_steps_;
};

}  // namespace glassforge::alloy::design
