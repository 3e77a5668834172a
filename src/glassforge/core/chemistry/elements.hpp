#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

namespace glassforge {

/// Hydrogen to curium.
inline constexpr int kElementCount = 96;

/// No field has gaps. docs/compositions.md gives the sources.
struct ElementData {
  std::string_view symbol;
  double mass_amu;
  double covalent_radius_A;
  double atomic_radius_A;    ///< Slater's, the usual weights of a radical Voronoi tessellation.
  double metallic_radius_A;  ///< With twelve neighbours.
  double packing_radius_A;   ///< Miracle's, fitted to distances in metallic glasses.
  double ionization_energy_eV;
  double electronegativity;  ///< Pauling's.
  double thermal_conductivity_W_m_K;
  double specific_heat_J_g_K;
  double density_g_cm3;
  double melting_point_K;
  double boiling_point_K;
  double molar_volume_cm3;  ///< Of the solid.
  double cohesive_energy_eV;
  double youngs_modulus_GPa;
  double shear_modulus_GPa;
  double bulk_modulus_GPa;
  double miedema_phi_V;
  double miedema_density_cbrt;
  double miedema_volume_cm3;  ///< As a metal: far below the molar volume for C, Si and P.
  double price_USD_kg;
  double group;  ///< 3 for the f block.
  double period;
  double mendeleev_number;  ///< Pettifor's chemical scale.
  double s_electrons;
  double p_electrons;
  double d_electrons;
  double f_electrons;
};

extern const std::array<ElementData, kElementCount> kElementData;

/// One byte. `element->density_g_cm3` reaches its data. Ordered by atomic number.
class Element {
 public:
  constexpr Element() = default;
  /// The atomic number must be in 1 ... kElementCount.
  constexpr explicit Element(int number) : index_(static_cast<std::uint8_t>(number - 1)) {}

  constexpr int number() const { return index_ + 1; }
  /// In 0 ... kElementCount - 1, for arrays.
  constexpr std::size_t index() const { return index_; }
  const ElementData& data() const { return kElementData[index_]; }
  const ElementData* operator->() const { return &data(); }
  std::string_view symbol() const { return data().symbol; }
  double mass_amu() const { return data().mass_amu; }

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads a defaulted comparison.
  friend constexpr auto operator<=>(Element, Element) = default;

 private:
  std::uint8_t index_ = 0;
};

/// By its exact symbol.
std::optional<Element> find_element(std::string_view symbol);

/// A symbol that a user typed, in any letter case. Refuses what is not an element.
Element parse_element(std::string_view symbol);

/// The element whose mass is within 0.1 amu; of two such, the nearer.
std::optional<Element> find_element_by_mass(double mass_amu);

/// Of the equiatomic liquid (Takeuchi and Inoue, Materials Transactions 46, 2817).
double mixing_enthalpy_kJ_mol(Element first, Element second);

}  // namespace glassforge
