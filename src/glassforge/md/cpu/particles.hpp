#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "glassforge/atoms/frame.hpp"
#include "glassforge/md/cpu/buffer.hpp"

namespace glassforge::md::cpu {

template <typename T>
using Columns = std::array<Buffer<T>, 3>;

/// A sample's atoms, one array a component. An atom's place here is its slot; slots are sorted in
/// space and change whenever the neighbour lists are rebuilt.
struct Particles {
  Columns<double> positions, velocities, forces;
  /// In eV fs²/Å².
  Buffer<double> masses;
  Buffer<std::uint16_t> types;
  /// The index in the frame.
  Buffer<std::uint32_t> atoms;

  std::size_t size() const { return atoms.size(); }

  /// In the frame's order. Missing velocities are zero.
  void load(const atoms::Frame& frame, std::span<const double> masses_amu);
};

/// Writes one vector for each atom, in the frame's order.
void unsort(const Particles& particles, const Columns<double>& columns,
            std::vector<atoms::Vec3>& vectors);

}  // namespace glassforge::md::cpu
