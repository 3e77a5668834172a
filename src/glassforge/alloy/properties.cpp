#include "glassforge/alloy/properties.hpp"

#include "glassforge/core/text.hpp"

namespace glassforge::alloy {

const PropertyInfo& info(Property property) {
  static constexpr std::array<PropertyInfo, kPropertyCount> kInfo = {{
      {"youngs_modulus_GPa", "E", "Young's modulus", "GPa", 5, 700},
      {"yield_strength_GPa", "yield", "Yield strength", "GPa", 0.02, 12},
      {"shear_modulus_GPa", "G", "Shear modulus", "GPa", 2, 300},
      {"bulk_modulus_GPa", "K", "Bulk modulus", "GPa", 5, 500},
      {"hardness_HV", "hardness", "Hardness", "HV", 30, 3500},
      {"density_g_cm3", "density", "Density", "g/cm³", 0.5, 23},
      {"Tg_K", "Tg", "Glass transition temperature", "K", 250, 1500},
      {"Tx_K", "Tx", "Crystallisation temperature", "K", 250, 1600},
      {"Tl_K", "Tl", "Liquidus temperature", "K", 250, 4000},
      {"Dmax_mm", "Dmax", "Critical casting diameter", "mm", 0.005, 200},
  }};
  return kInfo[index(property)];
}

std::optional<Property> find_property(std::string_view name) {
  const std::string wanted = lowercase(trim(name));
  for (const Property property : kProperties) {
    const PropertyInfo& known = info(property);
    if (wanted == lowercase(known.column) || wanted == lowercase(known.short_name)) return property;
  }
  return {};
}

std::string_view name(GlassClass glass) {
  static constexpr std::array<std::string_view, 5> kNames = {"crystal", "not_bulk", "amorphous",
                                                             "ribbon", "bulk"};
  return kNames[static_cast<std::size_t>(glass)];
}

}  // namespace glassforge::alloy
