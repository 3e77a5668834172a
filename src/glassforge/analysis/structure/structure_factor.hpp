#pragma once

#include <span>
#include <vector>

#include "glassforge/analysis/structure/rdf.hpp"
#include "glassforge/core/chemistry/elements.hpp"

namespace glassforge::analysis {

/// Faber-Ziman structure factors, which tend to 1.
struct StructureFactor {
  std::vector<double> q_per_A;
  /// With every atom scattering alike.
  std::vector<double> total;
  /// Missing unless every type's element is known.
  std::vector<double> xray;
  /// By type_pair_index().
  std::vector<std::vector<double>> partials;

  /// Where the total is highest.
  double main_peak_per_A() const;
};

/// The Fourier transforms of the distributions, from 0.5 to 16 per Å.
StructureFactor structure_factor(const RadialDistribution& rdf,
                                 std::span<const atoms::Species> species);

/// Of the neutral atom, in electrons, without dispersion corrections.
double xray_form_factor(Element element, double q_per_A);

}  // namespace glassforge::analysis
