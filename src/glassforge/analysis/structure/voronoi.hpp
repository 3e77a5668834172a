#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "glassforge/atoms/frame.hpp"
#include "glassforge/core/context.hpp"

namespace glassforge::analysis {

struct VoronoiOptions {
  /// One for each type makes the tessellation radical; none makes it plain.
  std::vector<double> radii_A;
  /// Shorter edges are not counted.
  double edge_threshold_A = 0;
  /// Smaller faces are not counted.
  double face_threshold_A2 = 0;
};

/// The numbers of faces with 3, 4, 5 and 6 edges.
using VoronoiIndex = std::array<std::uint16_t, 4>;
inline constexpr VoronoiIndex kIcosahedron = {0, 0, 12, 0};

struct VoronoiCell {
  double volume_A3 = 0;
  VoronoiIndex index{};
  /// Larger faces included.
  std::uint16_t faces = 0;

  double five_fold_symmetry() const { return faces > 0 ? 1.0 * index[2] / faces : 0; }
};

struct Voronoi {
  VoronoiOptions options;
  std::vector<VoronoiCell> cells;
  /// W: the mean over atoms of pentagons over all faces.
  double five_fold_symmetry = 0;
  /// The share of atoms with the index <0,0,12,0>.
  double icosahedral_fraction = 0;
};

/// Along an open axis, cells end at the box's faces. Two atoms at one point are refused.
Voronoi voronoi(const atoms::Frame& frame, const VoronoiOptions& options = {},
                const Context& context = {});

}  // namespace glassforge::analysis
