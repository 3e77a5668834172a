#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "glassforge/atoms/box.hpp"

namespace glassforge::atoms {

struct Neighbour {
  /// positions[atom] + box.translation(shift) - positions[centre].
  Vec3 offset;
  double distance_squared;
  std::uint32_t atom;
  Image shift;
};

/// Sites are the atoms, wrapped, and their periodic copies near the box, sorted by grid cell.
struct Sites {
  /// Padded at the end, so that a vector load may start at any site.
  std::vector<double> x, y, z;
  std::vector<std::uint32_t> atoms;
  std::vector<Image> shifts;

  Vec3 position(std::size_t site) const { return {x[site], y[site], z[site]}; }
};

/// What a search found, in scratch space that one thread reuses. The vectors may be longer than
/// `count`.
struct SiteHits {
  struct Run {
    std::uint32_t begin, end;
  };

  std::size_t count = 0;
  std::vector<std::int64_t> sites;
  std::vector<double> distances_squared;
  std::vector<Run> runs;
};

/// Finds every periodic image within a radius, an atom's own included, in boxes of any thinness
/// and tilt. Time and memory are linear in the atoms. Queries are thread-safe.
class NeighbourSearch {
 public:
  /// Queries may use any radius up to `reach`. Positions may lie outside the box.
  NeighbourSearch(const Box& box, std::span<const Vec3> positions, double reach, int threads = 1);

  double reach() const { return reach_; }

  /// Replaces `found` with all that is nearer to the atom than the radius, in no special order.
  void around(std::size_t atom, double radius, std::vector<Neighbour>& found) const;
  void around(std::size_t atom, std::vector<Neighbour>& found) const {
    around(atom, reach_, found);
  }

  // The rest is for loops that cannot afford a Neighbour for each pair.

  /// The grid is a stack of layers along z. If one atom finds another in the layers above its
  /// own, the other would find the first in those below, so a sum over pairs can skip them.
  enum class Layers { all, own, above };

  /// As around(), but the atom's own site is among the hits.
  void find_sites(std::size_t atom, double radius, Layers layers, SiteHits& hits) const;

  /// The sites in a sphere of any size and place. Beyond the reach from the box there are none.
  void find_sites_near(const Vec3& centre, double radius, SiteHits& hits) const;

  const Sites& sites() const { return sites_; }
  std::size_t site_of(std::size_t atom) const { return home_sites_[atom]; }
  /// Visiting atoms in this order keeps their neighbours in the cache.
  std::span<const std::uint32_t> spatial_order() const { return spatial_order_; }

 private:
  /// Cells along one axis. The outermost ones also take all that lies beyond them.
  struct Ruler {
    double start = 0;
    double spacing = 1;
    double cells_per_length = 1;
    int cells = 1;

    int cell_of(double coordinate) const;
    double gap(double coordinate, int cell) const;
  };

  struct Copy;

  std::vector<Copy> copies_of(const Box& box, std::span<const Vec3> positions, std::size_t first,
                              std::size_t end);
  void scan_layers(const Vec3& centre, double radius, int first_layer, int last_layer,
                   SiteHits& hits) const;
  void lay_out_grid(const Box& box, std::size_t atoms);
  std::size_t row_start(std::size_t layer, std::size_t row) const {
    return (layer * rulers_[1].cells + row) * rulers_[0].cells;
  }

  double reach_;
  std::array<Ruler, 3> rulers_;
  int layers_per_box_ = 0;
  Sites sites_;
  std::vector<std::uint32_t> cell_starts_;
  std::vector<std::uint32_t> home_sites_;
  std::vector<std::int32_t> home_layers_;
  std::vector<std::uint32_t> spatial_order_;
};

}  // namespace glassforge::atoms
