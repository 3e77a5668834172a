#include "glassforge/alloy/ensemble/physical_descriptors.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <string_view>

#include "glassforge/core/text.hpp"

namespace glassforge::alloy {
namespace {

// Elements that play one part in glass formers.
constexpr std::array<std::string_view, trait::kWithMean - trait::first_family> kFamilies = {
    "H B C N O F",
    "Si P S Ge As Se Sb Te",
    "Al Zn Ga Cd In Sn Hg Tl Pb Bi",
    "Li Na Mg K Ca Rb Sr Cs Ba Eu Yb Ra",
    "Sc Y La Ce Pr Nd Pm Sm Gd Tb Dy Ho Er Tm Lu Ac Th Pa U Np Pu Am Cm",
    "Ti Zr Hf",
    "V Nb Ta Cr Mo W Tc Re",
    "Mn Fe Co Ni Ru Rh Os Ir",
    "Cu Ag Au Pd Pt"};

// Of the ferromagnetic transition metals, in Bohr magnetons an atom.
double moment_of(std::string_view symbol) {
  if (symbol == "Fe") return 2.2;
  if (symbol == "Co") return 1.7;
  return symbol == "Ni" ? 0.6 : 0;
}

void fill_traits(const ElementData& element, std::span<float> row) {
  // A gas has no moduli of its own, and dissolved in a metal it is not soft.
  const double bulk = std::max(element.bulk_modulus_GPa, 10.0);
  const double shear = std::max(element.shear_modulus_GPa, 4.0);
  row[trait::radius] = element.packing_radius_A;
  row[trait::melting_point] = element.melting_point_K;
  row[trait::cohesive_energy] = element.cohesive_energy_eV;
  row[trait::electronegativity] = element.electronegativity;
  row[trait::work_function] = element.miedema_phi_V;
  row[trait::electron_density] = element.miedema_density_cbrt;
  row[trait::log_bulk_modulus] = std::log(bulk);
  row[trait::log_shear_modulus] = std::log(shear);
  row[trait::chemical_scale] = element.mendeleev_number;
  row[trait::valence] = element.s_electrons + element.p_electrons + element.d_electrons;
  row[trait::boiling_point] = element.boiling_point_K;
  row[trait::group] = element.group;
  row[trait::period] = element.period;
  row[trait::d_electrons] = element.d_electrons;
  row[trait::p_electrons] = element.p_electrons;
  row[trait::bonding_d_electrons] = std::min(element.d_electrons, 10 - element.d_electrons);
  row[trait::f_electrons] = element.f_electrons;
  row[trait::magnetic_moment] = moment_of(element.symbol);
  row[trait::mass] = element.mass_amu;
  // Among metals, a non-metal takes far less room than in its own open structure.
  const bool open = element.group >= 14 || element.symbol == "H";
  row[trait::volume] = open ? element.miedema_volume_cm3 : element.molar_volume_cm3;
  row[trait::bulk_modulus] = bulk;
  row[trait::shear_modulus] = shear;
}

// Sums over the pairs of elements.
struct PairSums {
  float enthalpy = 0;
  float enthalpy_square = 0;
  float repulsion = 0;
  float contact_enthalpy = 0;  // By shares of the atoms' surface, as Miedema weighs them.
  float contraction = 0;       // Miedema's volume change from charge transfer.
  float liquidus = 0;
};

// The temperature at which an element would freeze out of a regular solution, with Richards'
// entropy of fusion. Only part of the enthalpy counts, since compounds keep the rest.
float freezing_point(float melting_point, float share, float partial_enthalpy_kJ_mol) {
  constexpr float kFusionEntropy = 9.5F;
  constexpr float kGasConstant = 8.314F;
  const float lowered = melting_point + 300 * partial_enthalpy_kJ_mol / kFusionEntropy;
  return std::clamp(lowered, melting_point / 10, melting_point) /
         (1 - std::log(share + 1e-9F) * kGasConstant / kFusionEntropy);
}

PairSums sum_pairs(std::span<const Component> shares, const learn::FloatMatrix& traits,
                   const learn::FloatMatrix& enthalpies) {
  PairSums sums;
  std::array<float, kElementCount> partial;
  float surface = 0;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const float* own = traits.row(shares[i].element.index()).data();
    const auto own_area = own[trait::radius] * own[trait::radius];
    surface += static_cast<float>(shares[i].fraction) * own_area;
    partial[i] = 0;
    for (const Component& second : shares) {
      const float* other = traits.row(second.element.index()).data();
      const float enthalpy = enthalpies(shares[i].element.index(), second.element.index());
      const auto weight = static_cast<float>(shares[i].fraction * second.fraction);
      partial[i] += 4 * static_cast<float>(second.fraction) * enthalpy;
      sums.enthalpy += 2 * weight * enthalpy;
      sums.enthalpy_square += weight * enthalpy * enthalpy;
      sums.repulsion += weight * std::max(enthalpy, 0.0F);
      sums.contact_enthalpy +=
          weight * enthalpy * own_area * other[trait::radius] * other[trait::radius];
      const float density = own[trait::electron_density];
      sums.contraction += weight * (own[trait::work_function] - other[trait::work_function]) /
                          (density * density * density);
    }
  }
  sums.contact_enthalpy /= surface * surface;

  // A soft maximum: the first element to freeze sets the liquidus.
  float weights = 0;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const auto share = static_cast<float>(shares[i].fraction);
    const float point = freezing_point(traits(shares[i].element.index(), trait::melting_point),
                                       share, partial[i] - sums.enthalpy);
    const float weight = share * share / (share + 0.1F) * std::exp(point / 400);
    weights += weight;
    sums.liquidus += weight * point;
  }
  sums.liquidus /= weights;
  return sums;
}

}  // namespace

learn::FloatMatrix element_traits() {
  learn::FloatMatrix traits(kElementCount + 1, trait::kCount);
  for (std::size_t i = 0; i < kElementCount; ++i) fill_traits(kElementData[i], traits.row(i));
  for (std::size_t family = 0; family < kFamilies.size(); ++family) {
    for (const std::string_view symbol : split_words(kFamilies[family])) {
      traits(parse_element(symbol).index(), trait::first_family + family) = 1;
    }
  }
  for (std::size_t column = 0; column < trait::kCount; ++column) {
    double count = 0;
    double sum = 0;
    double squares = 0;
    for (std::size_t i = 0; i < kElementCount; ++i) {
      if (traits(i, trait::melting_point) < 400) continue;
      ++count;
      sum += traits(i, column);
      squares += traits(i, column) * traits(i, column);
    }
    traits(kElementCount, column) = squares / count - sum * sum / (count * count);
  }
  return traits;
}

learn::FloatMatrix pair_enthalpies() {
  learn::FloatMatrix result(kElementCount, kElementCount);
  for (int i = 0; i < kElementCount; ++i) {
    for (int j = 0; j < kElementCount; ++j) {
      result(i, j) = i == j ? 0 : mixing_enthalpy_kJ_mol(Element(i + 1), Element(j + 1));
    }
  }
  return result;
}

float describe_physically(std::span<const Component> shares, const learn::FloatMatrix& traits,
                          const learn::FloatMatrix& enthalpies, std::span<float> descriptors) {
  std::array<float, trait::kCount> mean{};
  for (const Component& part : shares) {
    learn::add_scaled(mean, traits.row(part.element.index()), static_cast<float>(part.fraction));
  }
  std::array<float, trait::kWithSpread> variance{};
  float size_skew = 0;
  // The rules of mixtures of Voigt and of Reuss, for the bulk and the shear modulus.
  std::array<float, 4> moduli{};
  for (const Component& part : shares) {
    const float* own = traits.row(part.element.index()).data();
    const auto share = static_cast<float>(part.fraction);
    for (std::size_t j = 0; j < variance.size(); ++j) {
      variance[j] += share * (own[j] - mean[j]) * (own[j] - mean[j]);
    }
    const float size = own[trait::radius] / mean[trait::radius] - 1;
    size_skew += share * size * size * size;
    const float volume_share = share * own[trait::volume] / mean[trait::volume];
    moduli[0] += volume_share * own[trait::bulk_modulus];
    moduli[1] += volume_share * own[trait::shear_modulus];
    moduli[2] += volume_share / own[trait::bulk_modulus];
    moduli[3] += volume_share / own[trait::shear_modulus];
  }
  const PairSums pairs = sum_pairs(shares, traits, enthalpies);
  const float mismatch_square =
      variance[trait::radius] / (mean[trait::radius] * mean[trait::radius]) + 4e-4F;
  constexpr float kKJPerMolPerEV = 96.5F;

  float* next = descriptors.data();
  for (const float positive :
       {mean[trait::mass] / mean[trait::volume], mean[trait::volume], mean[trait::melting_point],
        mean[trait::cohesive_energy] / mean[trait::volume], moduli[0], moduli[1], moduli[2],
        moduli[3], pairs.liquidus,
        std::max(mean[trait::cohesive_energy] * kKJPerMolPerEV - pairs.enthalpy, 10.0F)}) {
    *next++ = std::log(positive);
  }
  // The constants under the roots bound their slopes at zero.
  for (const float value :
       {pairs.enthalpy, pairs.enthalpy / (mean[trait::melting_point] + 100), pairs.contact_enthalpy,
        pairs.contraction, std::sqrt(pairs.enthalpy_square + 16), std::sqrt(pairs.repulsion + 0.5F),
        std::sqrt(mismatch_square), size_skew / (mismatch_square + 0.02F)}) {
    *next++ = value;
  }
  next = std::copy_n(mean.data(), trait::kWithMean, next);
  for (std::size_t j = 0; j < variance.size(); ++j) {
    *next++ = std::sqrt(variance[j] + 0.03F * traits(kElementCount, j));
  }
  assert(next == descriptors.data() + kPhysicalDescriptors);
  return mean[trait::volume];
}

}  // namespace glassforge::alloy
