#include "glassforge/core/chemistry/elements.hpp"

#include "glassforge/core/chemistry/composition.hpp"
#include "support/files.hpp"

namespace glassforge {
namespace {

TEST(Elements, AreFoundBySymbolAndMass) {
  for (int number = 1; number <= kElementCount; ++number) {
    EXPECT_EQ(find_element(Element(number).symbol())->number(), number);
  }
  EXPECT_EQ(parse_element(" zr").number(), 40);
  EXPECT_FALSE(find_element("ZR"));
  EXPECT_REFUSED(parse_element("Mm"), "'Mm' is not an element");
  EXPECT_EQ(find_element_by_mass(58.93)->symbol(), "Co");
  EXPECT_EQ(find_element_by_mass(58.71)->symbol(), "Ni");
  EXPECT_FALSE(find_element_by_mass(100));
}

TEST(Elements, MixingEnthalpiesAreThePublishedOnes) {
  const auto enthalpy = [](const char* a, const char* b) {
    return mixing_enthalpy_kJ_mol(parse_element(a), parse_element(b));
  };
  EXPECT_EQ(enthalpy("Cu", "Zr"), -23);
  EXPECT_EQ(enthalpy("Zr", "Ni"), -49);
  EXPECT_EQ(enthalpy("Al", "Zr"), -44);
  EXPECT_EQ(enthalpy("Fe", "B"), -26);
  EXPECT_EQ(enthalpy("Cu", "Fe"), 13);
  EXPECT_EQ(enthalpy("Fe", "Fe"), 0);
}

/// Columns from different packages must describe the same solid, in the units of their names.
TEST(Elements, PropertiesOfMetalsAgreeWithEachOther) {
  for (const char* symbol :
       {"Be", "Mg", "Al", "Ti", "Fe", "Cu", "Zr", "Mo", "La", "Hf", "W", "Au"}) {
    const ElementData& metal = parse_element(symbol).data();
    SCOPED_TRACE(symbol);
    EXPECT_NEAR(metal.mass_amu / metal.molar_volume_cm3 / metal.density_g_cm3, 1, 0.02);
    const double shear = metal.shear_modulus_GPa;
    const double bulk = metal.bulk_modulus_GPa;
    EXPECT_NEAR(9 * bulk * shear / (3 * bulk + shear) / metal.youngs_modulus_GPa, 1, 0.1);
    const double packed_cm3 = 0.6022 * std::sqrt(32) * std::pow(metal.metallic_radius_A, 3);
    EXPECT_NEAR(packed_cm3 / metal.molar_volume_cm3, 1, 0.06);
    // Dulong and Petit's 3R, which beryllium reaches only when hot.
    EXPECT_NEAR(metal.specific_heat_J_g_K * metal.mass_amu, 24.9, metal.mass_amu < 10 ? 9 : 2.5);
    EXPECT_LT(metal.melting_point_K, metal.boiling_point_K);
  }
}

TEST(Composition, HoldsAnyNumberOfElements) {
  std::vector<Component> amounts;
  for (int number = 21; number <= 40; ++number) amounts.push_back({Element(number), 1.0 * number});
  const Composition many(amounts);
  EXPECT_EQ(many.size(), 20);
  EXPECT_EQ(many.base().symbol(), "Zr");
  EXPECT_NEAR(many.fraction(Element(21)), 21.0 / 610, 1e-12);
  EXPECT_REFUSED((Composition{{Element(26), -1}}), "amount of Fe");
}

TEST(Composition, DistanceIsTheShareToReplace) {
  EXPECT_NEAR(distance(parse_formula("Cu50Zr50"), parse_formula("Cu46Zr46Al8")), 0.08, 1e-9);
  EXPECT_EQ(parse_formula("Zr55Cu30Al10Ni5").system(), "Al-Cu-Ni-Zr");
}

}  // namespace
}  // namespace glassforge
