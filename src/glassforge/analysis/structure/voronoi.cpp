#include "glassforge/analysis/structure/voronoi.hpp"

#include "glassforge/analysis/structure/voronoi_cutter.hpp"
#include "glassforge/core/error.hpp"

namespace glassforge::analysis {

Voronoi voronoi(const atoms::Frame& frame, const VoronoiOptions& options, const Context& context) {
  if (!options.radii_A.empty() && options.radii_A.size() != frame.species.size()) {
    refuse("there are {} radii for {} types", options.radii_A.size(), frame.species.size());
  }
  const VoronoiScene scene(frame, options, context.threads);
  Voronoi result{.options = options, .cells = std::vector<VoronoiCell>(frame.size())};
  for_each_block(scene.search, context, "Voronoi cells", [&](AtomBlock block) {
    VoronoiCutter cutter(scene);
    for (const std::uint32_t atom : block) result.cells[atom] = cutter.cell_of(atom);
  });
  for (const VoronoiCell& cell : result.cells) {
    result.five_fold_symmetry += cell.five_fold_symmetry();
    result.icosahedral_fraction += cell.index == kIcosahedron;
  }
  result.five_fold_symmetry /= frame.size();
  result.icosahedral_fraction /= frame.size();
  return result;
}

}  // namespace glassforge::analysis
