#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace glassforge {

/// Vickers hardness counts as a stress: 1 HV is 1 kgf/mm².
enum class Quantity {
  stress,
  temperature,
  length,
  area,
  force,
  density,
  ratio,
  time,
  energy_density
};

struct Unit {
  std::string_view symbol;
  Quantity quantity = Quantity::ratio;
  /// value * scale + offset is in GPa, K, mm, mm², N, g/cm³, a plain fraction, s or GJ/m³.
  double scale = 1;
  double offset = 0;

  double to_base(double value) const { return value * scale + offset; }
};

/// By any common spelling, in any letter case and with or without brackets: "N/mm²", "(°C)",
/// "g_cm3".
std::optional<Unit> find_unit(std::string_view text);

/// The unit must exist.
Unit unit_named(std::string_view symbol);

/// "GPa, MPa, ...", for a message.
std::string list_units(Quantity quantity);

double convert(double value, const Unit& from, const Unit& to);

/// The commonest unit in which `value` would lie between `low` and `high`, which are in `wanted`.
/// For a message about an implausible value.
std::optional<Unit> likely_unit(double value, const Unit& wanted, double low, double high);

/// A column's title taken apart: `E (MPa)`, `Tg [°C]`, `Tg_K`, `Tg/K`, `E, GPa`, `E in GPa`.
struct Heading {
  std::string text;
  std::string name;
  /// Empty if none is given. What stands in brackets may be no unit that we know.
  std::string unit;
};

Heading parse_heading(std::string_view text);

/// A name reduced for comparison: "Young's modulus" and "YOUNGS_MODULUS" give "youngsmodulus".
std::string name_key(std::string_view name);

}  // namespace glassforge
