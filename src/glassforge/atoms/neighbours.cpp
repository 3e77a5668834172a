#include "glassforge/atoms/neighbours.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

#include "glassforge/atoms/neighbours_simd.hpp"
#include "glassforge/core/context.hpp"
#include "glassforge/core/error.hpp"

namespace glassforge::atoms {
namespace {

// Rounding must not hide a site that lies at the very edge of a cell or of the padded box.
constexpr double kGridSlack = 1 + 1e-9;

// How far the copies must extend beyond the box, in edges.
Vec3 copy_margins(const Box& box, double reach) {
  const Vec3 widths = box.widths();
  Vec3 margins;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (box.periodic[axis]) margins[axis] = kGridSlack * reach / widths[axis];
  }
  return margins;
}

double expected_sites(const Box& box, std::size_t atoms, double reach) {
  const Vec3 margins = copy_margins(box, reach);
  return atoms * (1 + 2 * margins.x) * (1 + 2 * margins.y) * (1 + 2 * margins.z);
}

// Calls visit(shift, copy) for each copy of a position within the margins. `copy` counts edges
// from the wrapped position, `shift` from the given one.
template <typename Visit>
void for_each_copy(const Box& box, const Vec3& margins, const Vec3& position, Visit visit) {
  const Image image = box.image_of(position);
  const Vec3 fraction = box.fractional(position);
  Image first{}, last{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!box.periodic[axis]) continue;
    const double inside = fraction[axis] - image[axis];
    first[axis] = -static_cast<int>(margins[axis] + inside);
    last[axis] = static_cast<int>(margins[axis] + 1 - inside);
  }
  for (int c = first[2]; c <= last[2]; ++c) {
    for (int b = first[1]; b <= last[1]; ++b) {
      for (int a = first[0]; a <= last[0]; ++a) {
        visit(Image{a - image[0], b - image[1], c - image[2]}, Image{a, b, c});
      }
    }
  }
}

}  // namespace

inline int NeighbourSearch::Ruler::cell_of(double coordinate) const {
  const double cell = (coordinate - start) * cells_per_length;
  return static_cast<int>(std::min(std::max(cell, 0.0), cells - 1.0));
}

inline double NeighbourSearch::Ruler::gap(double coordinate, int cell) const {
  // The sites of the outermost cells may lie any distance outwards.
  const double below = cell > 0 ? start + cell * spacing - coordinate : 0;
  const double above = cell + 1 < cells ? coordinate - (start + (cell + 1) * spacing) : 0;
  return std::max(std::max(below, above), 0.0);
}

void NeighbourSearch::lay_out_grid(const Box& box, std::size_t atoms) {
  const auto corners = box.bounds();
  const Vec3 padding = {reach_, reach_, reach_};
  const Vec3 low = corners[0] - padding;
  const Vec3 span = corners[1] + padding - low;
  // Rows along x are wide enough to fill vectors, and finely cut so that runs end near the sphere.
  // A box that is mostly vacuum must not coarsen the grid of the matter in it.
  const double atom_spacing = std::min(std::cbrt(box.volume() / (atoms + 1)), reach_);
  const double row_width = std::max(1.9 * atom_spacing, reach_ / 3);
  Vec3 spacing = {atom_spacing / 2, row_width, row_width};
  const double most_cells = std::min(4 * expected_sites(box, atoms, reach_) + (1 << 20), 1e9);
  const auto cells_along = [&](std::size_t axis) { return std::ceil(span[axis] / spacing[axis]); };
  while (cells_along(0) * cells_along(1) * cells_along(2) > most_cells) spacing *= 1.25;

  for (std::size_t axis = 0; axis < 3; ++axis) {
    rulers_[axis] = {low[axis], spacing[axis], 1 / spacing[axis],
                     static_cast<int>(cells_along(axis))};
  }
  if (!box.periodic[2]) return;
  // Whole layers fill the box, so that how many lie between two sites is the same for each copy.
  layers_per_box_ = std::max(1, static_cast<int>(box.lengths.z / spacing.z));
  const double thickness = box.lengths.z / layers_per_box_;
  const int outside = static_cast<int>(reach_ / thickness) + 2;
  rulers_[2] = {box.origin.z - outside * thickness, thickness, 1 / thickness,
                layers_per_box_ + 2 * outside};
}

struct NeighbourSearch::Copy {
  std::uint32_t atom;
  Image shift;
  /// Its cell, until the sort turns that into its site.
  std::uint32_t place;
  bool is_home;
};

std::vector<NeighbourSearch::Copy> NeighbourSearch::copies_of(const Box& box,
                                                              std::span<const Vec3> positions,
                                                              std::size_t first, std::size_t end) {
  const Vec3 margins = copy_margins(box, reach_);
  std::vector<Copy> copies;
  copies.reserve(static_cast<std::size_t>(1.1 * expected_sites(box, end - first, reach_)));
  for (std::size_t atom = first; atom < end; ++atom) {
    for_each_copy(box, margins, positions[atom], [&](const Image& shift, const Image& edges) {
      const Vec3 position = positions[atom] + box.translation(shift);
      const double wrapped_z = positions[atom].z + (shift[2] - edges[2]) * box.lengths.z;
      const int layer = std::clamp(rulers_[2].cell_of(wrapped_z) + edges[2] * layers_per_box_, 0,
                                   rulers_[2].cells - 1);
      const auto cell = static_cast<std::uint32_t>(
          row_start(layer, rulers_[1].cell_of(position.y)) + rulers_[0].cell_of(position.x));
      const bool is_home = (edges[0] | edges[1] | edges[2]) == 0;
      if (is_home) home_layers_[atom] = layer;
      copies.push_back({static_cast<std::uint32_t>(atom), shift, cell, is_home});
    });
  }
  return copies;
}

NeighbourSearch::NeighbourSearch(const Box& box, std::span<const Vec3> positions, double reach,
                                 int threads)
    : reach_(reach), home_sites_(positions.size()), home_layers_(positions.size()) {
  assert(reach > 0);
  const double most_sites = std::min(32.0 * positions.size() + 2e7, 2e9);
  if (!(expected_sites(box, positions.size(), reach) <= most_sites)) {
    const Vec3 widths = box.widths();
    refuse(
        "a range of {:g} Å spans too many copies of a box of {:g} x {:g} x {:g} Å; lengths must "
        "be in Å",
        reach, widths.x, widths.y, widths.z);
  }
  lay_out_grid(box, positions.size());

  constexpr std::size_t kBatch = 8192;
  std::vector<std::vector<Copy>> batches((positions.size() + kBatch - 1) / kBatch);
  parallel_for(batches.size(), threads, [&](std::size_t at) {
    batches[at] =
        copies_of(box, positions, at * kBatch, std::min((at + 1) * kBatch, positions.size()));
  });

  // A counting sort; each cell's count is kept two places on, and ends up as the next one's start.
  cell_starts_.assign(row_start(rulers_[2].cells, 0) + 2, 0);
  for (const std::vector<Copy>& batch : batches) {
    for (const Copy& copy : batch) ++cell_starts_[copy.place + 2];
  }
  std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
  for (std::vector<Copy>& batch : batches) {
    for (Copy& copy : batch) copy.place = cell_starts_[copy.place + 1]++;
  }

  const std::size_t count = cell_starts_.back();
  for (auto* coordinates : {&sites_.x, &sites_.y, &sites_.z}) {
    coordinates->resize(count + kSitePadding);
  }
  sites_.atoms.resize(count);
  sites_.shifts.resize(count);
  parallel_for(batches.size(), threads, [&](std::size_t at) {
    for (const auto& [atom, shift, site, is_home] : batches[at]) {
      const Vec3 position = positions[atom] + box.translation(shift);
      sites_.x[site] = position.x;
      sites_.y[site] = position.y;
      sites_.z[site] = position.z;
      sites_.atoms[site] = atom;
      sites_.shifts[site] = shift;
      if (is_home) home_sites_[atom] = site;
    }
  });

  spatial_order_.reserve(positions.size());
  for (std::size_t site = 0; site < count; ++site) {
    if (home_sites_[sites_.atoms[site]] == site) spatial_order_.push_back(sites_.atoms[site]);
  }
}

void NeighbourSearch::find_sites(std::size_t atom, double radius, Layers layers,
                                 SiteHits& hits) const {
  assert(radius <= reach_);
  const Vec3 centre = sites_.position(home_sites_[atom]);
  const int own = home_layers_[atom];
  if (layers == Layers::all) return find_sites_near(centre, radius, hits);
  if (layers == Layers::own) return scan_layers(centre, radius, own, own, hits);
  scan_layers(centre, radius, own + 1, rulers_[2].cell_of(centre.z + kGridSlack * radius), hits);
}

void NeighbourSearch::find_sites_near(const Vec3& centre, double radius, SiteHits& hits) const {
  scan_layers(centre, radius, rulers_[2].cell_of(centre.z - kGridSlack * radius),
              rulers_[2].cell_of(centre.z + kGridSlack * radius), hits);
}

void NeighbourSearch::scan_layers(const Vec3& centre, double radius, int first_layer,
                                  int last_layer, SiteHits& hits) const {
  const auto [along, across, up] = rulers_;
  const double range = kGridSlack * radius;
  const int first_row = across.cell_of(centre.y - range);
  const int last_row = across.cell_of(centre.y + range);

  const std::size_t most_runs =
      std::max(last_layer - first_layer + 1, 0) * (last_row - first_row + 1);
  if (hits.runs.size() < most_runs) hits.runs.resize(most_runs);
  std::size_t runs = 0, candidates = kSitePadding;
  for (int layer = first_layer; layer <= last_layer; ++layer) {
    const double rise = up.gap(centre.z, layer);
    for (int row = first_row; row <= last_row; ++row) {
      const double aside = across.gap(centre.y, row);
      const double room = range * range - rise * rise - aside * aside;
      const double half_chord = std::sqrt(std::max(room, 0.0));
      const std::uint32_t* starts = &cell_starts_[row_start(layer, row)];
      const SiteHits::Run run = {starts[along.cell_of(centre.x - half_chord)],
                                 starts[along.cell_of(centre.x + half_chord) + 1]};
      hits.runs[runs] = run;
      runs += room > 0;
      candidates += run.end - run.begin;
    }
  }
  if (hits.sites.size() < candidates) {
    hits.sites.resize(2 * candidates);
    hits.distances_squared.resize(2 * candidates);
  }
  select_sites(sites_, {hits.runs.data(), runs}, centre, radius, hits);
}

void NeighbourSearch::around(std::size_t atom, double radius, std::vector<Neighbour>& found) const {
  thread_local SiteHits scratch;
  SiteHits& hits = scratch;
  find_sites(atom, radius, Layers::all, hits);
  const std::size_t home = home_sites_[atom];
  const Vec3 centre = sites_.position(home);
  const Image own_shift = sites_.shifts[home];
  found.clear();
  for (std::size_t hit = 0; hit < hits.count; ++hit) {
    const std::size_t site = hits.sites[hit];
    if (site == home) continue;
    const Image& shift = sites_.shifts[site];
    found.push_back({sites_.position(site) - centre,
                     hits.distances_squared[hit],
                     sites_.atoms[site],
                     {shift[0] - own_shift[0], shift[1] - own_shift[1], shift[2] - own_shift[2]}});
  }
}

}  // namespace glassforge::atoms
