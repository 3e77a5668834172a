#pragma once

#include <array>

#include "glassforge/atoms/vec3.hpp"

namespace glassforge::atoms {

/// A box in Å, oriented as in LAMMPS: its edges are (Lx, 0, 0), (xy, Ly, 0) and (xz, yz, Lz).
struct Box {
  Vec3 origin;
  Vec3 lengths;
  double xy = 0, xz = 0, yz = 0;
  std::array<bool, 3> periodic = {true, true, true};

  bool operator==(const Box&) const = default;

  bool is_triclinic() const { return xy != 0 || xz != 0 || yz != 0; }
  bool is_periodic() const { return periodic[0] && periodic[1] && periodic[2]; }
  constexpr double volume() const { return lengths.x * lengths.y * lengths.z; }

  /// The vector made of so many of each edge.
  constexpr Vec3 from_edges(const Vec3& share) const {
    return {share.x * lengths.x + share.y * xy + share.z * xz, share.y * lengths.y + share.z * yz,
            share.z * lengths.z};
  }
  Vec3 translation(const Image& image) const {
    return from_edges({1.0 * image[0], 1.0 * image[1], 1.0 * image[2]});
  }
  /// The inverse of from_edges().
  constexpr Vec3 in_edges(const Vec3& vector) const {
    const double c = vector.z / lengths.z;
    const double b = (vector.y - c * yz) / lengths.y;
    return {(vector.x - b * xy - c * xz) / lengths.x, b, c};
  }
  constexpr Vec3 edge(std::size_t axis) const {
    Vec3 share;
    share[axis] = 1;
    return from_edges(share);
  }

  /// From 0 to 1 inside the box.
  constexpr Vec3 fractional(const Vec3& position) const { return in_edges(position - origin); }
  Vec3 cartesian(const Vec3& fraction) const { return origin + from_edges(fraction); }

  /// The lowest and highest corners of the orthogonal box around this one.
  std::array<Vec3, 2> bounds() const;

  /// The distances between opposite faces.
  GLASSFORGE_HOST_DEVICE Vec3 widths() const {
    return {volume() / norm(cross(edge(1), edge(2))), volume() / norm(cross(edge(2), edge(0))),
            lengths.z};
  }

  /// Which periodic copy of the box holds the position; 0 along open axes.
  Image image_of(const Vec3& position) const;

  /// The copy of a vector that spans at most half of each periodic edge.
  Vec3 nearest_image(const Vec3& vector) const;
};

/// A cell of any orientation, turned into a Box.
struct AlignedCell {
  Box box;
  /// The box's x, y and z directions in the cell's own coordinates.
  std::array<Vec3, 3> axes;

  Vec3 to_box(const Vec3& v) const { return {dot(axes[0], v), dot(axes[1], v), dot(axes[2], v)}; }
  Vec3 from_box(const Vec3& v) const { return v.x * axes[0] + v.y * axes[1] + v.z * axes[2]; }
};

/// A left-handed cell is mirrored, which changes no distance. Refuses a cell without volume.
AlignedCell align_cell(const std::array<Vec3, 3>& edges);

}  // namespace glassforge::atoms
