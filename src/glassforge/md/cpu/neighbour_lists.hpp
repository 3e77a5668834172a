#pragma once

#include <vector>

#include "glassforge/md/cpu/fit_library.hpp"
#include "glassforge/md/cpu/force_field.hpp"

namespace glassforge::md::cpu {

/// A sample's tiles, kept up to date. They depend on the anchor alone, and never miss a pair.
class NeighbourLists {
 public:
  /// `particles` are in the frame's order, as is the anchor, which may be empty.
  NeighbourLists(const FitLibrary& library, Particles& particles, const ListAnchor& anchor,
                 Team& team);

  /// Moves the points to the particles' positions, rebuilding first if a pair could be missing.
  void update(const Moment& moment);

  const Columns<std::int32_t>& points() const { return points_; }
  const std::vector<Tile>& tiles() const { return tiles_; }
  /// Of each tile, counting through all tiles; then the total.
  const std::vector<std::size_t>& first_blocks() const { return first_blocks_; }

  void save(ListAnchor& anchor) const;

 private:
  void build();
  /// Returns the greatest distance of an atom from its anchor.
  double place_points(const atoms::Box& box);

  const FitLibrary& library_;
  Particles& particles_;
  Team& team_;
  double cutoff_A_ = 0;

  Columns<std::uint32_t> anchors_;
  atoms::Box anchor_box_;
  double skin_A_ = 0;

  CellGrid grid_;
  Columns<std::int32_t> points_;
  std::vector<Tile> tiles_;
  std::vector<std::size_t> first_blocks_;
  std::vector<ListScratch> scratch_;
};

}  // namespace glassforge::md::cpu
