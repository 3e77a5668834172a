#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace glassforge::alloy {

/// What is measured. Values are always in the unit of the property's column.
enum class Property : std::size_t { E, yield, G, K, hardness, density, Tg, Tx, Tl, Dmax };

inline constexpr std::size_t kPropertyCount = 10;

inline constexpr std::array<Property, kPropertyCount> kProperties = {
    Property::E,       Property::yield, Property::G,  Property::K,  Property::hardness,
    Property::density, Property::Tg,    Property::Tx, Property::Tl, Property::Dmax};

struct PropertyInfo {
  std::string_view column;      ///< "youngs_modulus_GPa".
  std::string_view short_name;  ///< "E".
  std::string_view label;       ///< "Young's modulus".
  std::string_view unit;        ///< "GPa".
  /// No alloy lies outside these; a value that does is a slip of the pen or of the unit.
  double lowest;
  double highest;
};

constexpr std::size_t index(Property property) { return static_cast<std::size_t>(property); }

const PropertyInfo& info(Property property);

/// By column or short name, in any letter case.
std::optional<Property> find_property(std::string_view name);

/// A glass at least this thick is a bulk one.
inline constexpr double kBulk_mm = 1;

/// The thickest glass that an alloy is known to form.
enum class GlassClass {
  crystal,    ///< Not even as a melt-spun ribbon.
  not_bulk,   ///< Crystalline as cast, and untried as a ribbon: says nothing about p_glass.
  amorphous,  ///< A glass of unknown thickness: says nothing about casting in bulk.
  ribbon,
  bulk,
};

std::string_view name(GlassClass glass);

}  // namespace glassforge::alloy
