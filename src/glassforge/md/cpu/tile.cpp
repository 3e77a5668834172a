#include "glassforge/md/cpu/tile.hpp"

#include <cmath>

#include "glassforge/core/error.hpp"
#include "glassforge/md/cpu/sweeps.hpp"

namespace glassforge::md::cpu {
namespace {

/// Larger tiles copy fewer sites for each atom and fill their blocks better; smaller ones stay in
/// the cache.
constexpr double kAtomsPerTile = 800;
constexpr double kMostCellsAlongTile = 5;

int box_copy_of(int cell, int cells) { return cell >= 0 ? cell / cells : (cell + 1) / cells - 1; }

std::array<std::uint32_t, 3> in_points(const atoms::Vec3& vector) {
  std::array<std::uint32_t, 3> points{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    points[axis] = static_cast<std::uint32_t>(std::llrint(vector[axis] * kPointsPerA));
  }
  return points;
}

/// Of the average atom's cell, so that vacuum elsewhere does not count.
double typical_cell_atoms(const CellGrid& grid) {
  double atoms = 0, squares = 0;
  for (int x = 0; x < grid.cells()[0]; ++x) {
    for (int y = 0; y < grid.cells()[1]; ++y) {
      for (int z = 0; z < grid.cells()[2]; ++z) {
        double count = 0;
        for (std::size_t type = 0; type < grid.types(); ++type) {
          const std::size_t bin = grid.bin({x, y, z}, type);
          count += grid.first_slot(bin + 1) - grid.first_slot(bin);
        }
        atoms += count;
        squares += count * count;
      }
    }
  }
  return squares / atoms;
}

}  // namespace

void TileBins::add_stack(const CellGrid& grid, int x, int y, std::size_t type, Tile& tile) {
  const Cell& cells = grid.cells();
  atoms::Image image = {box_copy_of(x, cells[0]), box_copy_of(y, cells[1]), 0};
  const std::size_t bottom = grid.bin({x - image[0] * cells[0], y - image[1] * cells[1], 0}, type);
  const int top = corner_[2] + extent_[2];
  for (int z = corner_[2]; z < top;) {
    image[2] = box_copy_of(z, cells[2]);
    const int offset = image[2] * cells[2];
    const auto site = static_cast<std::uint32_t>(tile.sites);
    const std::uint32_t slot = grid.first_slot(bottom + (z - offset));
    for (const int stop = std::min(top, offset + cells[2]); z < stop; ++z) {
      first_sites_.push_back(site + grid.first_slot(bottom + (z - offset)) - slot);
    }
    const std::uint32_t count = grid.first_slot(bottom + (z - offset)) - slot;
    if (count > 0) tile.runs.push_back({slot, site, count, image});
    tile.sites += count;
  }
}

void TileBins::lay_out(const CellGrid& grid, Tile& tile) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    corner_[axis] = tile.begin[axis] - grid.reach()[axis];
    extent_[axis] = tile.end[axis] + grid.reach()[axis] - corner_[axis];
  }
  first_sites_.clear();
  tile.runs.clear();
  tile.sites = 1;
  for (std::size_t type = 0; type < grid.types(); ++type) {
    for (int x = corner_[0]; x < corner_[0] + extent_[0]; ++x) {
      for (int y = corner_[1]; y < corner_[1] + extent_[1]; ++y) add_stack(grid, x, y, type, tile);
    }
  }
  first_sites_.push_back(static_cast<std::uint32_t>(tile.sites));
  if (tile.sites > kMostSites) {
    refuse(
        "{} atoms crowd one part of the box, and the engine takes {}; "
        "remove most of the vacuum, or use double precision",
        tile.sites, kMostSites);
  }
}

void cut_into_tiles(const CellGrid& grid, std::vector<Tile>& tiles) {
  const Cell& cells = grid.cells();
  // What one axis falls short of its share, the next makes up.
  double cells_wanted = kAtomsPerTile / typical_cell_atoms(grid);
  Cell pieces{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double share = std::pow(cells_wanted, 1.0 / static_cast<double>(3 - axis));
    const double span = std::clamp(share, 1.0, kMostCellsAlongTile);
    pieces[axis] = std::max(static_cast<int>(std::lround(cells[axis] / span)), 1);
    cells_wanted /= static_cast<double>(cells[axis]) / pieces[axis];
  }
  tiles.resize(static_cast<std::size_t>(pieces[0]) * pieces[1] * pieces[2]);
  for (std::size_t index = 0; index < tiles.size(); ++index) {
    Tile& tile = tiles[index];
    std::size_t rest = index;
    for (std::size_t axis = 3; axis-- > 0; rest /= pieces[axis]) {
      const auto piece = static_cast<std::int64_t>(rest % pieces[axis]);
      tile.begin[axis] = static_cast<int>(cells[axis] * piece / pieces[axis]);
      tile.end[axis] = static_cast<int>(cells[axis] * (piece + 1) / pieces[axis]);
      tile.centre[axis] = 0.5 * (tile.begin[axis] + tile.end[axis]) / cells[axis];
    }
  }
}

SiteShifts::SiteShifts(const atoms::Box& box, const Tile& tile)
    : centre_(in_points(box.from_edges(tile.centre))),
      edges_{in_points(box.edge(0)), in_points(box.edge(1)), in_points(box.edge(2))} {}

}  // namespace glassforge::md::cpu
