#pragma once

#include <cstddef>
#include <span>

#include "glassforge/core/chemistry/composition.hpp"
#include "glassforge/learn/algebra/dense.hpp"

namespace glassforge::alloy {

/// The columns of element_traits().
namespace trait {
enum : std::size_t {
  // An alloy has the mean and the spread of these,
  radius,
  melting_point,
  cohesive_energy,
  electronegativity,
  work_function,
  electron_density,
  log_bulk_modulus,
  log_shear_modulus,
  chemical_scale,
  valence,
  kWithSpread,
  // the mean of these, which with the above tell how alike two elements are,
  boiling_point = kWithSpread,
  group,
  period,
  d_electrons,
  p_electrons,
  bonding_d_electrons,
  kOfLikeness,
  // and the mean of these.
  f_electrons = kOfLikeness,
  magnetic_moment,
  first_family,
  kWithMean = first_family + 9,
  mass = kWithMean,
  volume,
  bulk_modulus,
  shear_modulus,
  kCount,
};
}  // namespace trait

/// A row for every element, and a last one with each trait's variance among the solid elements.
learn::FloatMatrix element_traits();

/// A row and a column for every element, in kJ/mol.
learn::FloatMatrix pair_enthalpies();

inline constexpr std::size_t kPhysicalDescriptors = trait::kWithMean + trait::kWithSpread + 18;

/// Writes the unscaled descriptors, the logarithm of the ideal density first, and returns the molar
/// volume.
float describe_physically(std::span<const Component> shares, const learn::FloatMatrix& traits,
                          const learn::FloatMatrix& enthalpies, std::span<float> descriptors);

}  // namespace glassforge::alloy
