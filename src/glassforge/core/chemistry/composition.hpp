#pragma once

#include <array>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/core/chemistry/elements.hpp"

namespace glassforge {

struct Component {
  Element element;
  double fraction = 0;  ///< Of the atoms.

  friend bool operator==(const Component&, const Component&) = default;
};

/// One or more elements whose atomic fractions are positive and total 1, the largest first and
/// equal ones by symbol. Up to eight elements need no heap.
class Composition {
 public:
  /// Numbers of atoms on any scale, in any order. Repeats are added up and zeros dropped.
  /// Refuses a negative amount and a total of zero.
  explicit Composition(std::span<const Component> amounts);
  Composition(std::initializer_list<Component> amounts)
      : Composition(std::span(amounts.begin(), amounts.size())) {}
  /// The same from masses.
  static Composition from_masses(std::span<const Component> masses);

  std::size_t size() const { return size_; }
  const Component* begin() const { return many_.empty() ? few_.data() : many_.data(); }
  const Component* end() const { return begin() + size_; }
  const Component& operator[](std::size_t index) const { return begin()[index]; }

  /// The element with the most atoms.
  Element base() const { return begin()->element; }
  /// Zero for an element that is absent.
  double fraction(Element element) const;
  bool contains(Element element) const { return fraction(element) > 0; }
  double mass_fraction(Element element) const;
  double mean_mass_amu() const { return mean(&ElementData::mass_amu); }
  /// Weighted by atomic fraction.
  double mean(double ElementData::*property) const;
  /// Of the elements that go into it.
  double price_USD_kg() const;

  /// Canonical, in atomic percent: "Zr55Cu30Al10Ni5". It parses back and prints the same again.
  std::string formula() const;
  /// The same for compositions that are one alloy in a table: to 0.01 at%, and finer for traces.
  std::string key() const;
  /// The set of elements: "Al-Cu-Ni-Zr".
  std::string system() const;

  friend bool operator==(const Composition& a, const Composition& b);

 private:
  std::array<Component, 8> few_;
  std::vector<Component> many_;
  std::size_t size_ = 0;
};

/// The share of atoms that must be replaced to turn one into the other, from 0 to 1.
double distance(const Composition& a, const Composition& b);

/// What the numbers of a formula count.
enum class Basis { atomic, weight, ratio };

/// "at", "wt" or "ratio".
Basis parse_basis(std::string_view name);

/// docs/compositions.md lists what is read. A refusal quotes the formula; callers add the file.
Composition parse_formula(std::string_view text, Basis basis = Basis::atomic);

}  // namespace glassforge
