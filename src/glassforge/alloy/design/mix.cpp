#include "glassforge/alloy/design/mix.hpp"

#include <algorithm>

namespace glassforge::alloy::design {

int Mix::steps_of(Element element) const {
  for (int slot = 0; slot < size_; ++slot) {
    if (elements_[slot] == element) return steps_[slot];
  }
  return 0;
}

Element Mix::base() const {
  int best = 0;
  for (int slot = 1; slot < size_; ++slot) {
    const bool wins_tie =
        steps_[slot] == steps_[best] && elements_[slot].symbol() < elements_[best].symbol();
    if (steps_[slot] > steps_[best] || wins_tie) best = slot;
  }
  return elements_[best];
}

bool Mix::add(Element element, int steps) {
  int slot = 0;
  while (slot < size_ && elements_[slot] < element) ++slot;
  if (slot == size_ || elements_[slot] != element) {
    if (steps <= 0 || size_ == kMostComponents) return steps == 0;
    for (int later = size_++; later > slot; --later) {
      elements_[later] = elements_[later - 1];
      steps_[later] = steps_[later - 1];
    }
    elements_[slot] = element;
    steps_[slot] = 0;
  }
  if (steps_[slot] + steps < 0) return false;
  steps_[slot] = static_cast<std::uint16_t>(steps_[slot] + steps);
  if (steps_[slot] > 0) return true;
  for (--size_; slot < size_; ++slot) {
    elements_[slot] = elements_[slot + 1];
    steps_[slot] = steps_[slot + 1];
  }
  return true;
}

std::uint64_t Mix::hash() const {
  std::uint64_t hash = 0;
  for (int slot = 0; slot < size_; ++slot) {
    hash = hash_onto(hash, elements_[slot].index() << 16 | steps_[slot]);
  }
  return hash;
}

Composition Mix::composition() const {
  std::array<Component, kMostComponents> parts;
  for (int slot = 0; slot < size_; ++slot) {
    parts[slot] = {elements_[slot], static_cast<double>(steps_[slot])};
  }
  return Composition(std::span(parts).first(size_));
}

int steps_apart(const Mix& a, const Mix& b) {
  int apart = 0;
  for (int slot = 0, other = 0; slot < a.size_; ++slot) {
    while (other < b.size_ && b.elements_[other] < a.elements_[slot]) ++other;
    const bool shared = other < b.size_ && b.elements_[other] == a.elements_[slot];
    apart += std::max(0, a.steps_[slot] - (shared ? b.steps_[other] : 0));
  }
  return apart;
}

// The finaliser of SplitMix64.
std::uint64_t hash_onto(std::uint64_t hash, std::uint64_t value) {
  hash += value + 0x9E3779B97F4A7C15;
  hash = (hash ^ hash >> 30) * 0xBF58476D1CE4E5B9;
  hash = (hash ^ hash >> 27) * 0x94D049BB133111EB;
  return hash ^ hash >> 31;
}

}  // namespace glassforge::alloy::design
