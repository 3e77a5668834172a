#include "glassforge/md/cpu/fit_library.hpp"

namespace glassforge::md::cpu {
namespace {

PairView view_of(const PairFit& fit, bool from_a) {
  const float* at_a = fit.density_at_a.data();
  const float* at_b = fit.density_at_b.empty() ? at_a : fit.density_at_b.data();
  const auto t_at = [&](double r) { return (fit.outer_A - r) / fit.spacing_A + 0.5; };
  return {.form = fit.form,
          .offset = static_cast<float>(t_at(0)),
          .inverse_spacing = static_cast<float>(1 / (fit.spacing_A * kPointsPerA)),
          .cutoff_t = static_cast<float>(t_at(fit.cutoff_A)),
          .inner_t = static_cast<float>(t_at(fit.inner_A)),
          .pair = fit.pair.data(),
          .density_here = from_a ? at_a : at_b,
          .density_there = from_a ? at_b : at_a};
}

}  // namespace

FitLibrary::FitLibrary(Potential potential) : potential_(std::move(potential)) {
  for (const Spline& table : potential_.embedding_tables) {
    std::vector<float>& slopes = embedding_slopes_.emplace_back();
    for (const Spline::Piece& c : table.pieces()) {
      for (const double term : {c[1], 2 * c[2], 3 * c[3], 0.0}) {
        slopes.push_back(static_cast<float>(term / table.step()));
      }
    }
  }
}

EmbeddingView FitLibrary::embedding(std::size_t type) const {
  const Spline& table = potential_.embedding_tables[type];
  return {embedding_slopes_[type].data(), static_cast<float>(1 / table.step()),
          static_cast<std::int32_t>(table.pieces().size() - 1)};
}

const FitLibrary::Level& FitLibrary::fitted(int level) const {
  Level& entry = levels_.at(level);
  std::call_once(entry.once, [&] {
    entry.fit = fit_potential(potential_, level, kernels_.register_forms);
    for (std::size_t a = 0; a < potential_.species(); ++a) {
      for (std::size_t b = 0; b < potential_.species(); ++b) {
        entry.views.push_back(view_of(entry.fit[pair_index(a, b)], a >= b));
      }
    }
  });
  return entry;
}

}  // namespace glassforge::md::cpu
