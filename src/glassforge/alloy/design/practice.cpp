#include "glassforge/alloy/design/practice.hpp"

#include <algorithm>

namespace glassforge::alloy::design {
namespace {

constexpr int kLastStableNumber = 83;

// Each limit passes 98% or more of the published bulk glasses.
constexpr double kMostMeanMeltingOverBoiling = 1.0;
constexpr double kMostHighestMeltingOverBoiling = 1.6;
constexpr double kMostRepulsion_kJ_mol = 2.5;
constexpr double kMostCarbon = 0.18;
constexpr double kMostPhosphorusAndSulphur = 0.27;
constexpr double kMostMetalloids = 0.38;

bool is_one_of(Element element, std::initializer_list<std::string_view> symbols) {
  return std::find(symbols.begin(), symbols.end(), element.symbol()) != symbols.end();
}

}  // namespace

bool is_hazardous(Element element) {
  const bool radioactive = element.number() > kLastStableNumber || is_one_of(element, {"Tc", "Pm"});
  const bool gas_or_halogen = element->group >= 17 || is_one_of(element, {"H", "N", "O"});
  const bool toxic = is_one_of(element, {"As", "Se", "Cd", "Os", "Hg", "Tl", "Pb"});
  return radioactive || gas_or_halogen || toxic || is_one_of(element, {"Na", "K", "Rb", "Cs"});
}

double melting_trouble(const Composition& alloy) {
  constexpr Element kBoron(5), kCarbon(6), kSilicon(14), kPhosphorus(15), kSulphur(16);
  double lowest_boiling_K = 1e4;
  double highest_melting_K = 0;
  double repulsion_kJ_mol = 0;
  for (const Component* part = alloy.begin(); part != alloy.end(); ++part) {
    const Element element = part->element;
    // These four go in as compounds: phosphides, sulphides, borides and carbides.
    if (element != kPhosphorus && element != kSulphur) {
      lowest_boiling_K = std::min(lowest_boiling_K, element->boiling_point_K);
    }
    if (element != kBoron && element != kCarbon) {
      highest_melting_K = std::max(highest_melting_K, element->melting_point_K);
    }
    for (const Component* other = alloy.begin(); other != part; ++other) {
      repulsion_kJ_mol += 4 * part->fraction * other->fraction *
                          std::max(0.0, mixing_enthalpy_kJ_mol(element, other->element));
    }
  }
  const auto excess = [](double value, double limit) {
    return std::max(0.0, value / limit - 1 - 1e-9);
  };
  const double mean_melting_K = alloy.mean(&ElementData::melting_point_K);
  // Past these shares, graphite and compounds stay solid in the melt, or phosphorus fumes off.
  const double volatiles = alloy.fraction(kPhosphorus) + alloy.fraction(kSulphur);
  const double carbon = alloy.fraction(kCarbon);
  const double metalloids = alloy.fraction(kBoron) + carbon + alloy.fraction(kSilicon) + volatiles;
  return excess(carbon, kMostCarbon) + excess(volatiles, kMostPhosphorusAndSulphur) +
         excess(metalloids, kMostMetalloids) +
         excess(mean_melting_K / lowest_boiling_K, kMostMeanMeltingOverBoiling) +
         excess(highest_melting_K / lowest_boiling_K, kMostHighestMeltingOverBoiling) +
         excess(repulsion_kJ_mol, kMostRepulsion_kJ_mol);
}

}  // namespace glassforge::alloy::design
