#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "glassforge/md/cpu/particles.hpp"
#include "glassforge/md/cpu/team.hpp"

namespace glassforge::md::cpu {

using Cell = std::array<int, 3>;

/// The box cut into cells along its edges. A bin is the atoms of one type in one cell, and bins
/// run by x, y, type and z, so that one type's atoms in a stack of cells have consecutive slots.
class CellGrid {
 public:
  /// Cells as near to `radius_A` wide as fits. Refuses a box too crowded or too empty for them.
  void lay_out(const atoms::Box& box, double radius_A, std::size_t atoms, std::size_t types);

  /// Puts particles and anchors in order of bin, then of atom. Forces are left behind.
  void sort(Particles& particles, Columns<std::uint32_t>& anchors, Team& team);

  const Cell& cells() const { return cells_; }
  /// How many cells away a neighbour may be.
  const Cell& reach() const { return reach_; }
  std::size_t types() const { return types_; }

  std::size_t bin(const Cell& cell, std::size_t type) const {
    const auto column = static_cast<std::size_t>(cell[0]) * cells_[1] + cell[1];
    return (column * types_ + type) * cells_[2] + cell[2];
  }
  /// Also for one past the last bin.
  std::uint32_t first_slot(std::size_t bin) const { return first_slots_[bin]; }

 private:
  void order_by_bin(const Particles& particles, const Columns<std::uint32_t>& anchors, Team& team);

  Cell cells_{};
  Cell reach_{};
  std::size_t types_ = 0;
  std::vector<std::uint32_t> first_slots_;

  /// For each new slot, the atom in the high half and its old slot in the low half.
  Buffer<std::uint64_t> order_;
  Buffer<double> spare_doubles_;
  Buffer<std::uint32_t> spare_words_;
  Buffer<std::uint16_t> spare_types_;
};

}  // namespace glassforge::md::cpu
