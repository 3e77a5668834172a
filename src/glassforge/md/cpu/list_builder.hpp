#pragma once

#include <span>

#include "glassforge/md/cpu/tile.hpp"

namespace glassforge::md::cpu {

struct ListInput {
  const CellGrid& grid;
  const atoms::Box& box;
  const Columns<std::int32_t>& points;
  /// Cutoff plus skin, in points, at [type * types + neighbour type].
  std::span<const float> radii;
};

/// One thread's working space.
struct alignas(64) ListScratch {
  struct Atom {
    std::uint32_t slot;
    std::uint16_t site;
    std::uint16_t type;
  };
  struct List {
    std::uint32_t start;
    std::uint32_t count;
  };

  TileBins bins;
  Columns<float> sites;
  /// Sites of one type that are near one cell, and their list entries.
  Columns<float> candidates;
  Buffer<std::int32_t> candidate_entries;
  /// For each of a cell's atoms and each vector of candidates, one bit a lane.
  Buffer<std::uint16_t> marks;

  std::vector<Atom> atoms;
  /// At [atom * types + neighbour type], into `entries`.
  std::vector<List> lists;
  Buffer<std::int32_t> entries;
  std::size_t entries_used = 0;

  std::vector<std::uint32_t> order, spare_order;
};

/// Fills in all of a tile but its bounds.
using ListBuilder = void (*)(const ListInput& input, ListScratch& scratch, Tile& tile);

/// For this processor.
ListBuilder best_list_builder();

/// Groups the scratch's atoms into blocks, and sizes the tile's spans and rows. Leaves in
/// `scratch.order` the atoms, block after block.
void form_blocks(std::size_t types, ListScratch& scratch, Tile& tile);

}  // namespace glassforge::md::cpu
