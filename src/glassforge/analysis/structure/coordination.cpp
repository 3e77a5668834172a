#include "glassforge/analysis/structure/coordination.hpp"

#include <mutex>

#include "glassforge/analysis/structure/neighbourhoods.hpp"
#include "glassforge/analysis/structure/rdf.hpp"
#include "glassforge/core/table.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::analysis {

Coordination coordination(const atoms::Frame& frame, double cutoff_A, const Context& context) {
  const atoms::NeighbourSearch search(frame.box, frame.positions, cutoff_A, context.threads);
  const std::size_t types = frame.species.size();
  Coordination result{.cutoff_A = cutoff_A, .per_atom = std::vector<double>(frame.size())};
  std::vector<std::uint64_t> bonds(types * types);
  std::mutex merging;
  for_each_block(search, context, "Coordination", [&](AtomBlock block) {
    std::vector<std::uint64_t> counts(bonds.size());
    atoms::SiteHits hits;
    for (const std::uint32_t atom : block) {
      search.find_sites(atom, cutoff_A, atoms::NeighbourSearch::Layers::all, hits);
      std::uint64_t* own = &counts[frame.types[atom] * types];
      for (std::size_t hit = 0; hit < hits.count; ++hit) {
        ++own[frame.types[search.sites().atoms[hits.sites[hit]]]];
      }
      --own[frame.types[atom]];  // The atom found itself.
      result.per_atom[atom] = hits.count - 1;
    }
    const std::lock_guard lock(merging);
    for (std::size_t at = 0; at < bonds.size(); ++at) bonds[at] += counts[at];
  });

  result.mean = learn::mean(result.per_atom);
  result.by_types.assign(types, std::vector<double>(types, kMissing));
  result.warren_cowley = result.by_types;
  const std::vector<std::size_t> atoms = frame.type_counts();
  for (std::size_t a = 0; a < types; ++a) {
    double all_bonds = 0;
    for (std::size_t b = 0; b < types; ++b) all_bonds += bonds[a * types + b];
    for (std::size_t b = 0; b < types; ++b) {
      const double count = bonds[a * types + b];
      if (atoms[a] > 0) result.by_types[a][b] = count / atoms[a];
      if (all_bonds == 0 || atoms[b] == 0) continue;
      result.warren_cowley[a][b] = 1 - count / all_bonds * frame.size() / atoms[b];
    }
  }
  return result;
}

std::optional<double> first_shell_cutoff(const atoms::Frame& frame, const Context& context) {
  constexpr double kNeighboursPastValley = 60, kBins = 400;
  const double range_A = search_for_about(frame, kNeighboursPastValley, context.threads).reach();
  // Only the total matters, so one type spares the partial functions.
  const atoms::Frame alike{.box = frame.box,
                           .species = {{}},
                           .types = std::vector<std::uint16_t>(frame.size()),
                           .positions = frame.positions};
  RadialDistribution rdf(range_A, range_A / kBins);
  rdf.add(alike, context);
  return rdf.first_minimum_A();
}

}  // namespace glassforge::analysis
