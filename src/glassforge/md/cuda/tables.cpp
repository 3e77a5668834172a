#include "glassforge/md/cuda/tables.hpp"

#include "glassforge/md/potentials/pair_fit.hpp"

namespace glassforge::md::cuda {
namespace {

void append_cubics(std::vector<Cubic>& cubics, const std::vector<float>& table) {
  for (std::size_t at = 0; at < table.size(); at += 4) {
    cubics.push_back({table[at], table[at + 1], table[at + 2], table[at + 3]});
  }
}

struct HostCurves {
  std::vector<Cubic> cubics;
  /// Without the pointer.
  Curves curves;
};

HostCurves arrange_curves(const Potential& potential, const PotentialFit& fits, bool mark_wall) {
  const std::size_t hosts = potential.density_depends_on_host ? potential.species() : 1;
  std::vector<Cubic> cubics;
  for (std::size_t source = 0; source < potential.species(); ++source) {
    for (std::size_t host = 0; host < hosts; ++host) {
      const PairFit& fit = fits[pair_index(source, host)];
      const bool at_a = host >= source || fit.density_at_b.empty();
      append_cubics(cubics, at_a ? fit.density_at_a : fit.density_at_b);
    }
  }
  const std::size_t density_cubics = cubics.size();
  for (const PairFit& fit : fits) {
    const std::size_t first = cubics.size();
    append_cubics(cubics, fit.pair);
    const std::size_t last_sound = first + std::lround((fit.outer_A - fit.inner_A) / fit.spacing_A);
    for (std::size_t row = last_sound + 1; mark_wall && row < cubics.size(); ++row)
      cubics[row].c0 = NAN;
  }
  const PairFit& grid = fits.front();
  const Curves curves{.cubics_per_curve = static_cast<std::uint32_t>(grid.pair.size() / 4),
                      .density_cubics = static_cast<std::uint32_t>(density_cubics),
                      .all_cubics = static_cast<std::uint32_t>(cubics.size()),
                      .offset = static_cast<float>(grid.outer_A / grid.spacing_A + 0.5),
                      .inverse_spacing = static_cast<float>(1 / grid.spacing_A)};
  return {std::move(cubics), curves};
}

}  // namespace

Tables upload_tables(const Potential& potential, CardMemory& memory) {
  const std::size_t species = potential.species();
  if (species > kMostSpecies) {
    refuse("--device cuda takes up to {} atom types, not {}; use --device cpu", kMostSpecies,
           species);
  }
  const GridFits fits = fit_on_one_grid(potential);
  const HostCurves small = arrange_curves(potential, fits.small, true);
  const HostCurves exact = arrange_curves(potential, fits.exact, false);
  const double cutoff_A = fits.exact.front().cutoff_A;
  const bool by_host = potential.density_depends_on_host;
  Tables tables{.small = small.curves,
                .exact = exact.curves,
                .weakest_force_eV_per_A = kSmallGridError_eV_per_A / 1e-3,
                .curves_per_source = by_host ? static_cast<std::uint32_t>(species) : 1,
                .curves_per_host = by_host ? 1U : 0U,
                .cutoff_squared = static_cast<float>(cutoff_A * cutoff_A),
                .cutoff_A = cutoff_A,
                .species = static_cast<std::uint32_t>(species)};
  std::vector<Spline::Piece*> pieces(species);
  memory.want(tables.small.cubics, small.cubics.size());
  memory.want(tables.exact.cubics, exact.cubics.size());
  memory.want(tables.embeddings, species);
  for (std::size_t type = 0; type < species; ++type) {
    memory.want(pieces[type], potential.embedding_tables[type].pieces().size());
  }
  memory.provide("the potential's tables");

  std::vector<SplineView> embeddings;
  for (std::size_t type = 0; type < species; ++type) {
    memory.upload(pieces[type], potential.embedding_tables[type].pieces());
    embeddings.push_back(potential.embedding_tables[type].view());
    embeddings.back().pieces = pieces[type];
  }
  memory.upload(tables.small.cubics, small.cubics);
  memory.upload(tables.exact.cubics, exact.cubics);
  memory.upload(tables.embeddings, embeddings);
  return tables;
}

}  // namespace glassforge::md::cuda
