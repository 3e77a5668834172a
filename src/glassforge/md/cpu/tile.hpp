#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "glassforge/atoms/box.hpp"
#include "glassforge/md/cpu/cell_grid.hpp"

namespace glassforge::md::cpu {

/// Lists hold a site's number times two, which x86 addressing can scale to its 16 bytes.
inline constexpr std::size_t kSiteEntryFactor = 2;
inline constexpr std::size_t kMostSites = 65536 / kSiteEntryFactor;
/// The place of site 0, which pads the lists: far from everything, yet finite when squared.
inline constexpr float kFarAway = 1e12F;

/// Consecutive slots that become consecutive sites, shifted by whole box edges.
struct SiteRun {
  std::uint32_t slot;
  std::uint32_t site;
  std::uint32_t count;
  atoms::Image image;
};

/// Up to 16 atoms of one type, one for each vector lane.
struct AtomBlock {
  std::array<std::uint32_t, kLanes> slots;
  /// The atoms' own list entries. Unused lanes repeat the first.
  std::array<std::uint16_t, kLanes> entries;
  std::uint16_t type;
  std::uint16_t count;
};

/// A block's neighbours of one type. A row has one neighbour for each lane.
struct RowSpan {
  std::uint32_t first_row;
  /// None, or kFewestRows or more.
  std::uint32_t rows;
};

inline constexpr std::uint32_t kFewestRows = 3;

/// A brick of cells, some 800 atoms, with its full neighbour lists. Before each pass its atoms and
/// all images around them are copied to sites: floats, measured from the brick's centre, that fit
/// the first-level cache. The kernels thus know nothing of the box, its thinness or its tilt.
struct Tile {
  Cell begin{}, end{};
  /// In box edges.
  atoms::Vec3 centre;
  std::size_t sites = 0;
  std::vector<SiteRun> runs;
  std::vector<AtomBlock> blocks;
  /// At [block * types + neighbour type].
  std::vector<RowSpan> spans;
  Buffer<std::uint16_t> rows;
};

/// Makes a tile's runs, and says where each of its bins, those around it included, starts.
class TileBins {
 public:
  void lay_out(const CellGrid& grid, Tile& tile);

  /// Of a cell counted from the grid's corner, which may lie outside the box or one past the top.
  std::uint32_t first_site(const Cell& cell, std::size_t type) const {
    const std::size_t sheet = type * extent_[0] + (cell[0] - corner_[0]);
    return first_sites_[(sheet * extent_[1] + (cell[1] - corner_[1])) * extent_[2] +
                        (cell[2] - corner_[2])];
  }

 private:
  void add_stack(const CellGrid& grid, int x, int y, std::size_t type, Tile& tile);

  Cell corner_{}, extent_{};
  std::vector<std::uint32_t> first_sites_;
};

/// Resizes `tiles` to cover the grid, and sets their bounds and centres.
void cut_into_tiles(const CellGrid& grid, std::vector<Tile>& tiles);

/// What takes a point to a tile's site, modulo 2^32 like the points.
class SiteShifts {
 public:
  SiteShifts(const atoms::Box& box, const Tile& tile);

  std::int32_t operator()(const atoms::Image& image, std::size_t axis) const {
    std::uint32_t shift = -centre_[axis];
    for (std::size_t edge = axis; edge < 3; ++edge) {
      shift += static_cast<std::uint32_t>(image[edge]) * edges_[edge][axis];
    }
    return static_cast<std::int32_t>(shift);
  }

 private:
  std::array<std::uint32_t, 3> centre_{};
  std::array<std::array<std::uint32_t, 3>, 3> edges_{};
};

}  // namespace glassforge::md::cpu
