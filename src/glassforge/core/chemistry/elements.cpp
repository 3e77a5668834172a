#include "glassforge/core/chemistry/elements.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/core/error.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge {

constexpr std::array<ElementData, kElementCount> kElementData = {{
#include "glassforge/core/chemistry/element_data.inc"
}};

namespace {

/// A lower triangle with its diagonal.
constexpr std::array<double, kElementCount*(kElementCount + 1) / 2> kMixingEnthalpies = {
#include "glassforge/core/chemistry/mixing_enthalpy.inc"
};

constexpr std::size_t symbol_slot(std::string_view symbol) {
  return (symbol[0] - 'A') * 27 + (symbol.size() == 2 ? symbol[1] - 'a' + 1 : 0);
}

constexpr auto kNumberOfSymbol = [] {
  std::array<std::uint8_t, std::size_t{26} * 27> numbers{};
  for (int index = 0; index < kElementCount; ++index) {
    numbers[symbol_slot(kElementData[index].symbol)] = index + 1;
  }
  return numbers;
}();

}  // namespace

std::optional<Element> find_element(std::string_view symbol) {
  if (symbol.empty() || symbol.size() > 2 || symbol[0] < 'A' || symbol[0] > 'Z') return {};
  if (symbol.size() == 2 && (symbol[1] < 'a' || symbol[1] > 'z')) return {};
  const int number = kNumberOfSymbol[symbol_slot(symbol)];
  if (number == 0) return {};
  return Element(number);
}

Element parse_element(std::string_view symbol) {
  std::string cased = lowercase(trim(symbol));
  if (!cased.empty() && cased[0] >= 'a' && cased[0] <= 'z') cased[0] += 'A' - 'a';
  if (const auto element = find_element(cased)) return *element;
  refuse("{} is not an element; give a symbol such as Zr", excerpt(symbol));
}

std::optional<Element> find_element_by_mass(double mass_amu) {
  const auto distance = [&](const ElementData& data) { return std::abs(data.mass_amu - mass_amu); };
  const auto* nearest =
      std::min_element(kElementData.begin(), kElementData.end(),
                       [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
  if (distance(*nearest) <= 0.1) return find_element(nearest->symbol);
  return {};
}

double mixing_enthalpy_kJ_mol(Element first, Element second) {
  const std::size_t row = std::max(first, second).index();
  return kMixingEnthalpies[row * (row + 1) / 2 + std::min(first, second).index()];
}

}  // namespace glassforge
