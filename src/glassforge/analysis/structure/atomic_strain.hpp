#pragma once

#include <vector>

#include "glassforge/atoms/frame.hpp"
#include "glassforge/core/context.hpp"

namespace glassforge::analysis {

/// Values are missing for an atom whose neighbours are too few to span space.
struct AtomicStrain {
  double cutoff_A = 0;
  /// The von Mises invariant of each atom's Green-Lagrange strain.
  std::vector<double> shear_strain;
  /// The sum over each atom's neighbours of the squared non-affine displacement (Falk and Langer).
  std::vector<double> d2min_A2;
  double mean_shear_strain = 0;
  double mean_d2min_A2 = 0;
  /// The standard deviation of shear strain over atoms, which grows as a shear band forms.
  double localisation = 0;
};

/// Fits a deformation to each atom's neighbours in the reference; first_shell_cutoff() gives a
/// good cutoff. The frames must hold the same ids.
AtomicStrain atomic_strain(const atoms::Frame& reference, const atoms::Frame& current,
                           double cutoff_A, const Context& context = {});

}  // namespace glassforge::analysis
