#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "glassforge/core/chemistry/composition.hpp"

namespace glassforge::alloy::design {

inline constexpr int kMostComponents = 12;

/// A composition in whole steps, small enough to keep millions. Its elements are in order of atomic
/// number, so one alloy has one spelling.
class Mix {
 public:
  int size() const { return size_; }
  Element element(int slot) const { return elements_[slot]; }
  int steps(int slot) const { return steps_[slot]; }
  int steps_of(Element element) const;
  /// The element that its formula starts with.
  Element base() const;

  /// An element that reaches zero leaves. False, with nothing changed, if the element would go
  /// below zero or has no room.
  bool add(Element element, int steps);
  bool move(Element from, Element to, int steps) { return add(from, -steps) && add(to, steps); }

  std::uint64_t hash() const;
  Composition composition() const;

  /// How many steps must change element to turn one into the other.
  friend int steps_apart(const Mix& a, const Mix& b);

 private:
  std::array<std::uint16_t, kMostComponents> steps_{};
  std::array<Element, kMostComponents> elements_;
  std::uint8_t size_ = 0;
};

/// Folds one more number into a hash.
std::uint64_t hash_onto(std::uint64_t hash, std::uint64_t value);

}  // namespace glassforge::alloy::design
