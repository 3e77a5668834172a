#include "glassforge/core/chemistry/composition.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "glassforge/core/error.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge {
namespace {

/// Fractions are rounded to this, so that every way of writing an alloy gives the same bits.
constexpr double kStepsPerFraction = 1e12;

int alphabetical_place(Element element) {
  const std::string_view symbol = element.symbol();
  return symbol[0] * 256 + (symbol.size() > 1 ? symbol[1] : 0);
}

constexpr auto listed_before = [](const Component& a, const Component& b) {
  if (a.fraction != b.fraction) return a.fraction > b.fraction;
  return alphabetical_place(a.element) < alphabetical_place(b.element);
};

/// To so many decimals, and one more for each leading zero.
double rounded_percent(double fraction, double steps_per_percent) {
  const double percent = 100 * fraction;
  for (double size = percent; size < 0.1; size *= 10) steps_per_percent *= 10;
  // The nudge sends a tie such as 33.335 the same way whatever its last bit.
  return std::floor(percent * steps_per_percent + 0.500001) / steps_per_percent;
}

std::vector<Component> rounded_percents(const Composition& composition, double steps_per_percent) {
  std::vector<Component> percents(composition.begin(), composition.end());
  for (Component& part : percents)
    part.fraction = rounded_percent(part.fraction, steps_per_percent);
  std::sort(percents.begin(), percents.end(), listed_before);
  return percents;
}

std::string spell_percents(const std::vector<Component>& percents) {
  std::string text;
  std::array<char, 64> digits{};
  for (const auto& [element, percent] : percents) {
    text += element.symbol();
    text.append(digits.data(),
                std::to_chars(digits.begin(), digits.end(), percent, std::chars_format::fixed).ptr);
  }
  return text;
}

}  // namespace

Composition::Composition(std::span<const Component> amounts) {
  if (amounts.size() > few_.size()) many_.resize(amounts.size());
  Component* const first = many_.empty() ? few_.data() : many_.data();
  Component* last = first;
  double total = 0;
  for (const Component& amount : amounts) {
    if (amount.fraction < 0 || !std::isfinite(amount.fraction)) {
      refuse("the amount of {} is {}; give a positive number", amount.element.symbol(),
             amount.fraction);
    }
    total += amount.fraction;
    Component* same =
        std::find_if(first, last, [&](const Component& c) { return c.element == amount.element; });
    if (same == last) *last++ = {amount.element, 0};
    same->fraction += amount.fraction;
  }
  if (total == 0 || !std::isfinite(total)) refuse("the amounts of a composition total {}", total);
  for (Component* part = first; part != last; ++part) {
    part->fraction = std::rint(part->fraction / total * kStepsPerFraction) / kStepsPerFraction;
  }
  last = std::remove_if(first, last, [](const Component& c) { return c.fraction == 0; });
  std::sort(first, last, listed_before);
  size_ = last - first;
}

Composition Composition::from_masses(std::span<const Component> masses) {
  std::vector<Component> atoms(masses.begin(), masses.end());
  for (Component& part : atoms) part.fraction /= part.element.mass_amu();
  return Composition(atoms);
}

double Composition::fraction(Element element) const {
  for (const Component& part : *this) {
    if (part.element == element) return part.fraction;
  }
  return 0;
}

double Composition::mass_fraction(Element element) const {
  return fraction(element) * element.mass_amu() / mean_mass_amu();
}

double Composition::mean(double ElementData::*property) const {
  double sum = 0;
  for (const Component& part : *this) sum += part.fraction * part.element.data().*property;
  return sum;
}

double Composition::price_USD_kg() const {
  double price = 0;
  for (const auto& [element, share] : *this) {
    price += share * element.mass_amu() * element->price_USD_kg;
  }
  return price / mean_mass_amu();
}

std::string Composition::formula() const {
  // Rounded shares may miss 100, and parsing rescales them. Print what survives that.
  std::vector<Component> percents = rounded_percents(*this, 1e4);
  for (int pass = 0; pass < 8; ++pass) {
    std::vector<Component> parsed = rounded_percents(Composition(percents), 1e4);
    if (parsed == percents) break;
    percents = std::move(parsed);
  }
  return spell_percents(percents);
}

std::string Composition::key() const { return spell_percents(rounded_percents(*this, 100)); }

std::string Composition::system() const {
  std::vector<std::string> symbols;
  for (const Component& part : *this) symbols.emplace_back(part.element.symbol());
  std::sort(symbols.begin(), symbols.end());
  return join(symbols, "-");
}

bool operator==(const Composition& a, const Composition& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end());
}

double distance(const Composition& a, const Composition& b) {
  double shared = 0;
  for (const Component& part : a) shared += std::min(part.fraction, b.fraction(part.element));
  return std::max(0.0, 1 - shared);
}

Basis parse_basis(std::string_view name) {
  if (name == "at") return Basis::atomic;
  if (name == "wt") return Basis::weight;
  if (name == "ratio") return Basis::ratio;
  refuse("{} is not a basis; give at, wt or ratio", excerpt(name));
}

}  // namespace glassforge
