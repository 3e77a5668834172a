#include "glassforge/md/cpu/fit_library.hpp"

namespace glassforge::md::cpu {
namespace {

PairView view_of(const PairFit& fit, bool from_a) {
  const float* at_a = fit.density_at_a.data();
  const float* at_b = fit.density_at_b.empty() ? at_a : fit.density_at_b.data();
  const double inner = fit.inner_A * kPointsPerA;
  return {.form = fit.form,
          .offset = static_cast<float>(fit.cutoff_A / fit.spacing_A + 0.5),
          .inverse_spacing = static_cast<float>(1 / (fit.spacing_A * kPointsPerA)),
          .inner_squared = static_cast<float>(inner * inner),
          .pair = fit.pair.data(),
          .density_here = from_a ? at_a : at_b,
          .density_there = from_a ? at_b : at_a};
}

}  // namespace

const FitLibrary::Level& FitLibrary::fitted(int level) const {
  Level& entry = levels_.at(level);
  std::call_once(entry.once, [&] {
    entry.fit = fit_potential(potential_, level, kernels_.has_register_forms);
    for (std::size_t a = 0; a < potential_.species(); ++a) {
      for (std::size_t b = 0; b < potential_.species(); ++b) {
        entry.views.push_back(view_of(entry.fit[pair_index(a, b)], a >= b));
      }
    }
  });
  return entry;
}

}  // namespace glassforge::md::cpu
