#include "glassforge/md/cpu/cell_grid.hpp"

#include <cmath>
#include <numeric>

#include "glassforge/core/error.hpp"

namespace glassforge::md::cpu {
namespace {

/// Diamond has 0.18.
constexpr double kMostAtoms_per_A3 = 1;
constexpr double kThinnestBox_A = 1;
/// Beyond this, positions within a tile would lose digits in single precision.
constexpr double kWidestCell_A = 100;

template <typename T>
void permute_slots(Buffer<T>& values, Buffer<T>& spare, const Buffer<std::uint64_t>& order,
                   Team& team) {
  spare.reset(values.size());
  team.for_each(values.size(), kSlotsPerBatch,
                [&](std::size_t, std::size_t begin, std::size_t end) {
                  const T* from = values.data();
                  const std::uint64_t* entries = order.data();
                  T* to = spare.data();
                  for (std::size_t slot = begin; slot < end; ++slot) {
                    to[slot] = from[static_cast<std::uint32_t>(entries[slot])];
                  }
                });
  std::swap(values, spare);
}

}  // namespace

void CellGrid::lay_out(const atoms::Box& box, double radius_A, std::size_t atoms,
                       std::size_t types) {
  const atoms::Vec3 widths = box.widths();
  if (std::min({widths.x, widths.y, widths.z}) < kThinnestBox_A ||
      static_cast<double>(atoms) > kMostAtoms_per_A3 * box.volume()) {
    refuse("{} atoms do not fit in a box of {:.4g} x {:.4g} x {:.4g} Å; check its units", atoms,
           widths.x, widths.y, widths.z);
  }
  // A box that is mostly vacuum gets wider cells, which keeps the cost in step with the atoms.
  const double most_cells = std::max(static_cast<double>(atoms), 32768.0);
  double side = radius_A;
  const auto along = [&](std::size_t axis) {
    return std::max(std::floor(widths[axis] / side), 1.0);
  };
  while (along(0) * along(1) * along(2) > most_cells) side *= 1.1;
  if (side > kWidestCell_A) {
    refuse("a box of {:.4g} x {:.4g} x {:.4g} Å is nearly empty with {} atoms; make it smaller",
           widths.x, widths.y, widths.z, atoms);
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    cells_[axis] = static_cast<int>(along(axis));
    reach_[axis] = static_cast<int>(std::ceil(radius_A * cells_[axis] / widths[axis]));
  }
  types_ = types;
}

void CellGrid::order_by_bin(const Particles& particles, const Columns<std::uint32_t>& anchors,
                            Team& team) {
  const std::size_t count = particles.size();
  Buffer<std::uint32_t>& bins = spare_words_;
  bins.reset(count);
  team.for_each(count, kSlotsPerBatch, [&](std::size_t, std::size_t begin, std::size_t end) {
    const Cell cells = cells_;
    for (std::size_t slot = begin; slot < end; ++slot) {
      const auto along = [&](std::size_t axis) {
        return static_cast<int>(std::uint64_t{anchors[axis][slot]} * cells[axis] >> 32);
      };
      bins[slot] =
          static_cast<std::uint32_t>(bin({along(0), along(1), along(2)}, particles.types[slot]));
    }
  });

  // Counted two places up, so that filling leaves each bin's start at its own place.
  const std::size_t bin_count = bin({cells_[0], 0, 0}, 0);
  first_slots_.assign(bin_count + 2, 0);
  for (std::size_t slot = 0; slot < count; ++slot) ++first_slots_[bins[slot] + 2];
  std::partial_sum(first_slots_.begin(), first_slots_.end(), first_slots_.begin());
  order_.reset(count);
  for (std::size_t slot = 0; slot < count; ++slot) {
    order_[first_slots_[bins[slot] + 1]++] = std::uint64_t{particles.atoms[slot]} << 32 | slot;
  }

  // The order within a bin must not remember earlier sorts, which a resumed run has not made.
  team.for_each(bin_count, kSlotsPerBatch, [&](std::size_t, std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      std::sort(order_.data() + first_slots_[index], order_.data() + first_slots_[index + 1]);
    }
  });
}

void CellGrid::sort(Particles& particles, Columns<std::uint32_t>& anchors, Team& team) {
  order_by_bin(particles, anchors, team);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    permute_slots(particles.positions[axis], spare_doubles_, order_, team);
    permute_slots(particles.velocities[axis], spare_doubles_, order_, team);
    permute_slots(anchors[axis], spare_words_, order_, team);
  }
  permute_slots(particles.masses, spare_doubles_, order_, team);
  permute_slots(particles.atoms, spare_words_, order_, team);
  permute_slots(particles.types, spare_types_, order_, team);
}

}  // namespace glassforge::md::cpu
