#include "glassforge/analysis/structure/structure_factor.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "glassforge/core/table.hpp"

namespace glassforge::analysis {
namespace {

struct FormFactorFit {
  std::array<double, 5> heights, widths_A2;
  double constant;
};

// Waasmaier and Kirfel, Acta Crystallographica A51, 416 (1995).
constexpr std::array<FormFactorFit, kElementCount> kFormFactors = {{
#include "glassforge/analysis/structure/form_factors.inc"
}};

// A sharp end to the range would add ripples. Fading only its last third, where a glass has
// little order left, spares the main peak the broadening of a Lorch window.
double range_fade(double share_of_range) {
  const double faded = std::max(3 * share_of_range - 2, 0.0);
  return (1 + std::cos(std::numbers::pi * faded)) / 2;
}

// The mean of the partials, with type a weighted by its share and its scattering length.
double weighted_total(const StructureFactor& factor, std::size_t point,
                      const RadialDistribution& rdf, std::span<const double> lengths) {
  double sum = 0, weights = 0;
  for (std::size_t a = 0; a < rdf.types(); ++a) {
    for (std::size_t b = 0; b < rdf.types(); ++b) {
      const double partial = factor.partials[type_pair_index(a, b)][point];
      if (std::isnan(partial)) continue;
      const double weight = rdf.share(a) * lengths[a] * rdf.share(b) * lengths[b];
      sum += weight * partial;
      weights += weight;
    }
  }
  return sum / weights;
}

}  // namespace

double xray_form_factor(Element element, double q_per_A) {
  const FormFactorFit& fit = kFormFactors[element.index()];
  const double s = q_per_A / (4 * std::numbers::pi);
  double electrons = fit.constant;
  for (std::size_t term = 0; term < fit.heights.size(); ++term) {
    electrons += fit.heights[term] * std::exp(-fit.widths_A2[term] * s * s);
  }
  return electrons;
}

double StructureFactor::main_peak_per_A() const {
  return q_per_A[std::max_element(total.begin(), total.end()) - total.begin()];
}

StructureFactor structure_factor(const RadialDistribution& rdf,
                                 std::span<const atoms::Species> species) {
  constexpr int kPointsPerUnit = 50, kFirstPoint = 25, kLastPoint = 800;
  std::vector<std::vector<double>> excess_atoms;
  for (std::size_t b = 0; b < rdf.types(); ++b) {
    for (std::size_t a = 0; a <= b; ++a) {
      std::vector<double>& excess = excess_atoms.emplace_back(rdf.partial(a, b));
      for (std::size_t bin = 0; bin < rdf.bins(); ++bin) {
        excess[bin] = (excess[bin] - 1) * rdf.atoms_per_A3() * rdf.shell_volume_A3(bin) *
                      range_fade(rdf.radius_A(bin) / rdf.range_A());
      }
    }
  }

  StructureFactor factor{.partials = std::vector<std::vector<double>>(excess_atoms.size())};
  const std::vector<double> alike(rdf.types(), 1);
  std::vector<double> sinc(rdf.bins()), electrons(rdf.types());
  for (int point = kFirstPoint; point <= kLastPoint; ++point) {
    const double q = 1.0 * point / kPointsPerUnit;
    for (std::size_t bin = 0; bin < rdf.bins(); ++bin) {
      sinc[bin] = std::sin(q * rdf.radius_A(bin)) / (q * rdf.radius_A(bin));
    }
    for (std::size_t pair = 0; pair < excess_atoms.size(); ++pair) {
      factor.partials[pair].push_back(
          std::inner_product(sinc.begin(), sinc.end(), excess_atoms[pair].begin(), 1.0));
    }
    for (std::size_t type = 0; type < rdf.types(); ++type) {
      const auto element = find_element(species[type].symbol);
      electrons[type] = element ? xray_form_factor(*element, q) : kMissing;
    }
    factor.total.push_back(weighted_total(factor, factor.q_per_A.size(), rdf, alike));
    factor.xray.push_back(weighted_total(factor, factor.q_per_A.size(), rdf, electrons));
    factor.q_per_A.push_back(q);
  }
  return factor;
}

}  // namespace glassforge::analysis
