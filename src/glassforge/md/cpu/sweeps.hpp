#pragma once

#include "glassforge/atoms/box.hpp"
#include "glassforge/md/cpu/particles.hpp"
#include "glassforge/md/dynamics.hpp"
#include "glassforge/md/state.hpp"

namespace glassforge::md::cpu {

/// The kernels take positions as whole numbers of this unit, modulo 2^32. A difference of two is
/// then as exact in a large box as in a small one.
inline constexpr double kPointsPerA = 0x1p20;
/// An anchor is a place along a box edge, in whole numbers of this unit.
inline constexpr double kAnchorUnit = 0x1p-32;

/// The loops over single atoms, each for the slots from `begin` to `end`.
struct Sweeps {
  /// Returns the greatest squared speed.
  double (*kick_and_drift)(Particles& particles, const StepMotion& motion, std::size_t begin,
                           std::size_t end);
  /// Returns the sum of m v v.
  Tensor (*kick)(Particles& particles, const StepMotion& motion, std::size_t begin,
                 std::size_t end);
  void (*drop_anchors)(const Particles& particles, const atoms::Box& box,
                       Columns<std::uint32_t>& anchors, std::size_t begin, std::size_t end);
  /// Takes each atom's periodic image next to its anchor. Returns the greatest squared distance
  /// between the two.
  double (*place_points)(const Particles& particles, const atoms::Box& box,
                         const Columns<std::uint32_t>& anchors, Columns<std::int32_t>& points,
                         std::size_t begin, std::size_t end);
  void (*place_points_at_anchors)(const atoms::Box& box, const Columns<std::uint32_t>& anchors,
                                  Columns<std::int32_t>& points, std::size_t begin,
                                  std::size_t end);
};

/// For this processor.
Sweeps best_sweeps();

}  // namespace glassforge::md::cpu
