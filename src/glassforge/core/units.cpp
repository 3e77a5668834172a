#include "glassforge/core/units.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <vector>

#include "glassforge/core/constants.hpp"
#include "glassforge/core/error.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge {
namespace {

struct SpelledUnit {
  Unit unit;
  std::string_view other_spellings;
};

constexpr std::size_t kLongestHeading = 200;
constexpr double kStandardGravity_m_s2 = 9.80665;
constexpr double kPoundForce_N = 4.4482216152605;
constexpr double kInch_mm = 25.4;
constexpr double kPsi_GPa = kPoundForce_N / (kInch_mm * kInch_mm) * 1e-3;

// Within a quantity, the commonest come first.
constexpr SpelledUnit kUnits[] = {
    {{"GPa", Quantity::stress, 1}, "kn/mm2 gn/m2"},
    {{"MPa", Quantity::stress, 1e-3}, "n/mm2 nmm-2 mn/m2"},
    {{"HV", Quantity::stress, kStandardGravity_m_s2 * 1e-3}, "vhn kgf/mm2 kg/mm2"},
    {{"Pa", Quantity::stress, 1e-9}, "n/m2"},
    {{"kPa", Quantity::stress, 1e-6}, ""},
    {{"bar", Quantity::stress, 1e-4}, "bars"},
    {{"kbar", Quantity::stress, 0.1}, ""},
    {{"atm", Quantity::stress, 1.01325e-4}, ""},
    {{"ksi", Quantity::stress, 1e3 * kPsi_GPa}, ""},
    {{"psi", Quantity::stress, kPsi_GPa}, "lbf/in2"},
    {{"eV/A3", Quantity::stress, kGPa_per_eV_A3}, ""},
    {{"K", Quantity::temperature, 1}, "kelvin"},
    {{"°C", Quantity::temperature, 1, kZeroCelsius_K}, "degc oc celsius ℃"},
    {{"°F", Quantity::temperature, 5.0 / 9, kZeroCelsius_K - 160.0 / 9}, "degf fahrenheit"},
    {{"mm", Quantity::length, 1}, ""},
    {{"um", Quantity::length, 1e-3}, "micron microns"},
    {{"cm", Quantity::length, 10}, ""},
    {{"m", Quantity::length, 1e3}, ""},
    {{"nm", Quantity::length, 1e-6}, ""},
    {{"in", Quantity::length, kInch_mm}, "inch"},
    {{"mm2", Quantity::area, 1}, ""},
    {{"um2", Quantity::area, 1e-6}, ""},
    {{"cm2", Quantity::area, 100}, ""},
    {{"m2", Quantity::area, 1e6}, ""},
    {{"in2", Quantity::area, kInch_mm* kInch_mm}, ""},
    {{"N", Quantity::force, 1}, "newton"},
    {{"kN", Quantity::force, 1e3}, ""},
    {{"mN", Quantity::force, 1e-3}, ""},
    {{"uN", Quantity::force, 1e-6}, ""},
    {{"daN", Quantity::force, 10}, ""},
    {{"kgf", Quantity::force, kStandardGravity_m_s2}, ""},
    {{"lbf", Quantity::force, kPoundForce_N}, "lb lbs"},
    {{"kip", Quantity::force, 1e3 * kPoundForce_N}, ""},
    {{"g/cm3", Quantity::density, 1}, "gcm-3 g/cc g/ml kg/dm3"},
    {{"kg/m3", Quantity::density, 1e-3}, "kgm-3"},
    {{"fraction", Quantity::ratio, 1}, "mm/mm m/m in/in - 1"},
    {{"%", Quantity::ratio, 0.01}, "percent pct"},
    {{"microstrain", Quantity::ratio, 1e-6}, "um/m ue uε ustrain"},
    {{"mm/m", Quantity::ratio, 1e-3}, "‰"},
    {{"s", Quantity::time, 1}, "sec"},
    {{"ms", Quantity::time, 1e-3}, ""},
    {{"ps", Quantity::time, 1e-12}, ""},
    {{"GJ/m3", Quantity::energy_density, 1}, ""},
    {{"MJ/m3", Quantity::energy_density, 1e-3}, ""},
};

// The signs µ, ², ³ and ° end in the same byte in UTF-8 and in 8-bit files.
std::string unit_key(std::string_view text) {
  constexpr std::string_view kIgnored = " ()[]{}^./_*\xC2\xCE\xB0\xBA\xB7";
  std::string key;
  for (const char c : lowercase(text)) {
    if (c == '\xB5' || c == '\xBC') {
      key += 'u';
    } else if (c == '\xB2' || c == '\xB3') {
      key += c == '\xB2' ? '2' : '3';
    } else if (kIgnored.find(c) == std::string_view::npos) {
      key += c;
    }
  }
  return key;
}

// The slash and letter case count only where they tell things apart: m/m from mm, mN from MN and
// Mn.
std::string distinct_unit_key(std::string_view text) {
  const std::string key = unit_key(text);
  if (key == "mn" && text.find("mN") == std::string_view::npos) return "";
  const bool strain = key == "mm" && text.find('/') != std::string_view::npos;
  return strain ? "m/m" : key;
}

std::string with_plain_brackets(std::string_view text) {
  std::string plain(text);
  for (const auto& [wide, narrow] : {std::pair{"（", "("}, {"）", ")"}, {"［", "["}, {"］", "]"}}) {
    for (std::size_t at = 0; (at = plain.find(wide, at)) != std::string::npos;) {
      plain.replace(at, std::string_view(wide).size(), narrow);
    }
  }
  return plain;
}

std::string without_joint(std::string_view name) {
  if (name.ends_with(" in")) name.remove_suffix(3);
  return std::string(name.substr(0, name.find_last_not_of(" _,/") + 1));
}

}  // namespace

std::optional<Unit> find_unit(std::string_view text) {
  static const auto by_key = [] {
    std::map<std::string, Unit> units;
    for (const auto& [unit, others] : kUnits) {
      units.emplace(distinct_unit_key(unit.symbol), unit);
      for (const auto spelling : split_words(others))
        units.emplace(distinct_unit_key(spelling), unit);
    }
    return units;
  }();
  const auto found = by_key.find(distinct_unit_key(text));
  if (found == by_key.end()) return {};
  return found->second;
}

Unit unit_named(std::string_view symbol) {
  const auto unit = find_unit(symbol);
  if (!unit) fail("there is no unit {}", symbol);
  return *unit;
}

std::string list_units(Quantity quantity) {
  std::vector<std::string> symbols;
  for (const auto& [unit, others] : kUnits) {
    if (unit.quantity == quantity) symbols.emplace_back(unit.symbol);
  }
  return join(symbols);
}

double convert(double value, const Unit& from, const Unit& to) {
  if (from.symbol == to.symbol) return value;
  return (from.to_base(value) - to.offset) / to.scale;
}

std::optional<Unit> likely_unit(double value, const Unit& wanted, double low, double high) {
  for (const auto& [unit, others] : kUnits) {
    if (unit.quantity != wanted.quantity) continue;
    const double converted = convert(value, unit, wanted);
    if (converted >= low && converted <= high) return unit;
  }
  return {};
}

Heading parse_heading(std::string_view text) {
  const std::string plain = with_plain_brackets(trim(text));
  const std::string_view title = plain;
  Heading heading{.text = plain, .name = plain};
  if (title.size() > kLongestHeading) return heading;
  if (title.ends_with(')') || title.ends_with(']')) {
    const std::size_t open = title.rfind(title.back() == ')' ? '(' : '[');
    if (open == std::string_view::npos || open == 0) return heading;
    heading.name = without_joint(title.substr(0, open));
    heading.unit = trim(title.substr(open + 1, title.size() - open - 2));
    return heading;
  }
  for (std::size_t joint = 1; joint + 1 < title.size(); ++joint) {
    if (std::string_view(" _,/").find(title[joint]) == std::string_view::npos) continue;
    const std::string_view rest = trim(title.substr(joint + 1));
    // Without brackets, the ends of "strain_1" and "T_m" belong to the name.
    const bool part_of_name =
        rest.size() == 1 && rest != "%" && std::isupper(static_cast<unsigned char>(rest[0])) == 0;
    if (part_of_name || !find_unit(rest)) continue;
    heading.name = without_joint(title.substr(0, joint));
    heading.unit = rest;
    break;
  }
  return heading;
}

std::string name_key(std::string_view name) {
  std::string key = lowercase(name);
  for (std::size_t at = 0; (at = key.find("’", at)) != std::string::npos;) key.erase(at, 3);
  std::erase_if(key, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
  return key;
}

}  // namespace glassforge
