#include "glassforge/alloy/ensemble/background.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace glassforge::alloy {
namespace {

double unlikeness(Element first, Element second) {
  return std::abs(std::log(first->packing_radius_A / second->packing_radius_A)) / 0.1 +
         std::abs(first->mendeleev_number - second->mendeleev_number) / 15;
}

}  // namespace

BackgroundAlloys::BackgroundAlloys(std::span<const Composition> table, Random random)
    : random_(random) {
  std::array<double, kElementCount> uses{};
  for (const Composition& alloy : table) {
    for (const Component& part : alloy) uses[part.element.index()] += part.fraction >= 0.003;
  }
  for (int i = 0; i < kElementCount; ++i) {
    urn_.insert(urn_.end(), static_cast<std::size_t>(std::sqrt(uses[i])), Element(i + 1));
    distinct_ += uses[i] > 0;
  }
}

Composition BackgroundAlloys::draw(std::size_t elements) {
  // Half have nearly equal shares, and half one or two main elements.
  const bool even = random_.below(2) == 0;
  std::vector<Component> parts;
  while (parts.size() < std::min(elements, distinct_)) {
    const Element element = urn_[random_.below(urn_.size())];
    const auto same = [&](const Component& part) { return part.element == element; };
    if (std::any_of(parts.begin(), parts.end(), same)) continue;
    parts.push_back({element, std::exp((even ? 0.5 : 1.4) * random_.normal())});
  }
  return Composition(parts);
}

std::vector<Composition> BackgroundAlloys::solid_solutions(std::size_t count) {
  std::vector<Composition> alloys;
  for (std::size_t i = 0; i < count; ++i) {
    for (int attempt = 0; attempt < 300; ++attempt) {
      Composition alloy = draw(2 + i % 6);
      if (!forms_solid_solution(alloy)) continue;
      alloys.push_back(std::move(alloy));
      break;
    }
  }
  return alloys;
}

std::vector<Composition> BackgroundAlloys::many_element_alloys(std::size_t count) {
  std::vector<Composition> alloys;
  for (std::size_t i = 0; i < count && distinct_ >= 7; ++i) alloys.push_back(draw(4 + i % 4));
  return alloys;
}

bool forms_solid_solution(const Composition& alloy) {
  const double radius = alloy.mean(&ElementData::packing_radius_A);
  double mismatch_square = 0;
  double enthalpy_kJ_mol = 0;
  for (const auto& [element, share] : alloy) {
    mismatch_square += share * std::pow(element->packing_radius_A / radius - 1, 2);
    for (const auto& [other, other_share] : alloy) {
      if (element < other) {
        enthalpy_kJ_mol += 4 * share * other_share * mixing_enthalpy_kJ_mol(element, other);
      }
    }
  }
  return std::sqrt(mismatch_square) < 0.06 && enthalpy_kJ_mol > -14;
}

Composition nearest_ternary(const Composition& alloy) {
  std::vector<Component> parts(alloy.begin(), alloy.end());
  while (parts.size() > 3) {
    std::size_t kept = 0;
    std::size_t replaced = 1;
    double least = HUGE_VAL;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      for (std::size_t j = 0; j < parts.size(); ++j) {
        const double cost = parts[j].fraction * unlikeness(parts[i].element, parts[j].element);
        if (i == j || cost >= least) continue;
        least = cost;
        kept = i;
        replaced = j;
      }
    }
    parts[kept].fraction += parts[replaced].fraction;
    parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(replaced));
  }
  return Composition(parts);
}

}  // namespace glassforge::alloy
